//! `explain webhooks`: each webhook's chain, from the same resolvers as `generate`.

mod mermaid;
mod tree;

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::Serialize;

use crate::finding::list;
use crate::generate::adjust;
use crate::generate::resolve::certificates::{Certificates, Maker, Server, issuer_of};
use crate::generate::resolve::webhooks::{Backend, DEFAULT_PORT, Gap, Route, routes};
use crate::model::kube::old_selector::{PodIndex, unmatched};
use crate::model::kube::{Kind, Object, pod};
use crate::model::olm::{self, WebhookKind};
use crate::project::config::Config;
use crate::text::source::Sources;

pub use mermaid::mermaid;
pub use tree::tree;

#[derive(Debug, Serialize)]
pub struct Wire {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    path: Option<String>,
    /// The values that the input does not give.
    defaulted: BTreeMap<&'static str, String>,
    #[serde(flatten)]
    chain: Chain,
}

/// What many webhooks share.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct Chain {
    service: Option<String>,
    service_port: i64,
    /// The selector's pairs that the pods have.
    selector: BTreeMap<String, String>,
    deployment: Option<String>,
    container: Option<String>,
    port: Option<i32>,
    port_name: Option<String>,
    certificate: Option<Certificate>,
    broken: Option<Break>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct Certificate {
    source: String,
    secret: String,
    volume: String,
    mount_path: String,
    /// What OLM does to it.
    under_olm: &'static str,
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
struct Break {
    at: &'static str,
    cause: String,
}

pub fn trace(objects: Vec<Object>, config: &Config, sources: &Sources) -> Vec<Wire> {
    // Findings are `generate`'s to print. Here a break shows in its chain.
    let objects = adjust(objects, config, sources, &mut Vec::new()).objects;
    let routes = routes(
        &objects,
        config.webhook_ports.unwrap_or_default(),
        &mut Vec::new(),
    );
    let (certificates, pods) = (
        Certificates::new(&objects, &routes),
        PodIndex::new(objects.of(Kind::Deployment)),
    );
    let served: HashMap<_, _> = certificates
        .servers
        .iter()
        .map(|(id, server)| (*id, certificate(&certificates, server)))
        .collect();
    let wire = |route| {
        let route: &Route = route;
        let service = Some(route.service_name().to_owned()).filter(|name| !name.is_empty());
        let mut chain = Chain {
            service,
            service_port: route.service_port(),
            ..Chain::default()
        };
        match &route.backend {
            Ok(backend) => chain.reach(route, backend, served[&backend.deployment.id].clone()),
            Err(gap) => chain.broken = Some(broken(route, *gap, &pods)),
        }
        let path = route.path().as_str().map(str::to_owned);
        Wire {
            name: route.name.to_owned(),
            kind: route.kind.to_string(),
            path,
            defaulted: defaulted(route),
            chain,
        }
    };
    routes.iter().map(wire).collect()
}

pub fn json(wires: &[Wire]) -> String {
    format!("{:#}\n", serde_json::json!({ "webhooks": wires }))
}

fn by_chain(wires: &[Wire]) -> IndexMap<&Chain, Vec<&Wire>> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    wires
        .iter()
        .for_each(|wire| groups.entry(&wire.chain).or_default().push(wire));
    groups
}

impl Chain {
    fn reach(&mut self, route: &Route, backend: &Backend, certificate: Certificate) {
        let Backend {
            deployment,
            container_port,
            target_port,
        } = backend;
        let target = pod::target_port(target_port.clone(), *container_port);
        let only = Some(pod::containers(deployment))
            .filter(|all| all.len() == 1)
            .map(|all| &all[0]);
        let container = pod::declared_port(deployment, &target)
            .map(|(container, _)| container)
            .or(only);
        let pairs = route
            .service
            .into_iter()
            .flat_map(|service| service.at("spec.selector").entries());
        self.selector = pairs
            .map(|(key, value)| (key.to_owned(), value.str().to_owned()))
            .collect();
        self.deployment = Some(deployment.name().to_owned());
        self.container = container.map(|container| container["name"].str().to_owned());
        self.port = pod::port_number(deployment, &target);
        self.port_name = matches!(target, IntOrString::String(_)).then(|| pod::port_text(&target));
        self.broken = self.port.is_none().then(|| Break {
            at: "port",
            cause: format!("no container declares port `{}`", pod::port_text(&target)),
        });
        self.certificate = Some(certificate);
    }

    fn port_text(&self) -> String {
        let container = self
            .container
            .as_ref()
            .map_or("no container declares".to_owned(), |name| {
                format!("container {name},")
            });
        let name = self
            .port_name
            .as_ref()
            .map(|name| format!(" ({name})"))
            .unwrap_or_default();
        self.port
            .map(|port| format!("{container} port {port}{name}"))
            .unwrap_or_default()
    }
}

fn broken<'a>(route: &Route<'a>, gap: Gap, pods: &PodIndex<'a, Object>) -> Break {
    let selector = route.service.map_or(route.spec.at("selector"), |service| {
        service.at("spec.selector")
    });
    let (at, cause) = match (
        gap,
        (gap == Gap::NoDeployment)
            .then(|| pods.nearest(selector))
            .flatten(),
    ) {
        (Gap::Url, _) => (
            "service",
            format!("it is called at the URL `{}`", route.client["url"].str()),
        ),
        (Gap::NoService, _) => ("service", "the Service is not in the input".to_owned()),
        (Gap::SeveralDeployments, _) => (
            "selector",
            format!(
                "the selector matches the pods of {}",
                list(pods.selected(selector).iter().map(|it| it.name()))
            ),
        ),
        (Gap::NoDeployment, None) => ("selector", "the input has no Deployment".to_owned()),
        (Gap::NoDeployment, _) if selector.is_empty() => {
            ("selector", "the Service has no selector".to_owned())
        }
        (Gap::NoDeployment, Some(nearest)) => {
            let pairs = list(
                unmatched(selector, pod::labels(nearest))
                    .map(|(key, value)| format!("{key}={}", value.str())),
            );
            (
                "selector",
                format!(
                    "the selector matches no pods; those of `{}` lack {pairs}",
                    nearest.name()
                ),
            )
        }
    };
    Break { at, cause }
}

fn defaulted(route: &Route) -> BTreeMap<&'static str, String> {
    let has_no_port = route
        .backend
        .as_ref()
        .is_ok_and(|it| it.target_port.is_none() && it.container_port == DEFAULT_PORT);
    let all = [
        (
            "admissionReviewVersions",
            route.review_versions().is_empty(),
            "[v1beta1]".to_owned(),
        ),
        (
            "sideEffects",
            route.kind != WebhookKind::Conversion && route.spec["sideEffects"].is_null(),
            "None".to_owned(),
        ),
        ("containerPort", has_no_port, DEFAULT_PORT.to_string()),
        (
            "deploymentName",
            route.service.is_none() && route.backend.is_ok(),
            "the only Deployment".to_owned(),
        ),
    ];
    all.into_iter()
        .filter(|(_, is_defaulted, _)| *is_defaulted)
        .map(|(key, _, value)| (key, value))
        .collect()
}

fn certificate<'a>(certificates: &Certificates<'a>, server: &Server<'a>) -> Certificate {
    let serving = certificates.serving(server).1;
    let Some(mounted) = serving.first() else {
        let (secret, own) = (
            olm::secret_name(server.deployment.name()),
            olm::WEBHOOK_CERT,
        );
        return Certificate {
            source: "OLM".into(),
            secret,
            volume: own.name.into(),
            mount_path: own.path.into(),
            under_olm: "OLM adds this volume",
        };
    };
    let source = match mounted.maker {
        Maker::Input(_) => "the input".to_owned(),
        Maker::Certificate(certificate) => {
            format!(
                "Certificate `{}` of {}",
                certificate.name(),
                issuer_of(certificate)
            )
        }
        Maker::ServiceCa(service) => {
            format!("OpenShift's service CA, for Service `{}`", service.name())
        }
        Maker::Olm => "OLM".to_owned(),
        Maker::Nobody => "nothing in the input".to_owned(),
    };
    let under_olm = match mounted.maker {
        _ if mounted.paths.iter().all(|path| olm::is_cert_path(path)) => "OLM mounts its own there",
        _ if mounted.is_replaced_by_olm() => {
            "OLM v0 replaces it and v1 removes it: see --adopt-certs"
        }
        Maker::Olm => "OLM fills it",
        _ if serving.len() > 1 => "one of several that it may be: see --serving-volume",
        _ => "OLM's CA does not vouch for it: see --adopt-certs",
    };
    Certificate {
        source,
        secret: mounted.secret.str().into(),
        volume: mounted.name().into(),
        mount_path: mounted.paths[0].into(),
        under_olm,
    }
}
