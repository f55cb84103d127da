//! What OperatorHub.io's playbooks ask of a bundle, beyond operator-sdk's validators.

use crate::check::operatorhub::listing::needs;
use crate::check::optional::first_api_removed_in_1_22;
use crate::finding::{Code, Finding};
use crate::model::known_versions::OLDEST_OPERATORHUB_IO_KUBERNETES;
use crate::model::kube::version::KubeVersion;
use crate::model::olm::bundle::Bundle;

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
    let annotation = bundle.csv().max_kube_version();
    let Some(written) = annotation.non_empty() else {
        return;
    };
    let oldest = OLDEST_OPERATORHUB_IO_KUBERNETES;
    if KubeVersion::parse(written).is_none_or(|limit| limit < oldest) {
        let cause = format!(
            "OperatorHub.io has no cluster of Kubernetes `{written}` to test the release on"
        );
        let fix = format!("write `\"{oldest}\"` or a later version, or remove the annotation");
        findings.push(Code::PipelineRefuses.at(annotation, cause).help(fix));
    }
}

/// This check would pass with a `max_kube_version` below 1.22, but the one above refuses that.
pub fn check_removed_apis(bundle: &Bundle, findings: &mut Vec<Finding>) {
    if let Some(removed) = first_api_removed_in_1_22(bundle) {
        let cause = format!(
            "OperatorHub.io no longer takes {}, which Kubernetes 1.22 removed",
            removed.user
        );
        let fix = "move it to the API's current version";
        findings.push(Code::PipelineRefuses.at(removed.pos, cause).help(fix));
    }
}

pub fn check_has_deployment(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    if csv.deployments().is_empty() {
        let cause = "OperatorHub.io takes no CSV without a Deployment";
        let fix = "add the operator's Deployment to the manifests";
        findings.push(Code::PipelineRefuses.at(csv, cause).help(fix));
    }
}
