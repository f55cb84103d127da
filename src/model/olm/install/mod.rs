//! The objects that OLM creates from a bundle. Each generator is a small function, listed here.

mod certificates;
mod deployments;
mod manifests;
mod rbac;
mod services;
mod webhooks;

use indexmap::{IndexMap, IndexSet};

use super::OlmVersion;
use super::bundle::Bundle;
use super::csv::Csv;
use super::server::Server;
use crate::model::olm;
use crate::text::yaml::{Node, map};

type Generator = fn(&Install, &mut Vec<Node>);

/// In an order that `kubectl apply` can follow.
const GENERATORS: &[Generator] = &[
    rbac::add_accounts,
    rbac::add_roles,
    rbac::add_cluster_roles,
    rbac::add_server_rights,
    manifests::add_crds,
    manifests::add_others,
    certificates::add_certificates,
    services::add_services,
    deployments::add_deployments,
    webhooks::add_configurations,
    services::add_api_services,
];

/// What whoever installs a bundle chooses.
#[derive(Debug)]
pub struct Options {
    pub olm: OlmVersion,
    pub namespace: String,
    /// The namespaces to watch. Empty for all.
    pub targets: Vec<String>,
    /// Where OLM v1 gets certificates. OLM v0 signs its own.
    pub certs: Certs,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Certs {
    CertManager,
    /// OpenShift's
    ServiceCa,
}

/// One bundle, installed in one way.
pub struct Install<'a> {
    bundle: &'a Bundle,
    csv: Csv<'a>,
    options: &'a Options,
    /// By the name of the Deployment.
    servers: IndexMap<&'a str, Server<'a>>,
}

impl<'a> Install<'a> {
    pub fn new(bundle: &'a Bundle, options: &'a Options) -> Install<'a> {
        let csv = bundle.csv();
        let mut servers = IndexMap::new();
        for server in csv.servers() {
            servers.insert(server.deployment.name().or_empty(), server);
        }
        Install {
            bundle,
            csv,
            options,
            servers,
        }
    }

    pub fn objects(&self) -> Vec<Node> {
        let mut objects = Vec::new();
        for generator in GENERATORS {
            generator(self, &mut objects);
        }
        objects
    }

    /// Whether the objects have gaps where OLM v0 puts the certificates that it signs.
    pub fn leaves_keys_empty(&self) -> bool {
        self.is_v0() && !self.certificate_owners().is_empty()
    }

    /// The Deployments that certificates are asked for, in that order. Unlike `servers`, it has
    /// those that an API service names and the CSV lacks.
    fn certificate_owners(&self) -> IndexSet<&'a str> {
        let mut names = IndexSet::new();
        for webhook in self.csv.webhooks() {
            names.insert(webhook.deployment().or_empty());
        }
        for entry in self.csv.registered_api_services().into_values() {
            names.insert(entry.deployment().or_empty());
        }
        names
    }

    fn is_v0(&self) -> bool {
        self.options.olm == OlmVersion::V0
    }

    fn watches_all_namespaces(&self) -> bool {
        self.options.targets.is_empty()
    }

    fn namespace(&self) -> &str {
        &self.options.namespace
    }

    fn service_name(&self, deployment: &str) -> String {
        match self.options.olm {
            OlmVersion::V0 => olm::service_name(deployment),
            OlmVersion::V1 => olm::v1_service_name(deployment),
        }
    }

    fn secret_name(&self, deployment: &str) -> String {
        match self.options.olm {
            OlmVersion::V0 => olm::secret_name(deployment),
            OlmVersion::V1 => olm::v1_secret_name(deployment),
        }
    }

    /// A new object in the install namespace.
    fn new_object(&self, api_version: &str, kind: &str, name: &str) -> Node {
        new_object(api_version, kind, name, Some(self.namespace()))
    }
}

fn new_object(api_version: &str, kind: &str, name: &str, namespace: Option<&str>) -> Node {
    map! {
        "apiVersion": api_version,
        "kind": kind,
        "metadata": map! { "name": name, "namespace": namespace },
    }
}
