//! Mount, then volume, then Secret, then whatever makes that Secret.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::webhooks::Route;
use crate::finding::{Finding, Note, list, say};
use crate::model::kube::{Collection, Kind, Object, ObjectId, pod};
use crate::model::olm;
use crate::text::source::{Pos, holds_private_key};
use crate::text::yaml::Node;

const SERVICE_CA_SECRET: [&str; 2] = [
    "service.beta.openshift.io/serving-cert-secret-name",
    "service.alpha.openshift.io/serving-cert-secret-name",
];

/// Whether an annotation asks for a `caBundle` to be filled in, which OLM does itself.
pub fn is_ca_injection(key: &str) -> bool {
    key.split_once('/').is_some_and(|(owner, name)| {
        name.starts_with("inject-")
            && ["cert-manager.io", "certmanager.k8s.io", "openshift.io"]
                .iter()
                .any(|known| owner.ends_with(known))
    })
}

/// Where an object has a private key.
pub fn private_key_in(object: &Node) -> Option<Pos> {
    let mut found = None;
    object.walk(&mut |node| {
        found = found.or_else(|| holds_private_key(node.str()).then_some(node.pos))
    });
    found
}

#[derive(Clone, Copy, Debug)]
pub enum Maker<'a> {
    /// The Secret is in the input.
    Input(&'a Object),
    Certificate(&'a Object),
    /// OpenShift, for this annotated Service.
    ServiceCa(&'a Object),
    Olm,
    Nobody,
}

/// One Secret in one mounted volume.
#[derive(Debug)]
pub struct Mounted<'a> {
    pub volume: &'a Node,
    pub secret: &'a Node,
    /// The volume's `secret`, or one of its projected sources.
    pub source: &'a Node,
    pub paths: Vec<&'a str>,
    pub maker: Maker<'a>,
}

/// Why a volume is thought to hold the webhooks' certificate, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// It looks like a server's certificate.
    Looks,
    /// Its certificate is issued for the webhooks, or is the one that they trust.
    Issued,
    /// It has OLM's path, name or Secret.
    Olm,
}

/// A Deployment that serves webhooks.
#[derive(Debug)]
pub struct Server<'a> {
    pub deployment: &'a Object,
    pub routes: Vec<&'a Route<'a>>,
    subjects: Subjects<'a>,
    services: HashSet<ObjectId>,
    /// The `caBundle` of each webhook that has one.
    pub authorities: HashSet<&'a str>,
}

pub struct Certificates<'a> {
    objects: &'a Collection,
    makers: HashMap<String, Maker<'a>>,
    pub servers: IndexMap<ObjectId, Server<'a>>,
}

impl<'a> Certificates<'a> {
    pub fn new(objects: &'a Collection, routes: &'a [Route<'a>]) -> Certificates<'a> {
        let mut served: IndexMap<_, (&Object, Vec<_>)> = IndexMap::new();
        for route in routes {
            if let Ok(backend) = &route.backend {
                served
                    .entry(backend.deployment.id)
                    .or_insert((backend.deployment, Vec::new()))
                    .1
                    .push(route);
            }
        }
        let servers: IndexMap<_, _> = served
            .into_iter()
            .map(|(id, (deployment, routes))| (id, Server::new(deployment, routes)))
            .collect();
        // A later maker of the same Secret wins.
        let mut makers = HashMap::new();
        makers.extend(objects.of(Kind::Certificate).map(|it| {
            (
                it.at("spec.secretName").str().to_owned(),
                Maker::Certificate(it),
            )
        }));
        for service in objects.of(Kind::Service) {
            let names = SERVICE_CA_SECRET
                .iter()
                .filter_map(|key| service.annotation(key).as_str());
            makers.extend(names.map(|name| (name.to_owned(), Maker::ServiceCa(service))));
        }
        makers.extend(
            servers
                .values()
                .map(|server: &Server| (olm::secret_name(server.deployment.name()), Maker::Olm)),
        );
        makers.extend(
            objects
                .of(Kind::Secret)
                .map(|secret| (secret.name().to_owned(), Maker::Input(secret))),
        );
        Certificates {
            objects,
            makers,
            servers,
        }
    }

    pub fn maker(&self, secret: &str) -> Maker<'a> {
        self.makers.get(secret).copied().unwrap_or(Maker::Nobody)
    }

    pub fn mounted(&self, deployment: &'a Object) -> Vec<Mounted<'a>> {
        let mut all = Vec::new();
        let mount_paths = pod::mount_paths(deployment);
        for volume in pod::volumes(deployment) {
            let paths = mount_paths
                .get(volume["name"].str())
                .cloned()
                .unwrap_or_default();
            // The kubelet skips a volume that nothing mounts.
            for (secret, source) in pod::secrets_of(volume).filter(|_| !paths.is_empty()) {
                all.push(Mounted {
                    volume,
                    secret,
                    source,
                    paths: paths.clone(),
                    maker: self.maker(secret.str()),
                });
            }
        }
        all
    }

    pub fn issuer(&self, certificate: &Object) -> Option<&'a Object> {
        let reference = certificate.at("spec.issuerRef");
        let kind = if reference["kind"].str() == "ClusterIssuer" {
            Kind::ClusterIssuer
        } else {
            Kind::Issuer
        };
        self.objects
            .find(kind, certificate.namespace(), reference["name"].str())
    }

    /// The volumes with the best claim to hold a server's certificate, and what the claim rests on.
    pub fn serving(&self, server: &Server<'a>) -> (Option<Evidence>, Vec<Mounted<'a>>) {
        let rated: Vec<_> = self
            .mounted(server.deployment)
            .into_iter()
            .map(|it| (server.evidence(&it), it))
            .collect();
        let best = rated.iter().filter_map(|(evidence, _)| *evidence).max();
        (
            best,
            rated
                .into_iter()
                .filter(|(evidence, _)| best.is_some() && *evidence == best)
                .map(|(_, it)| it)
                .collect(),
        )
    }

    /// Warns of each Secret that a pod needs and will not get, and of certificates that OLM's CA will not vouch for.
    pub fn report(&self, findings: &mut Vec<Finding>) {
        for deployment in self.objects.of(Kind::Deployment) {
            let server = self.servers.get(&deployment.id);
            let (evidence, serving) = server
                .map(|server| self.serving(server))
                .unwrap_or_default();
            let serving: HashSet<_> = serving
                .iter()
                .map(|it| std::ptr::from_ref(it.secret))
                .collect();
            for mounted in self
                .mounted(deployment)
                .iter()
                .filter(|it| !(server.is_some() && it.is_replaced_by_olm()))
            {
                let (pos, secret, paths) = (
                    mounted.secret.pos,
                    mounted.secret.str(),
                    list(&mounted.paths),
                );
                let serves = serving.contains(&std::ptr::from_ref(mounted.secret));
                let is_needed = mounted.maker.is_missing() && !mounted.source["optional"].is_true();
                let finding = match mounted.maker {
                    Maker::Olm => continue,
                    _ if is_needed && serves => {
                        say::serving_secret_missing(pos, deployment.name(), secret, paths)
                    }
                    _ if is_needed => say::secret_missing(pos, deployment.name(), secret),
                    _ if serves && evidence == Some(Evidence::Issued) => {
                        say::cert_untrusted(pos, deployment.name(), secret, paths)
                    }
                    Maker::ServiceCa(_) => say::secret_from_openshift(pos, secret),
                    _ => continue,
                };
                findings.push(finding.with(self.origin(mounted.maker)));
            }
            for reference in variables_from_secrets(deployment)
                .filter(|reference| !reference["optional"].is_true())
            {
                let (name, maker) = (&reference["name"], self.maker(reference["name"].str()));
                if maker.is_missing() {
                    findings.push(
                        say::secret_missing(name.pos, deployment.name(), name.str())
                            .with(self.origin(maker)),
                    );
                }
            }
        }
    }

    fn origin(&self, maker: Maker) -> Option<Note> {
        let Maker::Certificate(certificate) = maker else {
            return None;
        };
        Some(say::made_by_certificate(
            certificate.name_pos(),
            certificate.name(),
            issuer_of(certificate),
        ))
    }

    /// The Certificates and issuers whose job OLM takes over, or whose loss a pod's own finding tells of.
    /// They are known by position, which outlasts a change to the collection.
    pub fn accounted_for(&self) -> HashSet<Pos> {
        let mounted = self
            .objects
            .of(Kind::Deployment)
            .flat_map(|deployment| self.mounted(deployment));
        let used: HashSet<_> = mounted.map(|it| it.secret.str()).collect();
        let routes = self
            .servers
            .values()
            .flat_map(|server| &server.routes)
            .copied();
        let subjects = Subjects::of(routes);
        let is_accounted =
            |it: &&Object| used.contains(it.at("spec.secretName").str()) || subjects.are_in(it);
        let mut pending: Vec<_> = self
            .objects
            .of(Kind::Certificate)
            .filter(is_accounted)
            .collect();
        let mut known = HashSet::new();
        while let Some(certificate) = pending.pop() {
            known.insert(certificate.pos);
            // An issuer's own key may come from another Certificate.
            if let Some(issuer) = self
                .issuer(certificate)
                .filter(|issuer| known.insert(issuer.pos))
                && let Maker::Certificate(authority) =
                    self.maker(issuer.at("spec.ca.secretName").str())
            {
                pending.push(authority);
            }
        }
        known
    }
}

/// The issuer that a Certificate names, whether or not the input has it.
pub fn issuer_of(certificate: &Object) -> String {
    let reference = certificate.at("spec.issuerRef");
    format!(
        "{} `{}`",
        reference["kind"].as_str().unwrap_or("Issuer"),
        reference["name"].str()
    )
}

pub fn variables_from_secrets(deployment: &Node) -> impl Iterator<Item = &Node> {
    let references = pod::all_containers(deployment).flat_map(|container| {
        let single = container["env"]
            .items()
            .iter()
            .map(|variable| variable.at("valueFrom.secretKeyRef"));
        single.chain(
            container["envFrom"]
                .items()
                .iter()
                .map(|source| &source["secretRef"]),
        )
    });
    references.filter(|reference| reference.is_map())
}

impl Maker<'_> {
    /// A bundle cannot carry a Certificate, so its Secret never appears.
    fn is_missing(self) -> bool {
        matches!(self, Maker::Certificate(_) | Maker::Nobody)
    }
}

impl Mounted<'_> {
    pub fn name(&self) -> &str {
        self.volume["name"].str()
    }

    pub fn is_replaced_by_olm(&self) -> bool {
        olm::is_cert_volume(self.name()) || self.paths.iter().any(|path| olm::is_cert_path(path))
    }
}

/// What ties a Certificate to some webhooks: their Services, and the Certificates that they take their CA from.
#[derive(Debug)]
struct Subjects<'a> {
    services: HashSet<&'a str>,
    injected: HashSet<&'a str>,
}

impl<'a> Subjects<'a> {
    fn of(routes: impl Iterator<Item = &'a Route<'a>> + Clone) -> Subjects<'a> {
        let annotations = routes
            .clone()
            .flat_map(|route| route.owner.at("metadata.annotations").entries());
        let injected = annotations
            .filter(|(key, _)| is_ca_injection(key))
            .filter_map(|(_, from)| from.str().rsplit('/').next());
        Subjects {
            injected: injected.collect(),
            services: routes.map(Route::service_name).collect(),
        }
    }

    fn are_in(&self, certificate: &Object) -> bool {
        let mut hosts = certificate
            .at("spec.dnsNames")
            .strs()
            .filter_map(|name| name.split('.').next());
        self.injected.contains(certificate.name()) || hosts.any(|host| self.services.contains(host))
    }
}

impl<'a> Server<'a> {
    fn new(deployment: &'a Object, routes: Vec<&'a Route<'a>>) -> Server<'a> {
        let authorities = routes.iter().map(|route| route.client["caBundle"].str());
        Server {
            deployment,
            subjects: Subjects::of(routes.iter().copied()),
            services: routes
                .iter()
                .filter_map(|route| Some(route.service?.id))
                .collect(),
            authorities: authorities
                .filter(|authority| !authority.is_empty())
                .collect(),
            routes,
        }
    }

    fn evidence(&self, mounted: &Mounted) -> Option<Evidence> {
        let words = format!(
            "{} {} {}",
            mounted.name(),
            mounted.secret.str(),
            mounted.paths.join(" ")
        )
        .to_lowercase();
        let has_any = |parts: &[&str]| {
            words
                .split(|c: char| !c.is_alphanumeric())
                .any(|word| parts.contains(&word))
        };
        let is_issued = match mounted.maker {
            Maker::Certificate(certificate) => self.subjects.are_in(certificate),
            Maker::ServiceCa(service) => self.services.contains(&service.id),
            Maker::Input(secret) => self.trusts(secret) && !secret["data"]["tls.key"].is_null(),
            _ => false,
        };
        if mounted.is_replaced_by_olm() || matches!(mounted.maker, Maker::Olm) {
            Some(Evidence::Olm)
        } else if is_issued {
            Some(Evidence::Issued)
        } else {
            let is_certificate = has_any(&[
                "cert",
                "certs",
                "certificate",
                "certificates",
                "tls",
                "ssl",
                "keypair",
            ]);
            (is_certificate && !has_any(&["client", "metrics", "ca", "trusted"]))
                .then_some(Evidence::Looks)
        }
    }

    /// Whether a Secret holds the certificate that the webhooks name as their authority.
    fn trusts(&self, secret: &Object) -> bool {
        secret["data"]
            .entries()
            .any(|(_, value)| self.authorities.contains(value.str()))
    }
}
