//! Applies settings and `--adopt-certs` to the input, and removes Helm hooks, before resolving.

mod adopt;
mod hooks;
mod repoint;
mod settings;

use std::collections::HashSet;

use super::resolve::certificates::Certificates;
use super::resolve::own_secrets::OwnSecret;
use super::resolve::webhooks::routes;
use crate::finding::Finding;
use crate::model::kube::{Collection, Object};
use crate::project::config::Config;
use crate::text::source::{Pos, Sources};
use adopt::Plan;

pub use settings::remove_excluded_files;

pub struct Adjusted {
    pub objects: Collection,
    /// The positions of the cert-manager Certificates and issuers that OLM makes unnecessary.
    pub superseded: HashSet<Pos>,
    /// The Secrets that `--adopt-certs` replaced with OLM's certificate Secret.
    pub replaced: Vec<OwnSecret>,
}

/// Applies `exclude`, `env` and `scheduling`, removes Helm hooks, and applies `--adopt-certs`.
pub fn adjust(
    mut objects: Vec<Object>,
    config: &Config,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Adjusted {
    settings::apply(&mut objects, config, findings);
    let objects = Collection::new(objects);
    let objects = hooks::remove(objects, &config.extra_service_accounts, findings);
    if config.adopts_certs() {
        return adopt_certificates(objects, config, sources, findings);
    }
    Adjusted {
        objects,
        superseded: HashSet::new(),
        replaced: Vec::new(),
    }
}

fn adopt_certificates(
    objects: Collection,
    config: &Config,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Adjusted {
    // Discard findings about the webhook routes here, since a later step resolves the routes again.
    let ports = config.webhook_ports.unwrap_or_default();
    let routes = routes(&objects, ports, &mut Vec::new());
    let superseded = Certificates::new(&objects, &routes).superseded();
    let plan = Plan::new(&objects, &routes, config, sources);
    let mut objects = objects.into_objects();
    let mut replaced = Vec::new();
    match plan {
        Ok(plan) => {
            plan.apply(&mut objects, findings);
            replaced = plan.replaced;
        }
        Err(errors) => findings.extend(errors),
    }
    Adjusted {
        objects: Collection::new(objects),
        superseded,
        replaced,
    }
}
