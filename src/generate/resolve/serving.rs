//! Which of a Deployment's volumes holds the certificate of its webhooks.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::certificates::{Maker, Mounted};
use super::webhooks::Route;
use crate::model::kube::ObjectId;
use crate::model::kube::certificate::{Certificate, is_ca_injection};
use crate::model::kube::deployment::Deployment;
use crate::model::kube::secret::Secret;

const CERTIFICATE_WORDS: [&str; 7] = [
    "cert",
    "certs",
    "certificate",
    "certificates",
    "tls",
    "ssl",
    "keypair",
];
const OTHER_USES: [&str; 4] = ["client", "metrics", "ca", "trusted"];

/// Why a volume is thought to hold the certificate, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// It looks like a server's certificate.
    Looks,
    /// Its certificate is issued for the webhooks, or is the one that they trust.
    Issued,
    /// It has OLM's path, name or Secret.
    Olm,
}

/// The volumes with the best claim, and what the claim rests on.
#[derive(Default)]
pub struct Serving<'a> {
    pub evidence: Option<Evidence>,
    pub volumes: Vec<Mounted<'a>>,
}

/// The routes that end at one Deployment.
#[derive(Debug)]
pub struct Served<'a> {
    pub deployment: Deployment<'a>,
    pub routes: Vec<&'a Route<'a>>,
    /// The `caBundle` of each webhook that has one.
    pub authorities: HashSet<&'a str>,
    subjects: Subjects<'a>,
    services: HashSet<ObjectId>,
}

impl<'a> Served<'a> {
    pub fn by_deployment(routes: &'a [Route<'a>]) -> IndexMap<ObjectId, Served<'a>> {
        let mut all = IndexMap::new();
        for route in routes {
            if let Ok(backend) = route.backend {
                let entry = all.entry(backend.deployment.id());
                entry
                    .or_insert_with(|| Served::new(backend.deployment))
                    .add(route);
            }
        }
        all
    }

    fn new(deployment: Deployment<'a>) -> Served<'a> {
        Served {
            deployment,
            routes: Vec::new(),
            authorities: HashSet::new(),
            subjects: Subjects::default(),
            services: HashSet::new(),
        }
    }

    fn add(&mut self, route: &'a Route<'a>) {
        self.routes.push(route);
        self.subjects.add(route);
        if let Some(authority) = route.client.ca_bundle().non_empty() {
            self.authorities.insert(authority);
        }
        if let Some(service) = route.service {
            self.services.insert(service.id());
        }
    }

    pub fn best_claim(&self, mut volumes: Vec<Mounted<'a>>) -> Serving<'a> {
        let evidence = volumes.iter().filter_map(|it| self.evidence(it)).max();
        volumes.retain(|it| evidence.is_some() && self.evidence(it) == evidence);
        Serving { evidence, volumes }
    }

    fn evidence(&self, mounted: &Mounted) -> Option<Evidence> {
        if mounted.is_replaced_by_olm() || matches!(mounted.maker, Maker::Olm) {
            return Some(Evidence::Olm);
        }
        let is_issued = match mounted.maker {
            Maker::Certificate(certificate) => self.subjects.are_in(certificate),
            Maker::ServiceCa(service) => self.services.contains(&service.id()),
            Maker::Input(secret) => self.trusts(secret) && secret.data().contains("tls.key"),
            Maker::Olm | Maker::Nobody => false,
        };
        if is_issued {
            return Some(Evidence::Issued);
        }
        looks_like_serving(mounted).then_some(Evidence::Looks)
    }

    /// Whether a Secret holds the certificate that the webhooks name as their authority.
    fn trusts(&self, secret: Secret) -> bool {
        let mut data = secret.data().iter();
        data.any(|(_, value)| self.authorities.contains(value.or_empty()))
    }
}

fn looks_like_serving(mounted: &Mounted) -> bool {
    let paths = mounted.paths.join(" ");
    let text = format!("{} {} {paths}", mounted.volume_name(), mounted.secret()).to_lowercase();
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).collect();
    let is_certificate = words.iter().any(|word| CERTIFICATE_WORDS.contains(word));
    is_certificate && !words.iter().any(|word| OTHER_USES.contains(word))
}

/// What ties a Certificate to some webhooks: their Services, and the Certificates that they
/// take their CA from.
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
