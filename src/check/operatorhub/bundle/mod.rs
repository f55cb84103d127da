//! The checks of the hubs' pipelines that need only the bundle, and no checkout.

mod certification;
mod container_image;
mod fields;
mod files;
mod loading;
mod manifests;
mod pinning;
mod playbooks;
mod sdk;
mod spelling;
mod versions;
pub mod yamllint;

pub use versions::highest_min_kube_version;

use indexmap::{IndexMap, IndexSet};

use super::{Check, Context};
use crate::check::findings_of;
use crate::check::rule::CheckFn;
use crate::finding::{Class, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{ANNOTATIONS, MANIFESTS};
use crate::text::source::Sources;
use files::TextRule;

/// A rule, by what it needs besides the parsed bundle.
enum Rule {
    Plain(CheckFn),
    /// A rule for the text of each YAML file whose path in the bundle starts with this prefix.
    Text(&'static str, TextRule),
    Full(fn(&Bundle, &Context, &mut Sources) -> Vec<Finding>),
}

/// The rules of each check. `Context::runs` says which checks a hub has.
#[rustfmt::skip]
const RULES: &[(Check, Rule)] = &[
    (Check::Yamllint, Rule::Text("", yamllint::check)),
    (Check::RequiredFields, Rule::Plain(fields::check_required)),
    (Check::RequiredFields, Rule::Full(spelling::check_required_keys)),
    (Check::ApiVersionConstraints, Rule::Full(versions::check_constraints)),
    (Check::NetworkPolicyPresence, Rule::Plain(manifests::check_network_policies)),
    // Load errors surface in the NetworkPolicy check, the only one that parses every manifest.
    (Check::NetworkPolicyPresence, Rule::Text(MANIFESTS, loading::check)),
    (Check::SdkOperatorHub, Rule::Full(sdk::check_operatorhub)),
    (Check::SdkOperatorFramework, Rule::Full(sdk::check_suite)),
    (Check::SupportedVersions, Rule::Full(certification::check_openshift_range)),
    (Check::DigestPinning, Rule::Plain(pinning::check)),
    (Check::PreflightValidate, Rule::Full(sdk::check_as_preflight)),
    (Check::RequiredAnnotations, Rule::Plain(certification::check_claims)),
    (Check::MarketplaceAnnotation, Rule::Plain(certification::check_marketplace_links)),
    (Check::DetectFormat, Rule::Plain(manifests::check_csv_file_is_yaml)),
    (Check::PullRequest, Rule::Plain(playbooks::check_version_is_a_tag)),
    (Check::PullRequest, Rule::Plain(playbooks::check_max_kube_version)),
    (Check::ParseBundle, Rule::Plain(playbooks::check_has_deployment)),
    (Check::ValidationFilter, Rule::Plain(playbooks::check_removed_apis)),
    (Check::ValidateBundle, Rule::Full(sdk::check_suite_for_kubernetes)),
    (Check::ValidateBundle, Rule::Plain(playbooks::check_has_categories)),
    (Check::ImageAvailability, Rule::Plain(container_image::check_is_repeated)),
];

impl Rule {
    fn run(&self, bundle: &Bundle, context: &Context, sources: &mut Sources) -> Vec<Finding> {
        match self {
            Rule::Plain(rule) => findings_of(*rule, bundle),
            Rule::Text(prefix, rule) => files::check_each(bundle, prefix, *rule, sources),
            Rule::Full(rule) => rule(bundle, context, sources),
        }
    }
}

/// Runs a hub's checks of the bundle, except operator-sdk's default rules, which the caller runs.
pub fn check(bundle: &Bundle, context: &Context, sources: &mut Sources) -> Vec<Finding> {
    // Several checks can give the same finding, so list it once and remember which ones gave it.
    let mut finders: IndexMap<Finding, IndexSet<Check>> = IndexMap::new();
    for (check, rule) in RULES.iter().filter(|(check, _)| context.runs(*check)) {
        for finding in rule.run(bundle, context, sources) {
            finders.entry(finding).or_default().insert(*check);
        }
    }

    // These two cannot be waived, because nearly every check loads the CSV and `annotations.yaml`.
    let mut all = findings_of(manifests::check_csv_file_name, bundle);
    all.extend(files::check_each(
        bundle,
        ANNOTATIONS,
        loading::check,
        sources,
    ));
    for (finding, checks) in finders {
        all.push(with_check_names(finding, &checks, context));
    }

    // No pipeline need fail on these, but each misleads the users of any hub.
    all.extend(container_image::check_is_run(bundle, context));
    all.extend(manifests::check_scorecard_folder(bundle));
    all
}

/// Adds the checks' names to an error, so that the user can ask for a waiver. Warnings get none.
fn with_check_names(mut finding: Finding, checks: &IndexSet<Check>, context: &Context) -> Finding {
    if matches!(finding.code.class(), Class::Error | Class::Refusal) {
        for check in checks {
            finding = context.add_name_of(*check, finding);
        }
    }
    finding
}
