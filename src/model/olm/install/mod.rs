//! The objects that OLM creates from a bundle. Each generator is a small function, and all are listed here.

mod certificates;
mod deployments;
mod manifests;
mod rbac;
mod webhooks;

pub use webhooks::servers;

use crate::model::olm::bundle::Bundle;
use crate::model::olm::{self, Generation};
use crate::text::yaml::{Node, map};

type Generator = fn(&Install, &mut Vec<Node>);

/// In an order that `kubectl apply` can follow.
const GENERATORS: &[Generator] = &[
    rbac::accounts,
    rbac::roles,
    rbac::cluster_roles,
    rbac::for_servers,
    manifests::crds,
    manifests::others,
    certificates::objects,
    webhooks::services,
    deployments::deployments,
    webhooks::configurations,
    webhooks::api_services,
];

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Certs {
    CertManager,
    /// OpenShift's
    ServiceCa,
}

#[derive(Debug)]
pub struct Options {
    pub olm: Generation,
    pub namespace: String,
    /// Empty for all namespaces.
    pub targets: Vec<String>,
    /// Where OLM v1 gets certificates. OLM v0 signs its own.
    pub certs: Certs,
}

struct Install<'a> {
    bundle: &'a Bundle,
    options: &'a Options,
    /// The Deployments that get a Service and a certificate, each with its ports and their targets.
    servers: indexmap::IndexMap<&'a str, webhooks::Ports>,
}

pub fn objects(bundle: &Bundle, options: &Options) -> Vec<Node> {
    let (install, mut objects) = (
        Install {
            bundle,
            options,
            servers: webhooks::servers(&bundle.csv),
        },
        Vec::new(),
    );
    GENERATORS
        .iter()
        .for_each(|generator| generator(&install, &mut objects));
    objects
}

impl Install<'_> {
    fn is_v0(&self) -> bool {
        self.options.olm == Generation::V0
    }

    fn namespace(&self) -> &str {
        &self.options.namespace
    }

    fn service_name(&self, deployment: &str) -> String {
        if self.is_v0() {
            olm::service_name(deployment)
        } else {
            olm::v1_service_name(deployment)
        }
    }

    fn secret_name(&self, deployment: &str) -> String {
        if self.is_v0() {
            olm::secret_name(deployment)
        } else {
            olm::v1_secret_name(deployment)
        }
    }

    /// A new object in the install namespace.
    fn object(&self, api_version: &str, kind: &str, name: &str) -> Node {
        object(api_version, kind, name, Some(self.namespace()))
    }
}

fn object(api_version: &str, kind: &str, name: &str, namespace: Option<&str>) -> Node {
    map! { "apiVersion": api_version, "kind": kind, "metadata": map! { "name": name, "namespace": namespace } }
}
