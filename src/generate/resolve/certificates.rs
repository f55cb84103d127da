//! Finds the Secrets that each Deployment mounts, and what creates each of those Secrets.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::serving::{ServerRoutes, Serving, Subjects};
use super::webhooks::Route;
use crate::model::kube::network::certificate::{Certificate, SCAFFOLD_METRICS_SECRET};
use crate::model::kube::network::service::Service;
use crate::model::kube::secret::Secret;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::volume::{FileSource, Volume};
use crate::model::kube::{Collection, ObjectId};
use crate::model::olm;
use crate::model::view::Text;
use crate::text::source::Pos;

/// What creates a Secret that a pod mounts.
#[derive(Clone, Copy, Debug)]
pub enum SecretCreator<'a> {
    /// The Secret is itself one of the input manifests.
    Input(Secret<'a>),
    Certificate(Certificate<'a>),
    /// OpenShift's service CA creates the Secret, because this Service's annotation asks for it.
    ServiceCa(Service<'a>),
    Olm,
    Nobody,
}

/// A Secret that a pod mounts, with its volume, its mount paths and what creates it.
#[derive(Debug)]
pub struct MountedSecret<'a> {
    pub volume: Volume<'a>,
    pub source: FileSource<'a>,
    pub paths: Vec<&'a str>,
    pub creator: SecretCreator<'a>,
}

impl<'a> MountedSecret<'a> {
    pub fn volume_name(&self) -> &'a str {
        self.volume.name().or_empty()
    }

    pub fn secret(&self) -> Text<'a> {
        self.source.name()
    }

    pub fn is_replaced_by_olm(&self) -> bool {
        olm::replaces_volume(self.volume_name(), &self.paths)
    }
}

pub struct Certificates<'a> {
    objects: &'a Collection,
    creators: HashMap<String, SecretCreator<'a>>,
    /// The webhooks and API services that each Deployment serves, keyed by Deployment.
    pub served: IndexMap<ObjectId, ServerRoutes<'a>>,
}

impl<'a> Certificates<'a> {
    pub fn new(objects: &'a Collection, routes: &'a [Route<'a>]) -> Certificates<'a> {
        let installed = routes.iter().filter(|route| route.kind.reaches_csv());
        let served = ServerRoutes::by_deployment(installed);
        // If several things could create the same Secret, the one inserted last below wins.
        let mut creators = HashMap::new();
        for certificate in objects.all::<Certificate>() {
            creators.insert(
                certificate.secret().to_string(),
                SecretCreator::Certificate(certificate),
            );
        }
        for service in objects.all::<Service>() {
            for name in service.service_ca_secrets() {
                creators.insert(name.to_owned(), SecretCreator::ServiceCa(service));
            }
        }
        for served in served.values() {
            creators.insert(
                olm::secret_name(served.deployment.name()),
                SecretCreator::Olm,
            );
        }
        for secret in objects.all::<Secret>() {
            creators.insert(secret.name().to_owned(), SecretCreator::Input(secret));
        }
        Certificates {
            objects,
            creators,
            served,
        }
    }

    pub fn creator(&self, secret: Text) -> SecretCreator<'a> {
        let known = self.creators.get(secret.or_empty());
        known.copied().unwrap_or(SecretCreator::Nobody)
    }

    pub fn mounted(&self, deployment: Deployment<'a>) -> Vec<MountedSecret<'a>> {
        let mut all = Vec::new();
        let mount_paths = deployment.pod().mount_paths();
        for volume in deployment.pod().volumes() {
            // Skip a volume that no container mounts, as the kubelet does.
            let Some(paths) = mount_paths.get(volume.name().or_empty()) else {
                continue;
            };
            for source in volume.secrets() {
                all.push(MountedSecret {
                    volume,
                    source,
                    paths: paths.clone(),
                    creator: self.creator(source.name()),
                });
            }
        }
        all
    }

    pub fn serving(&self, served: &ServerRoutes<'a>) -> Serving<'a> {
        served.best_claim(self.mounted(served.deployment))
    }

    /// Returns the Certificates and issuers that need no warning when dropped, as OLM replaces them
    /// or a reader's finding covers them. They are identified by position, which survives edits.
    pub fn superseded(&self) -> HashSet<Pos> {
        let mounted = self
            .objects
            .all()
            .flat_map(|deployment| self.mounted(deployment));
        let used: HashSet<_> = mounted.map(|mounted| mounted.secret()).collect();
        let routes = self.served.values().flat_map(|served| &served.routes);
        let subjects = Subjects::of(routes.copied());
        let mut pending: Vec<Certificate> = self.objects.all().collect();
        pending.retain(|it| {
            let is_for_metrics = it.secret() == SCAFFOLD_METRICS_SECRET;
            used.contains(&it.secret()) || is_for_metrics || subjects.are_in(*it)
        });

        let mut known = HashSet::new();
        while let Some(certificate) = pending.pop() {
            known.insert(certificate.object().node.pos);
            // Follow the chain, since a CA issuer's Secret may come from another Certificate.
            if let Some(issuer) = certificate.issuer(self.objects)
                && known.insert(issuer.object().node.pos)
                && let SecretCreator::Certificate(authority) = self.creator(issuer.authority())
            {
                pending.push(authority);
            }
        }
        known
    }
}
