//! Traces a bundle's webhook or API service from the Service that OLM v0 creates to a container.

use serde::Serialize;

use super::trace::reach_port;
use super::tree::hop_lines;
use super::{Break, Chain};
use crate::model::olm;
use crate::model::olm::csv::Csv;
use crate::model::view::PortRef;

#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
pub struct InstalledChain {
    /// One line for each hop from the Service to the container port, up to the first broken hop.
    steps: Vec<String>,
    broken: Option<String>,
    /// The name of the Secret in which OLM stores the serving certificate.
    secret: String,
}

impl InstalledChain {
    pub fn new(csv: Csv, deployment: &str, port: i64, target: PortRef) -> InstalledChain {
        let chain = chain_to(csv, deployment, port, target);
        let mut steps = hop_lines(&chain);
        if chain.broken.is_none() {
            steps.push(chain.port_text());
        }
        InstalledChain {
            steps,
            broken: chain.broken.map(|it| it.cause),
            secret: olm::secret_name(deployment),
        }
    }
}

fn chain_to(csv: Csv, deployment: &str, port: i64, target: PortRef) -> Chain {
    let mut chain = Chain::default();
    let Some(entry) = csv.deployments().iter().find(|it| it.name() == deployment) else {
        chain.broken = Some(Break {
            at: "deployment",
            cause: format!("the CSV has no Deployment `{deployment}`"),
        });
        return chain;
    };

    chain.service = Some(olm::service_name(deployment));
    chain.service_port = port;
    for (key, value) in entry.spec().selector().pairs().iter() {
        chain.selector.insert(key.to_owned(), value.to_string());
    }
    chain.deployment = Some(deployment.to_owned());
    reach_port(&mut chain, entry.pod(), target);
    chain
}
