//! What OperatorHub.io's playbooks ask of a bundle, beyond operator-sdk's validators.

use crate::check::operatorhub::listing::needs;
use crate::check::optional::first_api_removed_in_1_22;
use crate::finding::{Code, Finding};
use crate::model::kube::version::KubeVersion;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::MAX_KUBE_VERSION;

pub fn check_has_categories(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    if csv.categories().is_empty() {
        let place = csv.categories().pos().or(csv.object().name_pos());
        findings.push(needs(
            place,
            "the annotation `categories`, such as `Database`",
        ));
    }
}

pub fn check_version_is_a_tag(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let version = bundle.csv().version_text();
    if version.or_empty().contains('+') {
        let cause =
            format!("OperatorHub.io makes an image's tag of `{version}`, which cannot hold `+`");
        let fix = "release a version without build metadata";
        findings.push(Code::PipelineRefuses.at(version, cause).help(fix));
    }
}

pub fn check_max_kube_version(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let annotation = bundle.csv().annotation(MAX_KUBE_VERSION);
    let limit = annotation.non_empty().map(KubeVersion::parse);
    if limit == Some(None) {
        let cause = format!("`{annotation}` is not a version of Kubernetes");
        let fix = "write it like `\"1.21\"`, or remove the annotation";
        findings.push(Code::PipelineRefuses.at(annotation, cause).help(fix));
        return;
    }

    let Some(removed) = first_api_removed_in_1_22(bundle) else {
        return;
    };
    if limit.flatten().is_none_or(|it| it >= removed.since) {
        let cause = format!(
            "{} does not work on Kubernetes 1.22, and the CSV does not say so",
            removed.user
        );
        let fix = format!(
            "move to the API's current version, or annotate the CSV with `{MAX_KUBE_VERSION}: \"1.21\"`"
        );
        findings.push(Code::PipelineRefuses.at(removed.pos, cause).help(fix));
    }
}
