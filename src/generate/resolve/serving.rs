//! Finds which of a Deployment's volumes holds the certificate of its webhooks and API services.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::certificates::{MountedSecret, SecretCreator};
use super::webhooks::Route;
use crate::model::kube::ObjectId;
use crate::model::kube::network::certificate::{Certificate, is_ca_injection};
use crate::model::kube::secret::Secret;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::olm;
use crate::model::olm::input_facts::Evidence;

const CERTIFICATE_WORDS: [&str; 7] = [
    "cert",
    "certs",
    "certificate",
    "certificates",
    "tls",
    "ssl",
    "keypair",
];
const OTHER_USES: [&str; 3] = ["client", "ca", "trusted"];

/// The volumes most likely to hold a server's TLS certificate, and the evidence for that.
pub struct Serving<'a> {
    pub evidence: Option<Evidence>,
    pub volumes: Vec<MountedSecret<'a>>,
}

/// A Deployment, with the webhooks and API services that it serves.
#[derive(Debug)]
pub struct ServerRoutes<'a> {
    pub deployment: Deployment<'a>,
    pub routes: Vec<&'a Route<'a>>,
    /// The `caBundle` values of the webhooks and API services that this Deployment serves.
    pub authorities: HashSet<&'a str>,
    pub has_webhooks: bool,
    has_api_services: bool,
    /// Whether an argument or env var names the folder where OLM mounts an API's certificate.
    names_olms_folder: bool,
    subjects: Subjects<'a>,
    services: HashSet<ObjectId>,
}

impl<'a> ServerRoutes<'a> {
    pub fn by_deployment(
        routes: impl Iterator<Item = &'a Route<'a>>,
    ) -> IndexMap<ObjectId, ServerRoutes<'a>> {
        let mut all = IndexMap::new();
        for route in routes {
            if let Ok(backend) = route.backend {
                let entry = all.entry(backend.deployment.id());
                entry
                    .or_insert_with(|| ServerRoutes::new(backend.deployment))
                    .add(route);
            }
        }
        all
    }

    fn new(deployment: Deployment<'a>) -> ServerRoutes<'a> {
        ServerRoutes {
            deployment,
            routes: Vec::new(),
            authorities: HashSet::new(),
            has_webhooks: false,
            has_api_services: false,
            names_olms_folder: has_parameter(deployment, olm::API_SERVICE_CERT.path),
            subjects: Subjects::default(),
            services: HashSet::new(),
        }
    }

    fn add(&mut self, route: &'a Route<'a>) {
        self.routes.push(route);
        match route.kind.webhook() {
            Some(_) => self.has_webhooks = true,
            None => self.has_api_services = true,
        }
        self.subjects.add(route);
        if let Some(authority) = route.client.ca_bundle().non_empty() {
            self.authorities.insert(authority);
        }
        self.services.extend(route.service.map(|it| it.id()));
    }

    /// Picks, from `volumes`, those most likely to hold this Deployment's serving certificate.
    pub fn best_claim(&self, mut volumes: Vec<MountedSecret<'a>>) -> Serving<'a> {
        let mut evidence = volumes.iter().filter_map(|it| self.evidence(it)).max();
        if self.has_two_servers() {
            evidence = evidence.min(Some(Evidence::Issued));
        }
        volumes.retain(|it| evidence.is_some() && self.evidence(it) >= evidence);
        Serving { evidence, volumes }
    }

    /// Whether the Deployment serves webhooks and API services, which may each have a certificate.
    fn has_two_servers(&self) -> bool {
        self.has_webhooks && self.has_api_services
    }

    /// Whether `best`, the likeliest certificate volumes, is unambiguous without asking the user.
    pub fn is_unambiguous(&self, best: &[MountedSecret]) -> bool {
        let is_proven = |mounted| self.evidence(mounted) >= Some(Evidence::Issued);
        match best {
            [] => !self.has_webhooks && self.names_olms_folder,
            [_] => true,
            [one, other] => self.has_two_servers() && is_proven(one) && is_proven(other),
            _ => false,
        }
    }

    /// Returns the words that precede "certificate" in a message, such as "webhooks'".
    pub fn owners(&self) -> &'static str {
        match (self.has_webhooks, self.has_api_services) {
            (true, true) => "webhooks' or API services'",
            (true, false) => "webhooks'",
            (false, _) => "API services'",
        }
    }

    fn evidence(&self, mounted: &MountedSecret) -> Option<Evidence> {
        // A volume at the webhook certificate path does not hold an API service's certificate.
        if !self.has_webhooks && mounted.paths == [olm::WEBHOOK_CERT.path] {
            return None;
        }
        if mounted.is_replaced_by_olm() || matches!(mounted.creator, SecretCreator::Olm) {
            return Some(Evidence::Olm);
        }
        // This API server reads OLM's folder, so any other Secret must have another purpose.
        if !self.has_webhooks && self.names_olms_folder {
            return None;
        }
        let is_issued = match mounted.creator {
            SecretCreator::Certificate(certificate) => self.subjects.are_in(certificate),
            SecretCreator::ServiceCa(service) => self.services.contains(&service.id()),
            SecretCreator::Input(secret) => {
                self.trusts(secret) && secret.data().contains("tls.key")
            }
            SecretCreator::Olm | SecretCreator::Nobody => false,
        };
        if is_issued {
            return Some(Evidence::Issued);
        }
        looks_like_serving(mounted, self.has_webhooks).then_some(Evidence::Resembles)
    }

    /// Whether any value in a Secret equals a `caBundle` of this Deployment's webhooks or APIs.
    fn trusts(&self, secret: Secret) -> bool {
        let mut data = secret.data().iter();
        data.any(|(_, value)| self.authorities.contains(value.or_empty()))
    }
}

/// Whether any command, argument or env var value of the Deployment's containers contains `text`.
pub fn has_parameter(deployment: Deployment, text: &str) -> bool {
    let mut settings = Vec::new();
    for container in deployment.pod().containers() {
        settings.extend(container.command().strs());
        settings.extend(container.args().strs());
        settings.extend(container.variables().iter().map(|it| it.value().or_empty()));
    }
    settings.iter().any(|setting| setting.contains(text))
}

fn looks_like_serving(mounted: &MountedSecret, has_webhooks: bool) -> bool {
    let paths = mounted.paths.join(" ");
    let text = format!("{} {} {paths}", mounted.volume_name(), mounted.secret()).to_lowercase();
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).collect();
    let is_certificate = words.iter().any(|word| CERTIFICATE_WORDS.contains(word));
    // A "metrics" certificate is not for webhooks, but may be for an API service of metrics.
    let is_for_metrics = has_webhooks && words.contains(&"metrics");
    is_certificate && !is_for_metrics && !words.iter().any(|word| OTHER_USES.contains(word))
}

/// The names that link a cert-manager Certificate to webhooks: the webhooks' Services, and the
/// Certificates named in the webhooks' CA injection annotations.
#[derive(Debug, Default)]
pub struct Subjects<'a> {
    services: HashSet<&'a str>,
    injected: HashSet<&'a str>,
}

impl<'a> Subjects<'a> {
    pub fn of(routes: impl Iterator<Item = &'a Route<'a>>) -> Subjects<'a> {
        let mut subjects = Subjects::default();
        for route in routes {
            subjects.add(route);
        }
        subjects
    }

    fn add(&mut self, route: &Route<'a>) {
        self.services.insert(route.service_name().or_empty());
        for (key, from) in route.owner.meta().annotations().iter() {
            if is_ca_injection(key) {
                let from = from.or_empty();
                self.injected
                    .insert(from.rsplit_once('/').map_or(from, |(_, name)| name));
            }
        }
    }

    pub fn are_in(&self, certificate: Certificate) -> bool {
        let names = certificate.dns_names().strs();
        let mut hosts = names.filter_map(|name| name.split('.').next());
        self.injected.contains(certificate.name()) || hosts.any(|host| self.services.contains(host))
    }
}
