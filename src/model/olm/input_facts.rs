//! Facts about the input of `generate bundle` that rules cannot learn from the finished bundle.

use std::collections::{HashMap, HashSet};

use crate::finding::{Note, Safety};
use crate::model::kube::network::certificate::SCAFFOLD_METRICS_SECRET;
use crate::model::kube::syntax::names::is_real_namespace;
use crate::text::source::Pos;

/// Facts about the input manifests, for rules to use. Empty for a bundle that was read from disk.
///
/// A fact may add a finding, improve its fix, or show that it is harmless. A fact never removes a
/// finding, so `generate bundle` reports whatever `bundle validate` will.
#[derive(Debug, Default)]
pub struct InputFacts {
    /// The namespaces that the input manifests put the operator in.
    pub namespaces: HashSet<String>,
    /// The names of all input objects, whether or not the bundle ships them.
    pub object_names: HashSet<String>,
    pub service_names: HashSet<String>,
    /// The Services of webhooks and API services that did not resolve, and are already reported.
    pub broken_services: HashSet<String>,
    /// The position of the Service's port that each webhook calls, by the webhook's own position.
    pub called_ports: HashMap<Pos, Pos>,
    /// The ServiceAccounts that role bindings name in a Deployment's namespace, even if undefined.
    pub local_accounts: HashSet<String>,
    /// The RoleBindings that the input puts in another namespace than the operator's.
    pub foreign_bindings: HashSet<String>,
    /// The ServiceAccounts of workloads such as Jobs, and those in `extraServiceAccounts`.
    pub workload_accounts: HashSet<String>,
    /// The volumes that hold a server's TLS certificate, by the source position of the Secret name.
    pub serving_volumes: HashMap<Pos, ServingVolume>,
    /// The Secrets in `serving_volumes`, each with how safe it is to put OLM's in its place.
    pub serving_secrets: HashMap<String, Safety>,
    /// For each Secret that cert-manager would have made, a note that points at its Certificate.
    pub certificates: HashMap<String, Note>,
}

impl InputFacts {
    /// Whether cert-manager makes this Secret where the operator is installed without OLM.
    pub fn is_from_cert_manager(&self, secret: &str) -> bool {
        secret == SCAFFOLD_METRICS_SECRET || self.certificates.contains_key(secret)
    }

    /// Whether `namespace` is the operator's, or may be, because either of the two is unknown.
    pub fn may_be_operators(&self, namespace: &str) -> bool {
        !is_real_namespace(namespace)
            || self.namespaces.is_empty()
            || self.namespaces.contains(namespace)
    }
}

#[derive(Debug)]
pub struct ServingVolume {
    pub evidence: Evidence,
    /// The volume's mount paths, formatted for a message.
    pub paths: String,
}

/// Why a volume is thought to hold a server's TLS certificate, from weakest to strongest reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The volume only resembles one that holds a server's certificate.
    Resembles,
    /// The volume's certificate is issued for the webhooks, or is the one that they trust.
    Issued,
    /// The volume has the mount path, the name or the Secret of OLM's own certificate volume.
    Olm,
}
