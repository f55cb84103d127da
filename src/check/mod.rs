//! The rules for a bundle, and which of them each command runs.
//!
//! To add a rule, write a function in the folder that fits, list it in `RULES` at the top of its
//! file, and add a test that triggers it to `tests/cli/rules/`. An unlisted rule warns as unused.
//!
//! - `kube`: what the Kubernetes API server rejects.
//! - `olm`: what OLM rejects or misreads.
//! - `runtime`: what installs, but then fails at run time or causes harm.
//! - `optional`: what is checked only if the user selects it.

pub mod catalog;
mod kube;
mod olm;
pub mod operatorhub;
pub mod optional;
mod rule;
pub mod run;
pub mod runtime;
pub mod substitutes;

use std::collections::HashSet;
use std::hash::Hash;

#[cfg(any(test, fuzzing))]
pub use kube::cel::check_crd as check_cel;
pub use kube::conform::{Faults, Path, SchemaValidator, formats::Format, schema_of_key};
pub use optional::OPTIONAL;
use optional::olm_v1;
use rule::{CheckFn, Rule};

use crate::finding::Finding;
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::server::Server;
use crate::parallel;

/// The rules that `bundle validate` always runs: operator-sdk's, OLM v0's and the API server's.
fn default_rules() -> impl Iterator<Item = &'static Rule> {
    let files = [kube::RULES, olm::RULES, runtime::RULES].concat();
    files.into_iter().flatten()
}

/// Runs the rules that `bundle validate` applies when no optional validator is selected.
pub fn default(bundle: &Bundle) -> Vec<Finding> {
    apply(default_rules(), bundle)
}

/// Runs the default rules for faults that operator-sdk and opm miss and only an install reveals.
pub fn seen_at_install(bundle: &Bundle) -> Vec<Finding> {
    let rules = default_rules().filter(|rule| rule.is_seen_only_at_install);
    apply(rules, bundle)
}

/// Runs the default rules and OLM v1's, for `generate`, which cannot know the user's OLM version.
/// It adds notes for the missing descriptions that `--fix` can fill in.
pub fn for_any_olm(bundle: &Bundle) -> Vec<Finding> {
    let mut findings = apply(default_rules().chain(olm_v1::RULES), bundle);
    let undescribed = optional::undescribed_crds(bundle).into_iter();
    let fixable = undescribed.filter(|finding| finding.fix.is_safe());
    findings.extend(fixable.map(|finding| finding.harmless_if(true)));
    findings
}

/// Runs only the rules for faults that stop the given OLM version before it creates anything.
pub fn before_rendering(bundle: &Bundle, olm: OlmVersion) -> Vec<Finding> {
    let rules = default_rules().chain(olm_v1::RULES);
    let rules = rules.filter(|rule| rule.stops_render.contains(&olm));
    apply(rules, bundle)
}

fn apply(rules: impl Iterator<Item = &'static Rule>, bundle: &Bundle) -> Vec<Finding> {
    let checks: Vec<_> = rules.map(|rule| rule.check).collect();
    let size: usize = bundle.manifests.iter().map(|object| object.size).sum();
    let share = size / checks.len();
    let by_rule = parallel::map(&checks, |_| share, |check| findings_of(*check, bundle));
    by_rule.into_iter().flatten().collect()
}

fn findings_of(check: CheckFn, bundle: &Bundle) -> Vec<Finding> {
    let mut findings = Vec::new();
    check(bundle, &mut findings);
    findings
}

/// Returns the duplicates: each item whose key was already seen on an earlier item.
pub fn repeats<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = T> {
    let mut seen = HashSet::new();
    items
        .into_iter()
        .filter(move |item| !seen.insert(key(item)))
}

/// Returns the CSV's Deployments that serve at least one webhook.
fn webhook_servers(csv: Csv<'_>) -> Vec<Server<'_>> {
    let mut servers = csv.servers();
    servers.retain(|server| !server.webhooks.is_empty());
    servers
}
