//! Runs operator-sdk's optional validators in the way that each hub runs them.

use crate::check::operatorhub::Context;
use crate::check::operatorhub::listing::categories_of_operatorhub_io;
use crate::check::optional::{OPERATOR_HUB, OPTIONAL, SUITE, Validator, Values};
use crate::finding::Finding;
use crate::model::known_versions::{NEWEST_OPERATORHUB_OPENSHIFT, NEWEST_PREFLIGHT_OPENSHIFT};
use crate::model::kube::version::KubeVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::openshift::OpenShiftRange;
use crate::text::source::Sources;

pub fn check_operatorhub(
    bundle: &Bundle,
    context: &Context,
    sources: &mut Sources,
) -> Vec<Finding> {
    run_for_live_openshift(&[&OPERATOR_HUB], bundle, context, sources)
}

pub fn check_suite(bundle: &Bundle, context: &Context, sources: &mut Sources) -> Vec<Finding> {
    run_for_live_openshift(&suite(), bundle, context, sources)
}

/// OperatorHub.io names no version of Kubernetes, and has categories of its own.
pub fn check_suite_for_kubernetes(
    bundle: &Bundle,
    context: &Context,
    sources: &mut Sources,
) -> Vec<Finding> {
    let categories = context.categories.clone();
    let values = Values {
        categories: Some(categories.unwrap_or_else(categories_of_operatorhub_io)),
        ..Values::default()
    };
    run(&suite(), bundle, &values, sources)
}

/// preflight asks whether the bundle works on the last OpenShift in its range.
pub fn check_as_preflight(bundle: &Bundle, _: &Context, sources: &mut Sources) -> Vec<Finding> {
    let range = bundle.metadata.openshift_range();
    let range = range.filter(|it| *it != OpenShiftRange::All);
    let last = range.map(|it| it.last().unwrap_or(NEWEST_PREFLIGHT_OPENSHIFT));
    let values = Values {
        kube: last.map(|it| it.kubernetes()),
        ..Values::default()
    };
    OPERATOR_HUB.run(bundle, &values, sources)
}

fn suite() -> Vec<&'static Validator> {
    OPTIONAL.iter().filter(|it| it.suite == SUITE).collect()
}

fn run_for_live_openshift(
    validators: &[&Validator],
    bundle: &Bundle,
    context: &Context,
    sources: &mut Sources,
) -> Vec<Finding> {
    let Some(kubernetes) = newest_kubernetes(bundle, context) else {
        return Vec::new();
    };
    let values = Values {
        kube: Some(kubernetes),
        ..Values::default()
    };
    run(validators, bundle, &values, sources)
}

fn run(
    validators: &[&Validator],
    bundle: &Bundle,
    values: &Values,
    sources: &mut Sources,
) -> Vec<Finding> {
    let findings = validators.iter().map(|it| it.run(bundle, values, sources));
    findings.flatten().collect()
}

/// Returns the Kubernetes version of the newest OpenShift in the bundle's range that still gets a
/// catalog. If there is none, OperatorHub's pipeline skips the validators.
fn newest_kubernetes(bundle: &Bundle, context: &Context) -> Option<KubeVersion> {
    let range = bundle
        .metadata
        .openshift_range()
        .unwrap_or(OpenShiftRange::All);
    let newest = match &context.live {
        Some(live) => live
            .iter()
            .copied()
            .filter(|it| range.contains(*it))
            .max()?,
        None => range.last().unwrap_or(NEWEST_OPERATORHUB_OPENSHIFT),
    };
    Some(newest.min(NEWEST_OPERATORHUB_OPENSHIFT).kubernetes())
}
