//! Traces each webhook and API service to its container, using the same resolvers as `generate`.

use std::collections::{BTreeMap, HashMap};

use super::{Break, Certificate, Chain, TracedWebhook};
use crate::finding::list;
use crate::generate::adjust;
use crate::generate::resolve::backend::{Backend, RouteError};
use crate::generate::resolve::certificates::{Certificates, MountedSecret, SecretCreator};
use crate::generate::resolve::serving::ServerRoutes;
use crate::generate::resolve::webhooks::{Route, routes};
use crate::model::kube::meta::Labels;
use crate::model::kube::network::admission::DEFAULT_WEBHOOK_PORT;
use crate::model::kube::selector::{PodIndex, unmatched};
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::{Object, ObjectId};
use crate::model::olm::{self, CertVolume};
use crate::model::view::PortRef;
use crate::project::config::Config;
use crate::text::source::Sources;

type Pods<'a> = PodIndex<'a, Deployment<'a>>;

pub fn trace(objects: Vec<Object>, config: &Config, sources: &Sources) -> Vec<TracedWebhook> {
    // Discard the findings: `generate` reports them, and this output marks broken routes itself.
    let objects = adjust(objects, config, sources, &mut Vec::new()).objects;
    let ports = config.webhook_ports.unwrap_or_default();
    let routes = routes(&objects, ports, &mut Vec::new());
    let pods = Pods::new(objects.all());
    let certificates = Certificates::new(&objects, &routes);
    // One Deployment may use different certificates for its webhooks and for its API services.
    let webhooks = routes.iter().filter(|route| route.api_service().is_none());
    let apis = routes.iter().filter(|route| route.api_service().is_some());
    let of_webhooks = certificates_of(webhooks, &certificates, olm::WEBHOOK_CERT);
    let of_apis = certificates_of(apis, &certificates, olm::API_SERVICE_CERT);

    let mut wires = Vec::new();
    for route in &routes {
        let mut chain = Chain {
            service: route.service_name().non_empty().map(str::to_owned),
            service_port: route.service_port(),
            ..Chain::default()
        };
        match route.backend {
            Ok(backend) => {
                reach(&mut chain, route, backend);
                let known = match route.kind.webhook() {
                    Some(_) => &of_webhooks,
                    None => &of_apis,
                };
                chain.certificate = known.get(&backend.deployment.id()).cloned();
            }
            Err(error) => chain.broken = Some(broken(route, error, &pods)),
        }
        wires.push(TracedWebhook {
            name: route.name.to_owned(),
            kind: route.kind.to_string(),
            path: path(route),
            defaulted: defaulted(route),
            chain,
        });
    }
    wires
}

fn path(route: &Route) -> Option<String> {
    match route.api_service() {
        Some(api) => Some(format!("/apis/{}/{}", api.group(), api.version())),
        None => route.path().get().map(str::to_owned),
    }
}

fn reach(chain: &mut Chain, route: &Route, backend: Backend) {
    if let Some(service) = route.service {
        for (key, value) in service.selector().iter() {
            chain.selector.insert(key.to_owned(), value.to_string());
        }
    }
    chain.deployment = Some(backend.deployment.name().to_owned());
    reach_port(chain, backend.deployment.pod(), backend.target());
}

pub(super) fn reach_port(chain: &mut Chain, pod: Pod, target: PortRef) {
    let declaring = pod.declared_port(target).map(|port| port.container);
    let only = pod
        .containers()
        .first()
        .filter(|_| pod.containers().len() == 1);
    chain.container = declaring.or(only).map(|it| it.name().to_string());
    chain.port = pod.port_number(target);
    if let PortRef::Name(name) = target {
        chain.port_name = Some(name.to_owned());
    }
    if chain.port.is_none() {
        chain.broken = Some(Break {
            at: "port",
            cause: format!("no container declares port `{target}`"),
        });
    }
}

fn broken<'a>(route: &Route<'a>, error: RouteError, pods: &Pods<'a>) -> Break {
    let Some(service) = route.service else {
        let cause = match error {
            RouteError::Url => format!("it is called at the URL `{}`", route.client.url()),
            _ => "the Service is not in the input".to_owned(),
        };
        return Break {
            at: "service",
            cause,
        };
    };
    let cause = if error == RouteError::SeveralDeployments {
        let selected = pods.selected(service.selector());
        let names = list(selected.iter().map(|deployment| deployment.name()));
        format!("the selector matches the pods of {names}")
    } else {
        why_none_is_selected(service.selector(), pods)
    };
    Break {
        at: "selector",
        cause,
    }
}

fn why_none_is_selected<'a>(selector: Labels<'a>, pods: &Pods<'a>) -> String {
    let Some(nearest) = pods.nearest(selector) else {
        return "the input has no Deployment".to_owned();
    };
    if selector.is_empty() {
        return "the Service has no selector".to_owned();
    }
    let lacking = unmatched(selector, nearest.pod().labels());
    let pairs = list(lacking.map(|(key, value)| format!("{key}={value}")));
    let name = nearest.name();
    format!("the selector matches no pods; those of `{name}` lack {pairs}")
}

fn defaulted(route: &Route) -> BTreeMap<&'static str, String> {
    let mut defaults = BTreeMap::new();
    if route.review_versions.is_some_and(|it| it.is_empty()) {
        defaults.insert("admissionReviewVersions", "[v1beta1]".to_owned());
    }
    if route
        .admission
        .is_some_and(|webhook| !webhook.side_effects().is_set())
    {
        defaults.insert("sideEffects", "None".to_owned());
    }
    if let Ok(backend) = route.backend {
        let is_default =
            backend.container_port == DEFAULT_WEBHOOK_PORT || route.api_service().is_some();
        if backend.target_port.is_none() && is_default {
            defaults.insert("containerPort", backend.container_port.to_string());
        }
        if route.service.is_none() {
            defaults.insert("deploymentName", "the only Deployment".to_owned());
        }
    }
    defaults
}

/// Returns each Deployment's serving certificate. `volume` is the volume that OLM would mount.
fn certificates_of<'a>(
    routes: impl Iterator<Item = &'a Route<'a>>,
    certificates: &Certificates<'a>,
    volume: CertVolume,
) -> HashMap<ObjectId, Certificate> {
    let mut found = HashMap::new();
    for (id, served) in ServerRoutes::by_deployment(routes) {
        let serving = certificates.serving(&served).volumes;
        found.insert(id, certificate(served.deployment, &serving, volume));
    }
    found
}

fn certificate(
    deployment: Deployment,
    serving: &[MountedSecret],
    volume: CertVolume,
) -> Certificate {
    let Some(mounted) = serving.first() else {
        return Certificate {
            source: "OLM".into(),
            secret: olm::secret_name(deployment.name()),
            volume: volume.name.into(),
            mount_path: volume.path.into(),
            under_olm: "OLM adds this volume",
        };
    };
    let under_olm = if mounted.paths.iter().all(|path| olm::is_cert_path(path)) {
        "OLM mounts its own there"
    } else if mounted.is_replaced_by_olm() {
        "OLM v0 replaces it and v1 removes it: see --adopt-certs"
    } else if let SecretCreator::Olm = mounted.creator {
        "OLM fills it"
    } else if serving.len() > 1 {
        "one of several candidate volumes: see --serving-volume"
    } else {
        "OLM's CA did not sign it: see --adopt-certs"
    };
    Certificate {
        source: describe(mounted.creator),
        secret: mounted.secret().to_string(),
        volume: mounted.volume_name().into(),
        mount_path: mounted.paths[0].into(),
        under_olm,
    }
}

fn describe(creator: SecretCreator) -> String {
    match creator {
        SecretCreator::Input(_) => "the input".to_owned(),
        SecretCreator::Certificate(it) => format!("{it} of {}", it.issuer_text()),
        SecretCreator::ServiceCa(service) => format!("OpenShift's service CA, for {service}"),
        SecretCreator::Olm => "OLM".to_owned(),
        SecretCreator::Nobody => "nothing in the input".to_owned(),
    }
}
