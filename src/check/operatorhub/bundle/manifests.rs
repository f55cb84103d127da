//! Finds manifests, file names and missing files that OLM accepts, but that trouble a hub.

use std::path::Path;

use crate::finding::{Code, Finding};
use crate::model::kube::Kind;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{MANIFESTS, SCORECARD, csv_file_name};

pub fn check_network_policies(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for policy in bundle.of(Kind::NetworkPolicy) {
        let cause = format!(
            "Red Hat's hubs take no bundle with a NetworkPolicy, such as `{}`",
            policy.name()
        );
        let fix = "leave it out of the bundle, and have the operator create it";
        findings.push(Code::PipelineRefuses.at(policy.name_pos(), cause).help(fix));
    }
}

pub fn check_csv_file_name(bundle: &Bundle, findings: &mut Vec<Finding>) {
    if !has_csv_file(bundle, "yaml") && !has_csv_file(bundle, "yml") {
        findings.push(csv_not_found(bundle));
    }
}

/// OperatorHub.io does not look for the `.yml` that the other hubs accept.
pub fn check_csv_file_is_yaml(bundle: &Bundle, findings: &mut Vec<Finding>) {
    if !has_csv_file(bundle, "yaml") && has_csv_file(bundle, "yml") {
        findings.push(csv_not_found(bundle));
    }
}

fn has_csv_file(bundle: &Bundle, extension: &str) -> bool {
    let ending = format!(".clusterserviceversion.{extension}");
    let mut paths = bundle.files.keys();
    paths.any(|path| path.starts_with(MANIFESTS) && path.ends_with(&ending))
}

fn csv_not_found(bundle: &Bundle) -> Finding {
    let cause = "the hub's pipeline does not find the CSV in a file of this name";
    let fix = format!(
        "rename it to `{}`",
        csv_file_name(bundle.metadata.package())
    );
    Code::PipelineRefuses.at(bundle.csv(), cause).help(fix)
}

pub fn check_scorecard_folder(bundle: &Bundle) -> Option<Finding> {
    let annotation = bundle.metadata.test_folder();
    let folder = annotation
        .non_empty()?
        .trim_start_matches("./")
        .trim_matches('/');
    let mut paths = bundle.files.keys();
    if paths.any(|path| Path::new(path).starts_with(folder)) {
        return None;
    }
    let cause = format!(
        "the bundle names `{annotation}` as its scorecard's folder, and publishes no file there"
    );
    let fix = if Path::new(SCORECARD).starts_with(folder) {
        format!(
            "add `{SCORECARD}` to the bundle, or remove the `operators.operatorframework.io.test` \
             annotations, as `generate bundle` does"
        )
    } else {
        "name `tests/scorecard/`, the only folder of tests that is published, and move the tests there".to_owned()
    };
    Some(Code::ScorecardMissing.at(annotation, cause).help(fix))
}
