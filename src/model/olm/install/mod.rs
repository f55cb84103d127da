//! Simulates an install: generates the objects that OLM creates from a bundle.

mod certificates;
mod deployments;
mod manifests;
mod rbac;
mod services;
mod webhooks;

use indexmap::{IndexMap, IndexSet};

pub use rbac::RoleName;

use super::OlmVersion;
use super::bundle::Bundle;
use super::csv::Csv;
use super::server::Server;
use crate::model::live::resource::Resource;
use crate::model::olm;
use crate::text::yaml::Node;

type Generator = fn(&Install, &mut Vec<Node>);

/// The functions that generate the objects, in an order in which `kubectl apply` can create them.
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

/// The choices that a cluster admin makes when installing a bundle.
#[derive(Debug)]
pub struct Options {
    pub olm: OlmVersion,
    pub namespace: String,
    /// The namespaces that the operator watches. Empty means all namespaces.
    pub targets: Vec<String>,
    /// The certificate provider that OLM v1 uses. OLM v0 signs its own certificates.
    pub certs: Certs,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Certs {
    CertManager,
    /// OpenShift's service CA
    ServiceCa,
}

/// A simulated install of one bundle with one set of `Options`.
pub struct Install<'a> {
    bundle: &'a Bundle,
    csv: Csv<'a>,
    options: &'a Options,
    /// The Deployments that serve webhooks or API services, by name.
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

    /// Whether the output has empty placeholders for certificates that OLM v0 would sign.
    pub fn leaves_keys_empty(&self) -> bool {
        self.is_v0() && !self.certificate_owners().is_empty()
    }

    /// The names of the Deployments that need a certificate, in the CSV's order. Unlike `servers`,
    /// this includes a Deployment that an API service names but the CSV does not define.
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

    /// Creates an object that has only a name, in the namespace that the operator is installed in.
    fn new_object(&self, api_version: &str, kind: &str, name: &str) -> Node {
        new_object(api_version, kind, name, Some(self.namespace()))
    }
}

fn new_object(api_version: &str, kind: &str, name: &str, namespace: Option<&str>) -> Node {
    Resource::new(api_version, kind).object(name, namespace)
}
