//! operator-sdk's optional validators, as the pipeline runs them.

use super::Context;
use crate::check::optional::{Validator, Values};
use crate::finding::Finding;
use crate::model::known_versions::NEWEST_OPERATORHUB_OPENSHIFT;
use crate::model::kube::version::KubeVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::openshift::OpenShiftRange;
use crate::text::source::Sources;

pub fn run(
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

    let findings = validators.iter().map(|it| it.run(bundle, &values, sources));
    findings.flatten().collect()
}

/// That of the newest live OpenShift in the bundle's range. Without one the pipeline runs nothing.
fn newest_kubernetes(bundle: &Bundle, context: &Context) -> Option<KubeVersion> {
    let range = bundle
        .metadata
        .openshift_range()
        .unwrap_or(OpenShiftRange::All);
    let newest = match (&context.live, range) {
        (Some(live), _) => live
            .iter()
            .copied()
            .filter(|it| range.contains(*it))
            .max()?,
        (None, OpenShiftRange::Only(last) | OpenShiftRange::Between(_, last)) => last,
        (None, OpenShiftRange::All | OpenShiftRange::From(_)) => NEWEST_OPERATORHUB_OPENSHIFT,
    };
    Some(newest.min(NEWEST_OPERATORHUB_OPENSHIFT).kubernetes())
}
