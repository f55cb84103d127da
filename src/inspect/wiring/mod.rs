//! `explain webhooks`: shows how each webhook and API service is routed to a container port.

mod installed;
mod mermaid;
mod trace;
mod tree;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

pub use installed::InstalledChain;
pub use mermaid::mermaid;
pub use trace::trace;
pub use tree::tree;

#[derive(Debug, Serialize)]
pub struct TracedWebhook {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    path: Option<String>,
    /// The fields that the input manifests leave unset, with the default that is used for each.
    defaulted: BTreeMap<&'static str, String>,
    #[serde(flatten)]
    chain: Chain,
}

/// The route from a Service through a Deployment to a container port. Webhooks often share one.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct Chain {
    service: Option<String>,
    service_port: i64,
    /// The label selector by which the Service selects the Deployment's pods.
    selector: BTreeMap<String, String>,
    deployment: Option<String>,
    container: Option<String>,
    port: Option<i64>,
    port_name: Option<String>,
    certificate: Option<Certificate>,
    broken: Option<Break>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct Certificate {
    source: String,
    secret: String,
    volume: String,
    mount_path: String,
    /// A sentence that says what OLM does with this certificate's volume on install.
    under_olm: &'static str,
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
struct Break {
    at: &'static str,
    cause: String,
}

pub fn json(wires: &[TracedWebhook]) -> String {
    format!("{:#}\n", serde_json::json!({ "webhooks": wires }))
}

fn by_chain(wires: &[TracedWebhook]) -> IndexMap<&Chain, Vec<&TracedWebhook>> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for wire in wires {
        groups.entry(&wire.chain).or_default().push(wire);
    }
    groups
}

impl Chain {
    fn selector_pairs(&self) -> Vec<String> {
        let pairs = self.selector.iter();
        pairs.map(|(key, value)| format!("{key}={value}")).collect()
    }

    fn port_text(&self) -> String {
        let Some(port) = self.port else {
            return String::new();
        };
        let mut text = match &self.container {
            Some(container) => format!("container {container}, port {port}"),
            None => format!("no container declares port {port}"),
        };
        if let Some(name) = &self.port_name {
            text += &format!(" ({name})");
        }
        text
    }
}
