//! What OperatorHub's pipeline asks of a bundle, as far as that needs no repository.

mod fields;
mod files;
mod loading;
mod manifests;
mod names;
mod sdk;
mod spelling;
mod versions;
pub mod yamllint;

pub use names::Check;
pub use versions::highest_min_kube_version;

use indexmap::{IndexMap, IndexSet};

use crate::check::findings_of;
use crate::check::optional::{OPERATOR_HUB, OPTIONAL, SUITE};
use crate::finding::{Class, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{ANNOTATIONS, MANIFESTS};
use crate::model::olm::openshift::OpenShiftVersion;
use crate::text::source::Sources;

/// What a repository says about a package. The default stands for an unknown one.
#[derive(Debug, Default)]
pub struct Context {
    pub waived: Vec<Check>,
    /// The releases of OpenShift that still get catalogs, if they are known.
    pub live: Option<Vec<OpenShiftVersion>>,
    /// Whether the package uses catalog templates.
    pub uses_fbc: bool,
}

impl Context {
    /// Whether the pipeline holds this package to a check.
    pub fn runs(&self, check: Check) -> bool {
        let is_waived = check.can_be_waived() && self.waived.contains(&check);
        let is_skipped = self.uses_fbc && check.is_skipped_with_fbc();
        !is_waived && !is_skipped
    }
}

pub fn check_without_repository(bundle: &Bundle, sources: &mut Sources) -> Vec<Finding> {
    check(bundle, &Context::default(), sources)
}

/// The pipeline also demands operator-sdk's default rules, which the caller runs.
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
        // It is the only check that opens every manifest.
        (
            Check::NetworkPolicyPresence,
            read(MANIFESTS, loading::check),
        ),
        (Check::SdkOperatorHub, of_hub),
        (Check::SdkOperatorFramework, of_suite),
    ];

    // The checks overlap.
    let mut finders: IndexMap<Finding, IndexSet<Check>> = IndexMap::new();
    for (check, findings) in results
        .into_iter()
        .filter(|(check, _)| context.runs(*check))
    {
        for finding in findings {
            finders.entry(finding).or_default().insert(check);
        }
    }

    // Nearly every check reads the CSV and the annotations, so no waiver helps.
    let mut all = apply(manifests::check_csv_file_name);
    all.extend(read(ANNOTATIONS, loading::check));
    all.extend(
        finders
            .into_iter()
            .map(|(finding, checks)| signed(finding, &checks)),
    );
    all
}

/// A warning needs no waiver, and so no name.
fn signed(mut finding: Finding, checks: &IndexSet<Check>) -> Finding {
    if matches!(finding.code.class(), Class::Error | Class::Refusal) {
        for check in checks {
            finding = check.sign(finding);
        }
    }
    finding
}
