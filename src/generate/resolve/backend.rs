//! Resolves a Service to the Deployment that it selects, and a Service port to a pod port.

use crate::finding::{Code, ENOUGH, Finding, list};
use crate::model::kube::Collection;
use crate::model::kube::network::admission::DEFAULT_WEBHOOK_PORT;
use crate::model::kube::network::service::{Service, ServicePort};
use crate::model::kube::selector::{PodIndex, unmatched};
use crate::model::kube::workload::deployment::Deployment;
use crate::model::olm::SERVICE_PORT;
use crate::model::view::PortRef;
use crate::project::config::WebhookPorts;
use crate::text::source::{Placed, Pos};

/// The Deployment and port that receive the traffic sent to one port of a Service.
#[derive(Clone, Copy, Debug)]
pub struct Backend<'a> {
    pub deployment: Deployment<'a>,
    pub container_port: i64,
    /// The pod port that the Service forwards to. `None` if the port could not be resolved, or if
    /// `webhookPorts` is `service` and the Service sets no `targetPort`.
    pub target_port: Option<PortRef<'a>>,
}

/// Why a webhook or API service could not be resolved to a Deployment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RouteError {
    Url,
    NoService,
    NoDeployment,
    SeveralDeployments,
}

impl<'a> Backend<'a> {
    /// Returns the number of the pod port that receives the calls, or `None` if it is not known.
    pub fn known_port(&self) -> Option<i64> {
        self.deployment.pod().port_number(self.target_port?)
    }

    /// Returns the pod port that receives the calls: `target_port` if set, else `container_port`.
    pub fn target(&self) -> PortRef<'a> {
        match self.target_port {
            None | Some(PortRef::Number(0)) => PortRef::Number(self.container_port),
            Some(port) => port,
        }
    }
}

pub struct Backends<'a> {
    pub pods: PodIndex<'a, Deployment<'a>>,
    /// The word for the caller in messages: "webhook" or "API service".
    pub noun: &'static str,
    pub one_caller: &'static str,
    pub default_port: i64,
    ports: WebhookPorts,
}

impl<'a> Backends<'a> {
    pub fn of_webhooks(objects: &'a Collection, ports: WebhookPorts) -> Backends<'a> {
        Backends {
            pods: PodIndex::new(objects.all()),
            noun: "webhook",
            one_caller: "a webhook",
            default_port: DEFAULT_WEBHOOK_PORT,
            ports,
        }
    }

    /// Resolves API services to pod ports, since OLM's Service forwards to the same port number.
    pub fn of_api_services(objects: &'a Collection) -> Backends<'a> {
        Backends {
            pods: PodIndex::new(objects.all()),
            noun: "API service",
            one_caller: "an API service",
            default_port: SERVICE_PORT,
            ports: WebhookPorts::Pod,
        }
    }

    pub fn on_default_port(&self, deployment: Deployment<'a>) -> Backend<'a> {
        Backend {
            deployment,
            container_port: self.default_port,
            target_port: None,
        }
    }

    /// Finds the Deployment and port behind a Service. `port` is `None` if no Service port matches.
    pub fn behind(
        &self,
        service: Service<'a>,
        port: Option<ServicePort<'a>>,
        findings: &mut Vec<Finding>,
    ) -> Result<Backend<'a>, RouteError> {
        let target = port.map_or(PortRef::Number(self.default_port), ServicePort::target);
        let deployment = self.selected_by(service, target, findings)?;
        let Some(port) = port else {
            return Ok(self.on_default_port(deployment));
        };
        if self.ports == WebhookPorts::Service {
            return Ok(Backend {
                deployment,
                container_port: port.number().get().unwrap_or(self.default_port),
                target_port: port.target_port().get(),
            });
        }
        let Some(container_port) = deployment.pod().port_number(target) else {
            findings.push(self.undeclared_port(service, target, deployment));
            return Ok(self.on_default_port(deployment));
        };
        Ok(Backend {
            deployment,
            container_port,
            target_port: Some(target),
        })
    }

    /// Finds the Deployment that a Service selects. A tie goes to the one that declares `target`.
    fn selected_by(
        &self,
        service: Service<'a>,
        target: PortRef,
        findings: &mut Vec<Finding>,
    ) -> Result<Deployment<'a>, RouteError> {
        let selected = self.pods.selected(service.selector());
        if let [only] = selected[..] {
            return Ok(only);
        }
        if selected.is_empty() {
            // Omit the hint once there are many findings, since each hint scans every Deployment.
            let finding = if findings.len() > ENOUGH {
                self.selects_nothing(service.pos(), service)
            } else {
                self.selects_nothing_with_hint(service)
            };
            findings.push(finding);
            return Err(RouteError::NoDeployment);
        }
        let names = list(selected.iter().map(|deployment| deployment.name()));
        let noun = self.noun;
        let fix = format!("add a label to the selector that only the {noun}'s pods have");
        let mut declaring = selected;
        declaring.retain(|deployment| deployment.pod().declared_port(target).is_some());
        let [chosen] = declaring[..] else {
            let cause = format!(
                "{service} selects the pods of {names}, and {} needs exactly one Deployment",
                self.one_caller
            );
            let finding = Code::WebhookAmbiguous.at(service.selector(), cause);
            findings.push(finding.help(fix));
            return Err(RouteError::SeveralDeployments);
        };
        let cause = format!(
            "{service} selects the pods of {names}; its {noun}s go to `{}`, \
             which alone declares port `{target}`",
            chosen.name()
        );
        let finding = Code::WebhookDeploymentChosen.at(service.selector(), cause);
        findings.push(finding.help(fix));
        Ok(chosen)
    }

    fn selects_nothing_with_hint(&self, service: Service<'a>) -> Finding {
        let selector = service.selector();
        if selector.is_empty() {
            let hint = "it has no selector, and an empty selector matches nothing";
            return self
                .selects_nothing(service.pos(), service)
                .note(Pos::NONE, hint);
        }
        let Some(nearest) = self.pods.nearest(selector) else {
            let hint = "the input has no Deployment";
            return self
                .selects_nothing(service.pos(), service)
                .note(Pos::NONE, hint);
        };
        let labels = nearest.pod().labels();
        let first = unmatched(selector, labels)
            .map(|(_, value)| value.pos())
            .min();
        let mut finding = self.selects_nothing(first.unwrap_or(selector.pos()), service);
        for (key, _) in unmatched(selector, labels) {
            let label = labels.at(key);
            let hint = if label.is_set() {
                format!("the nearest is {nearest}, with `{key}: {label}`")
            } else {
                format!("the nearest is {nearest}, whose pods have no label `{key}`")
            };
            finding = finding.note(label, hint);
        }
        finding
    }

    fn selects_nothing(&self, place: Pos, service: Service) -> Finding {
        let fix = format!(
            "make the selector a subset of the pod-template labels \
             of the Deployment that serves the {}",
            self.noun
        );
        let cause = format!("{service} selects no Deployment");
        Code::WebhookNoDeployment.at(place, cause).help(fix)
    }

    fn undeclared_port(&self, service: Service, name: PortRef, deployment: Deployment) -> Finding {
        let cause = format!(
            "{service} targets port `{name}`, which {deployment} does not declare, \
             so `containerPort` is {}",
            self.default_port
        );
        Code::WebhookDefaultPort
            .at(service.ports(), cause)
            .help("give a container port that name, or target a number")
    }
}
