//! Webhook, then Service, then Deployment, then port.

use std::collections::{HashMap, HashSet};

use k8s_openapi::api::core::v1::ServicePort;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use crate::finding::{ENOUGH, Finding, list, say};
use crate::model::kube::old_selector::{PodIndex, unmatched};
use crate::model::kube::{Collection, Kind, Object, ObjectId, crd, pod};
use crate::model::olm::{SERVICE_PORT, WebhookKind};
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// Where controller-runtime's webhook server listens.
pub const DEFAULT_PORT: i32 = 9443;

pub use crate::project::config::WebhookPorts;

/// One webhook, followed as far as the input allows.
#[derive(Debug)]
pub struct Route<'a> {
    pub kind: WebhookKind,
    /// The webhook's name, or that of the CRD that it converts.
    pub name: &'a str,
    pub pos: Pos,
    /// The webhook configuration or CRD.
    pub owner: &'a Object,
    pub spec: &'a Node,
    pub client: &'a Node,
    pub service: Option<&'a Object>,
    pub backend: Result<Backend<'a>, Gap>,
}

#[derive(Clone, Debug)]
pub struct Backend<'a> {
    pub deployment: &'a Object,
    pub container_port: i32,
    /// `None` where no Service port answers and `container_port` is the default.
    pub target_port: Option<IntOrString>,
}

/// Where a chain breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    Url,
    NoService,
    NoDeployment,
    SeveralDeployments,
}

impl<'a> Route<'a> {
    pub fn service_name(&self) -> &'a str {
        self.client["service"]["name"].str()
    }

    pub fn service_port(&self) -> i64 {
        self.client["service"]["port"]
            .int()
            .unwrap_or(SERVICE_PORT.into())
    }

    pub fn path(&self) -> &'a Node {
        &self.client["service"]["path"]
    }

    pub fn review_versions(&self) -> &'a Node {
        &self.spec[if self.kind == WebhookKind::Conversion {
            "conversionReviewVersions"
        } else {
            "admissionReviewVersions"
        }]
    }
}

/// Every validating webhook, then every mutating one, then every CRD that converts by webhook.
pub fn routes<'a>(
    objects: &'a Collection,
    ports: WebhookPorts,
    findings: &mut Vec<Finding>,
) -> Vec<Route<'a>> {
    let pods = PodIndex::new(objects.of(Kind::Deployment));
    let mut resolver = Resolver {
        objects,
        pods,
        ports,
        known: HashMap::new(),
        findings,
    };
    let mut routes = declared(objects);
    routes
        .iter_mut()
        .for_each(|route| route.backend = resolver.follow(route));
    routes
}

fn declared(objects: &Collection) -> Vec<Route<'_>> {
    let route = |kind, name, pos, owner, spec, client| Route {
        kind,
        name,
        pos,
        owner,
        spec,
        client,
        service: None,
        backend: Err(Gap::NoService),
    };
    let mut routes = Vec::new();
    for (holder, kind) in [
        (Kind::ValidatingWebhooks, WebhookKind::Validating),
        (Kind::MutatingWebhooks, WebhookKind::Mutating),
    ] {
        let mut seen = HashSet::new();
        for owner in objects.of(holder) {
            for spec in owner["webhooks"].items() {
                if seen.insert(spec.to_json()) {
                    routes.push(route(
                        kind,
                        spec["name"].str(),
                        spec.pos_of("name"),
                        owner,
                        spec,
                        &spec["clientConfig"],
                    ));
                }
            }
        }
    }
    for owner in objects.of(Kind::Crd) {
        if let Some((spec, client)) = crd::conversion_webhook(owner) {
            routes.push(route(
                WebhookKind::Conversion,
                owner.name(),
                client.pos,
                owner,
                spec,
                client,
            ));
        }
    }
    routes
}

struct Resolver<'a, 'f> {
    objects: &'a Collection,
    pods: PodIndex<'a, Object>,
    ports: WebhookPorts,
    /// By Service and port, which many webhooks share.
    known: HashMap<(ObjectId, i64), (Result<Backend<'a>, Gap>, bool)>,
    findings: &'f mut Vec<Finding>,
}

impl<'a> Resolver<'a, '_> {
    fn follow(&mut self, route: &mut Route<'a>) -> Result<Backend<'a>, Gap> {
        if route.name.is_empty() {
            self.findings.push(say::missing_field(
                route.pos,
                format!("a webhook of {}", route.owner),
                "name",
            ));
        }
        if route.service_name().is_empty() {
            return Err(self.without_reference(route));
        }
        route.service = self.objects.find(
            Kind::Service,
            route.client.at("service.namespace").str(),
            route.service_name(),
        );
        let Some(service) = route.service else {
            return self.without_service(route);
        };
        let key = (service.id, route.service_port());
        if !self.known.contains_key(&key) {
            let ports = service.at("spec.ports").view::<Vec<ServicePort>>();
            let is_tcp = |port: &ServicePort| {
                port.protocol
                    .as_deref()
                    .is_none_or(|protocol| protocol == "TCP")
            };
            let port = ports
                .into_iter()
                .find(|port| i64::from(port.port) == key.1 && is_tcp(port));
            let answer = (self.behind(service, port.as_ref()), port.is_some());
            self.known.insert(key, answer);
        }
        let (backend, answers) = self.known[&key].clone();
        if backend.is_ok() && !answers {
            let pos = route.client.pos_of("service.port");
            self.findings.push(say::no_service_port(
                pos,
                route.name,
                service.name(),
                key.1,
                DEFAULT_PORT,
            ));
        }
        backend
    }

    fn without_reference(&mut self, route: &Route) -> Gap {
        let url = &route.client["url"];
        self.findings.push(match route.kind {
            _ if url.is_empty() => {
                let pos = route.client.pos_of("service").or(route.pos);
                say::missing_field(
                    pos,
                    format!("webhook `{}`", route.name),
                    "clientConfig.service.name",
                )
            }
            WebhookKind::Conversion => say::conversion_url(url.pos, route.name),
            _ => say::webhook_url(url.pos, route.name, url.str()),
        });
        if url.is_empty() {
            Gap::NoService
        } else {
            Gap::Url
        }
    }

    fn without_service(&mut self, route: &Route) -> Result<Backend<'a>, Gap> {
        let (pos, service) = (route.client.pos_of("service.name"), route.service_name());
        let (finding, backend) = match self.pods.deployments[..] {
            // Real operators often start a conversion server themselves.
            _ if route.kind == WebhookKind::Conversion => (
                say::conversion_no_service(pos, route.name, service),
                Err(Gap::NoService),
            ),
            [only] => (
                say::only_deployment(pos, route.name, service, only.name(), DEFAULT_PORT),
                Ok(default_backend(only)),
            ),
            ref all => (
                say::webhook_no_service(pos, route.name, service, names(all)),
                Err(Gap::NoService),
            ),
        };
        self.findings.push(finding);
        backend
    }

    fn behind(
        &mut self,
        service: &'a Object,
        port: Option<&ServicePort>,
    ) -> Result<Backend<'a>, Gap> {
        let deployment = self.deployment(
            service,
            &port.map_or(IntOrString::Int(DEFAULT_PORT), target_of),
        )?;
        let Some(port) = port else {
            return Ok(default_backend(deployment));
        };
        if self.ports == WebhookPorts::Service {
            return Ok(Backend {
                deployment,
                container_port: port.port,
                target_port: port.target_port.clone(),
            });
        }
        let target = target_of(port);
        let container_port = match (&target, pod::declared_port(deployment, &target)) {
            (&IntOrString::Int(number), _) | (_, Some((_, number))) => number,
            (IntOrString::String(name), None) => {
                let pos = service.pos_of("spec.ports");
                self.findings.push(say::no_pod_port(
                    pos,
                    service.name(),
                    name,
                    deployment.name(),
                    DEFAULT_PORT,
                ));
                return Ok(default_backend(deployment));
            }
        };
        Ok(Backend {
            deployment,
            container_port,
            target_port: Some(target),
        })
    }

    fn deployment(&mut self, service: &'a Object, target: &IntOrString) -> Result<&'a Object, Gap> {
        let (selector, pos) = (service.at("spec.selector"), service.pos_of("spec.selector"));
        let selected = self.pods.selected(selector);
        if let [only] = selected[..] {
            return Ok(only);
        }
        let declaring: Vec<_> = selected
            .iter()
            .filter(|deployment| pod::declared_port(deployment, target).is_some())
            .collect();
        let (finding, deployment) = match declaring[..] {
            _ if selected.is_empty() => (self.selects_nothing(service), Err(Gap::NoDeployment)),
            [one] => (
                say::chosen_by_port(
                    pos,
                    service.name(),
                    names(&selected),
                    one.name(),
                    pod::port_text(target),
                ),
                Ok(*one),
            ),
            _ => (
                say::selects_several(pos, service.name(), names(&selected)),
                Err(Gap::SeveralDeployments),
            ),
        };
        self.findings.push(finding);
        deployment
    }

    fn selects_nothing(&self, service: &Object) -> Finding {
        let selector = service.at("spec.selector");
        // Each hint looks at every Deployment, and nobody reads hundreds.
        if self.findings.len() > ENOUGH {
            return say::selects_nothing(service.name_pos(), service.name());
        }
        let Some(nearest) = self.pods.nearest(selector).filter(|_| !selector.is_empty()) else {
            let note = if selector.is_empty() {
                say::empty_selector
            } else {
                say::no_deployments
            };
            return say::selects_nothing(service.name_pos(), service.name())
                .with([note(Pos::NONE)]);
        };
        let labels = pod::labels(nearest);
        let first = unmatched(selector, labels)
            .map(|(_, value)| value.pos)
            .min()
            .unwrap_or(selector.pos);
        say::selects_nothing(first, service.name()).with(unmatched(selector, labels).map(
            |(key, _)| match &labels[key] {
                absent if absent.is_null() => say::nearest_lacks(
                    nearest.pos_of("spec.template.metadata.labels"),
                    nearest.name(),
                    key,
                ),
                value => say::nearest_differs(value.pos, nearest.name(), key, value.str()),
            },
        ))
    }
}

fn target_of(port: &ServicePort) -> IntOrString {
    pod::target_port(port.target_port.clone(), port.port)
}

fn default_backend(deployment: &Object) -> Backend<'_> {
    Backend {
        deployment,
        container_port: DEFAULT_PORT,
        target_port: None,
    }
}

fn names(objects: &[&Object]) -> String {
    list(objects.iter().map(|object| object.name()))
}
