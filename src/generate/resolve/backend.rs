//! Service, then Deployment, then port.

use crate::finding::{Code, ENOUGH, Finding, list};
use crate::model::kube::Collection;
use crate::model::kube::network::service::{Service, ServicePort};
use crate::model::kube::selector::{PodIndex, unmatched};
use crate::model::kube::workload::deployment::Deployment;
use crate::model::olm::SERVICE_PORT;
use crate::model::view::PortRef;
use crate::project::config::WebhookPorts;
use crate::text::source::{Placed, Pos};

/// Where controller-runtime's webhook server listens.
pub const DEFAULT_PORT: i64 = 9443;

/// Where calls to a Service's port end up.
#[derive(Clone, Copy, Debug)]
pub struct Backend<'a> {
    pub deployment: Deployment<'a>,
    pub container_port: i64,
    /// `None` where no Service port answers and `container_port` is the default.
    pub target_port: Option<PortRef<'a>>,
}

/// Where a chain breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    Url,
    NoService,
    NoDeployment,
    SeveralDeployments,
}

impl<'a> Backend<'a> {
    /// The port of the pod, unless it is a guess.
    pub fn known_port(&self) -> Option<i64> {
        self.deployment.pod().port_number(self.target_port?)
    }

    /// The port of the pod.
    pub fn target(&self) -> PortRef<'a> {
        match self.target_port {
            None | Some(PortRef::Number(0)) => PortRef::Number(self.container_port),
            Some(port) => port,
        }
    }
}

pub struct Backends<'a> {
    pub pods: PodIndex<'a, Deployment<'a>>,
    /// What the callers are, for a message.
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
            default_port: DEFAULT_PORT,
            ports,
        }
    }

    /// An API service's entry has one port, which OLM's Service passes on unchanged.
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

    /// `port` is `None` where the Service lacks the one that is called.
    pub fn behind(
        &self,
        service: Service<'a>,
        port: Option<ServicePort<'a>>,
        findings: &mut Vec<Finding>,
    ) -> Result<Backend<'a>, Gap> {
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

    /// Of several Deployments, the one that alone declares the port wins.
    fn selected_by(
        &self,
        service: Service<'a>,
        target: PortRef,
        findings: &mut Vec<Finding>,
    ) -> Result<Deployment<'a>, Gap> {
        let selected = self.pods.selected(service.selector());
        if let [only] = selected[..] {
            return Ok(only);
        }
        if selected.is_empty() {
            // Each hint looks at every Deployment, and nobody reads hundreds.
            let finding = if findings.len() > ENOUGH {
                self.selects_nothing(service.pos(), service)
            } else {
                self.selects_nothing_with_hint(service)
            };
            findings.push(finding);
            return Err(Gap::NoDeployment);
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
            return Err(Gap::SeveralDeployments);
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
