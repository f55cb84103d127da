//! Mount, then volume, then Secret, then whatever makes that Secret.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::serving::{Served, Serving, Subjects};
use super::webhooks::Route;
use crate::model::kube::network::certificate::Certificate;
use crate::model::kube::network::service::Service;
use crate::model::kube::secret::Secret;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::kube::workload::volume::{SecretSource, Volume};
use crate::model::kube::{Collection, ObjectId};
use crate::model::olm;
use crate::model::view::Text;
use crate::text::source::Pos;

/// What makes a Secret.
#[derive(Clone, Copy, Debug)]
pub enum Maker<'a> {
    /// The Secret is in the input.
    Input(Secret<'a>),
    Certificate(Certificate<'a>),
    /// OpenShift, for this annotated Service.
    ServiceCa(Service<'a>),
    Olm,
    Nobody,
}

/// One Secret in one mounted volume.
#[derive(Debug)]
pub struct Mounted<'a> {
    pub volume: Volume<'a>,
    pub source: SecretSource<'a>,
    pub paths: Vec<&'a str>,
    pub maker: Maker<'a>,
}

impl<'a> Mounted<'a> {
    pub fn volume_name(&self) -> &'a str {
        self.volume.name().or_empty()
    }

    pub fn secret(&self) -> Text<'a> {
        self.source.name()
    }

    pub fn is_replaced_by_olm(&self) -> bool {
        let has_olms_path = self.paths.iter().any(|path| olm::is_cert_path(path));
        has_olms_path || olm::is_cert_volume(self.volume_name())
    }
}

pub struct Certificates<'a> {
    objects: &'a Collection,
    makers: HashMap<String, Maker<'a>>,
    /// By the Deployment that serves them.
    pub served: IndexMap<ObjectId, Served<'a>>,
}

impl<'a> Certificates<'a> {
    pub fn new(objects: &'a Collection, routes: &'a [Route<'a>]) -> Certificates<'a> {
        let installed = routes.iter().filter(|route| route.kind.reaches_csv());
        let served = Served::by_deployment(installed);
        // A later maker of the same Secret wins.
        let mut makers = HashMap::new();
        for certificate in objects.all::<Certificate>() {
            makers.insert(
                certificate.secret().to_string(),
                Maker::Certificate(certificate),
            );
        }
        for service in objects.all::<Service>() {
            for name in service.service_ca_secrets() {
                makers.insert(name.to_owned(), Maker::ServiceCa(service));
            }
        }
        for served in served.values() {
            makers.insert(olm::secret_name(served.deployment.name()), Maker::Olm);
        }
        for secret in objects.all::<Secret>() {
            makers.insert(secret.name().to_owned(), Maker::Input(secret));
        }
        Certificates {
            objects,
            makers,
            served,
        }
    }

    pub fn maker(&self, secret: Text) -> Maker<'a> {
        let known = self.makers.get(secret.or_empty());
        known.copied().unwrap_or(Maker::Nobody)
    }

    pub fn mounted(&self, deployment: Deployment<'a>) -> Vec<Mounted<'a>> {
        let mut all = Vec::new();
        let mount_paths = deployment.pod().mount_paths();
        for volume in deployment.pod().volumes() {
            // The kubelet skips a volume that nothing mounts.
            let Some(paths) = mount_paths.get(volume.name().or_empty()) else {
                continue;
            };
            for source in volume.secrets() {
                all.push(Mounted {
                    volume,
                    source,
                    paths: paths.clone(),
                    maker: self.maker(source.name()),
                });
            }
        }
        all
    }

    pub fn serving(&self, served: &Served<'a>) -> Serving<'a> {
        served.best_claim(self.mounted(served.deployment))
    }

    /// The Certificates and issuers whose job OLM takes over, or whose loss a pod's own finding
    /// tells of. They are known by position, which outlasts a change to the collection.
    pub fn accounted_for(&self) -> HashSet<Pos> {
        let mounted = self
            .objects
            .all()
            .flat_map(|deployment| self.mounted(deployment));
        let used: HashSet<_> = mounted.map(|mounted| mounted.secret()).collect();
        let routes = self.served.values().flat_map(|served| &served.routes);
        let subjects = Subjects::of(routes.copied());
        let mut pending: Vec<Certificate> = self.objects.all().collect();
        pending.retain(|it| used.contains(&it.secret()) || subjects.are_in(*it));

        let mut known = HashSet::new();
        while let Some(certificate) = pending.pop() {
            known.insert(certificate.object().node.pos);
            // An issuer's own key may come from another Certificate.
            if let Some(issuer) = certificate.issuer(self.objects)
                && known.insert(issuer.object().node.pos)
                && let Maker::Certificate(authority) = self.maker(issuer.authority())
            {
                pending.push(authority);
            }
        }
        known
    }
}
