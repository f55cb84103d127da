//! Applies settings and `--adopt-certs` to the input, and removes Helm hooks, before resolving.

mod adopt;
mod hooks;
mod parameters;
mod repoint;
mod settings;

use std::collections::HashSet;

use super::resolve::certificates::Certificates;
use super::resolve::own_secrets::OwnSecret;
use super::resolve::webhooks::{Route, routes};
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

/// Applies the settings that edit the input, removes Helm hooks, and applies `--adopt-certs`.
pub fn adjust(
    mut objects: Vec<Object>,
    config: &Config,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Adjusted {
    settings::apply(&mut objects, config, findings);
    parameters::rewrite(&mut objects, config, findings);
    let objects = Collection::new(objects);
    let mut adjusted = Adjusted {
        objects: hooks::remove(objects, &config.extra_service_accounts, findings),
        superseded: HashSet::new(),
        replaced: Vec::new(),
    };

    // Find the superseded Certificates first, as the next steps remove the mounts that lead there.
    if config.adopts_certs() || !config.remove_volumes.is_empty() {
        let routes = routes_of(&adjusted.objects, config);
        adjusted.superseded = Certificates::new(&adjusted.objects, &routes).superseded();
    }
    if !config.remove_volumes.is_empty() {
        let mut objects = adjusted.objects.into_objects();
        parameters::remove_volumes(&mut objects, config, findings);
        adjusted.objects = Collection::new(objects);
    }
    if config.adopts_certs() {
        return adopt_certificates(adjusted, config, sources, findings);
    }
    adjusted
}

/// Resolves the webhooks' routes, and discards the findings, which a later step reports.
fn routes_of<'a>(objects: &'a Collection, config: &Config) -> Vec<Route<'a>> {
    let ports = config.webhook_ports.unwrap_or_default();
    routes(objects, ports, &mut Vec::new())
}

fn adopt_certificates(
    mut adjusted: Adjusted,
    config: &Config,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Adjusted {
    let objects = &adjusted.objects;
    let routes = routes_of(objects, config);
    match Plan::new(objects, &routes, config, sources) {
        Ok(plan) => {
            let mut objects = adjusted.objects.into_objects();
            plan.apply(&mut objects, findings);
            adjusted.objects = Collection::new(objects);
            adjusted.replaced = plan.replaced;
        }
        Err(errors) => findings.extend(errors),
    }
    adjusted
}
