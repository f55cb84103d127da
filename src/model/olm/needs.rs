//! Follows a pod's references to other objects, and finds those that an install does not meet.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;

use super::bundle::Bundle;
use super::strategy::DeploymentEntry;
use super::{CERT_VOLUMES, SECRET_KEYS, is_cert_path, is_cert_volume, secret_name};
use crate::model::kube::Kind;
use crate::model::kube::meta::Meta;
use crate::model::kube::network::certificate::is_ca_injection;
use crate::model::kube::network::service::Service;
use crate::model::kube::secret::{ConfigMap, Secret};
use crate::model::kube::workload::container::{Container, KeyRef};
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::workload::volume::{FileSource, Volume};
use crate::model::view::Text;

/// The ConfigMaps that Kubernetes and OpenShift put in every namespace, each with its only key.
const IN_EVERY_NAMESPACE: [(&str, &str); 2] = [
    ("kube-root-ca.crt", "ca.crt"),
    ("openshift-service-ca.crt", "service-ca.crt"),
];

/// The PriorityClasses that come with Kubernetes and OpenShift.
const BUILT_IN_PRIORITIES: [&str; 3] = [
    "system-cluster-critical",
    "system-node-critical",
    "openshift-user-critical",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NeededKind {
    Secret,
    ConfigMap,
    Claim,
    PriorityClass,
}

impl NeededKind {
    /// The API group and the resource, as an RBAC rule names them.
    pub fn resource(self) -> (&'static str, &'static str) {
        match self {
            NeededKind::Secret => ("", "secrets"),
            NeededKind::ConfigMap => ("", "configmaps"),
            NeededKind::Claim => ("", "persistentvolumeclaims"),
            NeededKind::PriorityClass => ("scheduling.k8s.io", "priorityclasses"),
        }
    }
}

impl fmt::Display for NeededKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            NeededKind::Secret => "Secret",
            NeededKind::ConfigMap => "ConfigMap",
            NeededKind::Claim => "PersistentVolumeClaim",
            NeededKind::PriorityClass => "PriorityClass",
        })
    }
}

/// An object without which a pod does not start, and the keys that the object must have.
#[derive(Clone, Debug)]
pub struct Need<'a> {
    pub kind: NeededKind,
    pub name: Text<'a>,
    pub keys: Vec<Text<'a>>,
}

impl<'a> Need<'a> {
    fn of_object(kind: NeededKind, name: Text<'a>) -> Need<'a> {
        let keys = Vec::new();
        Need { kind, name, keys }
    }

    fn of_files(kind: NeededKind, source: FileSource<'a>) -> Option<Need<'a>> {
        let name = source.name();
        let keys = source.items().iter().map(|item| item.key()).collect();
        (!source.optional().is_true()).then_some(Need { kind, name, keys })
    }

    fn of_variable(kind: NeededKind, reference: KeyRef<'a>) -> Option<Need<'a>> {
        let name = reference.name();
        let keys = Vec::from_iter(reference.key().if_set());
        (!reference.optional().is_true()).then_some(Need { kind, name, keys })
    }
}

impl fmt::Display for Need<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind, self.name)
    }
}

/// What creates an object that a pod may need.
#[derive(Clone, Copy, Debug)]
pub enum Supplier<'a> {
    Bundle,
    /// OLM, which creates a Secret with each server's certificate.
    Olm,
    /// OpenShift's service CA, because this Service's annotation asks for the Secret.
    ServiceCa(Service<'a>),
    Cluster,
}

/// An object that exists once the bundle is installed.
pub struct Supplied<'a> {
    pub supplier: Supplier<'a>,
    /// `None` if a controller may add keys.
    pub keys: Option<BTreeSet<&'a str>>,
}

/// A need that the install does not meet.
pub enum Lack<'a, 's> {
    Object(Need<'a>),
    Key {
        need: Need<'a>,
        key: Text<'a>,
        found: &'s Supplied<'a>,
    },
}

/// The objects that pods can count on, in the namespace that a bundle is installed into.
pub struct Supply<'a> {
    objects: HashMap<NeededKind, HashMap<String, Supplied<'a>>>,
    servers: HashSet<Text<'a>>,
}

impl<'a> Supply<'a> {
    pub fn of(bundle: &'a Bundle) -> Supply<'a> {
        let servers = bundle.csv().servers().into_iter();
        let mut supply = Supply {
            objects: HashMap::new(),
            servers: servers.map(|it| it.deployment.name()).collect(),
        };
        // If several things create the same object, the one that is added last wins.
        supply.add_built_in();
        supply.add_shipped(bundle);
        supply.add_certificates(bundle);
        supply
    }

    fn add(
        &mut self,
        kind: NeededKind,
        name: &str,
        supplier: Supplier<'a>,
        keys: Option<BTreeSet<&'a str>>,
    ) {
        let of_kind = self.objects.entry(kind).or_default();
        of_kind.insert(name.to_owned(), Supplied { supplier, keys });
    }

    fn add_built_in(&mut self) {
        for (name, key) in IN_EVERY_NAMESPACE {
            let keys = Some(BTreeSet::from([key]));
            self.add(NeededKind::ConfigMap, name, Supplier::Cluster, keys);
        }
        for name in BUILT_IN_PRIORITIES {
            self.add(NeededKind::PriorityClass, name, Supplier::Cluster, None);
        }
    }

    fn add_shipped(&mut self, bundle: &'a Bundle) {
        for secret in bundle.all::<Secret>() {
            let is_token = secret.type_name() == "kubernetes.io/service-account-token";
            let is_complete = !is_token && !asks_for_injection(secret.meta());
            let keys = secret.data().keys().chain(secret.string_data().keys());
            let keys = is_complete.then(|| keys.collect());
            self.add(NeededKind::Secret, secret.name(), Supplier::Bundle, keys);
        }
        for map in bundle.all::<ConfigMap>() {
            let is_complete = !asks_for_injection(map.meta());
            let keys = map.data().keys().chain(map.binary_data().keys());
            let keys = is_complete.then(|| keys.collect());
            self.add(NeededKind::ConfigMap, map.name(), Supplier::Bundle, keys);
        }
        for class in bundle.of(Kind::PriorityClass) {
            let name = class.name();
            self.add(NeededKind::PriorityClass, name, Supplier::Bundle, None);
        }
    }

    fn add_certificates(&mut self, bundle: &'a Bundle) {
        for service in bundle.all::<Service>() {
            for name in service.service_ca_secrets() {
                let keys = Some(BTreeSet::from(["tls.crt", "tls.key"]));
                self.add(NeededKind::Secret, name, Supplier::ServiceCa(service), keys);
            }
        }
        for server in self.servers.clone() {
            let name = secret_name(server.or_empty());
            let keys = Some(BTreeSet::from(SECRET_KEYS));
            self.add(NeededKind::Secret, &name, Supplier::Olm, keys);
        }
    }

    pub fn find(&self, kind: NeededKind, name: Text) -> Option<&Supplied<'a>> {
        self.objects.get(&kind)?.get(name.or_empty())
    }

    pub fn supplier_of_secret(&self, name: Text) -> Option<Supplier<'a>> {
        Some(self.find(NeededKind::Secret, name)?.supplier)
    }

    /// The volumes that the kubelet mounts as the author wrote them. It skips a volume that has no
    /// mount. In a server's pod, OLM v0 replaces the volumes that have a name of its own, and the
    /// mounts at its own paths, except those of init containers.
    pub fn volumes(&self, deployment: DeploymentEntry<'a>) -> Vec<Volume<'a>> {
        let pod = deployment.pod();
        let is_server = self.servers.contains(&deployment.name());

        let mut mounts = Vec::from_iter(pod.containers().iter().flat_map(Container::mounts));
        mounts.retain(|mount| !(is_server && is_cert_path(mount.path().or_empty())));
        mounts.extend(pod.init_containers().iter().flat_map(Container::mounts));
        let mut mounted: HashSet<_> = mounts.iter().map(|mount| mount.name()).collect();
        mounted.retain(|name| !(is_server && is_cert_volume(name.or_empty())));

        let volumes = pod.volumes().iter();
        volumes.filter(|it| mounted.contains(&it.name())).collect()
    }

    /// The files of each volume that holds one Secret or ConfigMap whose keys are all known.
    pub fn files_by_volume(
        &self,
        deployment: DeploymentEntry<'a>,
    ) -> HashMap<&'a str, Vec<&'a str>> {
        let mut files = HashMap::new();
        for volume in self.volumes(deployment) {
            let held = self.files_of(NeededKind::Secret, volume.secret());
            let held = held.or_else(|| self.files_of(NeededKind::ConfigMap, volume.config_map()));
            files.extend(held.map(|held| (volume.name().or_empty(), held)));
        }
        if self.servers.contains(&deployment.name()) {
            files.extend(CERT_VOLUMES.map(|volume| (volume.name, volume.files.to_vec())));
        }
        files
    }

    fn files_of(&self, kind: NeededKind, source: FileSource<'a>) -> Option<Vec<&'a str>> {
        let items = source.items().iter();
        if source.items().is_empty() {
            let keys = self.find(kind, source.name())?.keys.as_ref()?;
            return Some(keys.iter().copied().collect());
        }
        Some(items.map(|item| item.path().or_empty()).collect())
    }

    pub fn needs(&self, deployment: DeploymentEntry<'a>) -> Vec<Need<'a>> {
        let mut needs = Vec::new();
        for volume in self.volumes(deployment) {
            for source in volume.secrets() {
                needs.extend(Need::of_files(NeededKind::Secret, source));
            }
            for source in volume.config_maps() {
                needs.extend(Need::of_files(NeededKind::ConfigMap, source));
            }
        }
        needs.extend(needs_without_mounts(deployment.pod()));
        needs.retain(|need| !need.name.is_empty());
        needs
    }

    pub fn lacks(&self, deployment: DeploymentEntry<'a>) -> Vec<Lack<'a, '_>> {
        let mut lacks = Vec::new();
        for need in self.needs(deployment) {
            let Some(found) = self.find(need.kind, need.name) else {
                lacks.push(Lack::Object(need));
                continue;
            };
            let Some(held) = &found.keys else {
                continue;
            };
            for &key in need.keys.iter().filter(|it| !held.contains(it.or_empty())) {
                let need = Need::of_object(need.kind, need.name);
                lacks.push(Lack::Key { need, key, found });
            }
        }
        lacks
    }
}

fn needs_without_mounts(pod: Pod<'_>) -> Vec<Need<'_>> {
    let mut needs = Vec::new();
    for container in pod.all_containers() {
        for reference in container.secret_refs() {
            needs.extend(Need::of_variable(NeededKind::Secret, reference));
        }
        for reference in container.config_map_refs() {
            needs.extend(Need::of_variable(NeededKind::ConfigMap, reference));
        }
    }
    // The scheduler waits for a claim even if no container mounts it.
    for claim in pod.volumes().iter().map(Volume::claim_name) {
        needs.push(Need::of_object(NeededKind::Claim, claim));
    }
    let class = pod.priority_class();
    needs.push(Need::of_object(NeededKind::PriorityClass, class));
    needs
}

/// Whether OpenShift or cert-manager is asked to write a CA's certificate into the object.
fn asks_for_injection(meta: Meta) -> bool {
    let mut keys = meta.annotations().keys().chain(meta.labels().keys());
    keys.any(is_ca_injection)
}
