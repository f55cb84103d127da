//! The checks of OperatorHub's pipeline that need only the bundle, and no repository checkout.

mod fields;
mod files;
mod loading;
mod manifests;
mod sdk;
mod spelling;
mod versions;
pub mod yamllint;

pub use versions::highest_min_kube_version;

use indexmap::{IndexMap, IndexSet};

use super::{Check, Context};
use crate::check::findings_of;
use crate::check::optional::{OPERATOR_HUB, OPTIONAL, SUITE};
use crate::finding::{Class, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{ANNOTATIONS, MANIFESTS};
use crate::text::source::Sources;

pub fn check_without_repository(bundle: &Bundle, sources: &mut Sources) -> Vec<Finding> {
    check(bundle, &Context::default(), sources)
}

/// Runs OperatorHub's bundle checks, except operator-sdk's default rules, which the caller runs.
pub fn check(bundle: &Bundle, context: &Context, sources: &mut Sources) -> Vec<Finding> {
    let apply = |check| findings_of(check, bundle);
    let miscased = spelling::check_required_keys(bundle, sources);
    let mut constraints = Vec::new();
    if !spelling::hides_min_kube_version(bundle, sources) {
        constraints = apply(versions::check_constraints);
    }

    let of_hub = sdk::run(&[&OPERATOR_HUB], bundle, context, sources);
    let suite: Vec<_> = OPTIONAL.iter().filter(|it| it.suite == SUITE).collect();
    let of_suite = sdk::run(&suite, bundle, context, sources);

    let mut read = |prefix, rule| files::check_each(bundle, prefix, rule, sources);
    let results = [
        (Check::Yamllint, read("", yamllint::check)),
        (Check::RequiredFields, apply(fields::check_required)),
        (Check::RequiredFields, miscased),
        (Check::ApiVersionConstraints, constraints),
        (
            Check::NetworkPolicyPresence,
            apply(manifests::check_network_policies),
        ),
        // Load errors surface in the NetworkPolicy check, the only one that parses every manifest.
        (
            Check::NetworkPolicyPresence,
            read(MANIFESTS, loading::check),
        ),
        (Check::SdkOperatorHub, of_hub),
        (Check::SdkOperatorFramework, of_suite),
    ];

    // Several checks can give the same finding, so list it once and remember which ones gave it.
    let mut finders: IndexMap<Finding, IndexSet<Check>> = IndexMap::new();
    for (check, findings) in results
        .into_iter()
        .filter(|(check, _)| context.runs(*check))
    {
        for finding in findings {
            finders.entry(finding).or_default().insert(check);
        }
    }

    // These two cannot be waived, because nearly every check loads the CSV and `annotations.yaml`.
    let mut all = apply(manifests::check_csv_file_name);
    all.extend(read(ANNOTATIONS, loading::check));
    all.extend(
        finders
            .into_iter()
            .map(|(finding, checks)| with_check_names(finding, &checks)),
    );
    all
}

/// Adds the checks' names to an error, so that the user can ask for a waiver. Warnings get none.
fn with_check_names(mut finding: Finding, checks: &IndexSet<Check>) -> Finding {
    if matches!(finding.code.class(), Class::Error | Class::Refusal) {
        for check in checks {
            finding = check.add_name_to(finding);
        }
    }
    finding
}
