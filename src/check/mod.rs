//! The rules for a bundle, and which of them each command runs.
//!
//! To add a rule, write a function in the folder that fits, list it in that folder's `RULES`, and
//! break it in the file of the same name in `tests/cli/rules/`:
//!
//! - `kube`: the API server refuses it.
//! - `olm`: OLM refuses or misreads it.
//! - `runtime`: it installs, and then cannot work or does harm.
//! - `optional`: it is checked only on request.

pub mod catalog;
mod kube;
mod olm;
pub mod operatorhub;
pub mod optional;
pub mod run;
pub mod runtime;
pub mod substitutes;

use std::collections::HashSet;
use std::hash::Hash;

#[cfg(any(test, fuzzing))]
pub use kube::{cel::check_crd as check_cel, conform::Conformer, conform::formats::Format};
pub use optional::OPTIONAL;
use optional::olm_v1;

use crate::finding::Finding;
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::server::Server;
use crate::parallel;

type Rule = fn(&Bundle, &mut Vec<Finding>);

/// What `render` needs to hold: after these, either OLM creates nothing at all.
const BEFORE_RENDERING: &[Rule] = &[
    olm::objects::check_kinds,
    olm::objects::check_duplicates,
    olm::crds::check_owned_are_shipped,
    runtime::deployments::check_operator_exists,
    kube::deployments::check_names,
    olm::objects::check_duplicate_deployments,
    olm::webhooks::check_deployments_exist,
    olm::webhooks::check_duplicates,
    olm::webhooks::check_wide_rules,
    olm::conversion::check_install_mode,
    olm::conversion::check_converted_crds,
    olm::services::check_port_conflicts,
    runtime::services::check_named_ports,
];

const BEFORE_RENDERING_V0: &[Rule] = &[
    olm::objects::check_kinds_of_v0,
    olm::webhooks::check_duplicates_across_types,
    olm::webhooks::check_rules_on_olm,
];

const BEFORE_RENDERING_V1: &[Rule] = &[
    olm_v1::check_webhook_rules,
    olm_v1::check_converted_once,
    olm_v1::check_api_services,
];

/// Beside `runtime`, what neither operator-sdk nor opm sees, so that only an install shows it.
const SEEN_AT_INSTALL: &[Rule] = &[
    olm::objects::check_kinds_of_v0,
    olm::objects::check_namesakes,
    olm::webhooks::check_deployments_exist,
    olm::webhooks::check_duplicates,
    olm::webhooks::check_duplicates_across_types,
    olm::webhooks::check_wide_rules,
    olm::webhooks::check_rules_on_olm,
    olm::conversion::check_install_mode,
    olm::conversion::check_converted_crds,
    olm::services::check_port_conflicts,
    kube::deployments::check_specs,
    kube::deployments::check_selectors,
    kube::deployments::check_containers,
    kube::deployments::check_mounts,
];

/// The findings of `default` that only an install would bring to light.
pub fn seen_at_install(bundle: &Bundle) -> Vec<Finding> {
    apply(&[SEEN_AT_INSTALL, runtime::RULES], bundle)
}

/// operator-sdk's default checks, and what OLM v0 and the API server would refuse.
pub fn default(bundle: &Bundle) -> Vec<Finding> {
    apply(&[kube::RULES, olm::RULES, runtime::RULES], bundle)
}

/// What `generate` runs: it cannot know which OLM the bundle is for.
pub fn for_any_olm(bundle: &Bundle) -> Vec<Finding> {
    apply(
        &[kube::RULES, olm::RULES, runtime::RULES, olm_v1::RULES],
        bundle,
    )
}

pub fn before_rendering(bundle: &Bundle, olm: OlmVersion) -> Vec<Finding> {
    let own = match olm {
        OlmVersion::V0 => BEFORE_RENDERING_V0,
        OlmVersion::V1 => BEFORE_RENDERING_V1,
    };
    apply(&[BEFORE_RENDERING, own], bundle)
}

fn apply(lists: &[&[Rule]], bundle: &Bundle) -> Vec<Finding> {
    let rules = lists.concat();
    let size: usize = bundle.manifests.iter().map(|object| object.size).sum();
    let share = size / rules.len();

    let findings_of = |rule: &Rule| {
        let mut findings = Vec::new();
        rule(bundle, &mut findings);
        findings
    };
    let by_rule = parallel::map(&rules, |_| share, findings_of);
    by_rule.into_iter().flatten().collect()
}

/// The items whose key an earlier item has.
pub fn repeats<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> impl Iterator<Item = T> {
    let mut seen = HashSet::new();
    items
        .into_iter()
        .filter(move |item| !seen.insert(key(item)))
}

/// The servers that have at least one webhook.
fn webhook_servers(csv: Csv<'_>) -> Vec<Server<'_>> {
    let mut servers = csv.servers();
    servers.retain(|server| !server.webhooks.is_empty());
    servers
}
