//! What the input of `generate bundle` shows and the finished bundle does not.

use std::collections::{HashMap, HashSet};

use crate::finding::Note;
use crate::text::source::Pos;

/// Extra knowledge for the rules. It is empty for a bundle that was read from disk.
///
/// A fact may add a finding, improve its fix, or show that it is harmless. It never removes one,
/// so `generate bundle` reports whatever `bundle validate` will.
#[derive(Debug, Default)]
pub struct InputFacts {
    /// The namespaces that the operator was rendered into.
    pub namespaces: HashSet<String>,
    /// The names of all objects, whether or not the bundle ships them.
    pub object_names: HashSet<String>,
    pub service_names: HashSet<String>,
    /// The Services that lead to no single Deployment, which is reported as an error of its own.
    pub broken_services: HashSet<String>,
    /// The ServiceAccounts that bindings name in a Deployment's namespace, declared or not.
    pub local_accounts: HashSet<String>,
    /// The ServiceAccounts of workloads such as Jobs, and those in `extraServiceAccounts`.
    pub workload_accounts: HashSet<String>,
    /// The volumes that hold a server's own certificate, by the position of their Secret's name.
    pub serving_volumes: HashMap<Pos, ServingVolume>,
    /// For each Secret that cert-manager would have made, a note that points at its Certificate.
    pub certificates: HashMap<String, Note>,
}

#[derive(Debug)]
pub struct ServingVolume {
    pub evidence: Evidence,
    /// The paths at which it is mounted, worded for a message.
    pub paths: String,
}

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
