//! Changes the input before it is resolved: the settings, Helm's hooks and `--adopt-certs`.

mod adopt;
mod hooks;
mod repoint;
mod settings;

use std::collections::HashSet;

use super::resolve::certificates::Certificates;
use super::resolve::webhooks::routes;
use crate::finding::Finding;
use crate::model::kube::{Collection, Object};
use crate::project::config::Config;
use crate::text::source::{Pos, Sources};
use adopt::Plan;

pub use settings::remove_excluded_files;

pub struct Adjusted {
    pub objects: Collection,
    /// The Certificates and issuers that had a job before OLM took it over.
    pub superseded: HashSet<Pos>,
}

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
    }
}

fn adopt_certificates(
    objects: Collection,
    config: &Config,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Adjusted {
    // What is wrong with a route is reported when the result is resolved.
    let ports = config.webhook_ports.unwrap_or_default();
    let routes = routes(&objects, ports, &mut Vec::new());
    let superseded = Certificates::new(&objects, &routes).accounted_for();
    let plan = Plan::new(&objects, &routes, &config.serving_volumes, sources);
    let mut objects = objects.into_objects();
    match plan {
        Ok(plan) => plan.apply(&mut objects, findings),
        Err(doubts) => findings.extend(doubts),
    }
    Adjusted {
        objects: Collection::new(objects),
        superseded,
    }
}
