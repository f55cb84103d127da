//! Finds manifests and file names that OLM accepts but OperatorHub's pipeline rejects.

use crate::finding::{Code, Finding};
use crate::model::kube::Kind;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::MANIFESTS;

pub fn check_network_policies(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for policy in bundle.of(Kind::NetworkPolicy) {
        let cause = format!(
            "OperatorHub takes no bundle with a NetworkPolicy, such as `{}`",
            policy.name()
        );
        let fix = "leave it out of the bundle, and have the operator create it";
        findings.push(Code::PipelineRefuses.at(policy.name_pos(), cause).help(fix));
    }
}

pub fn check_csv_file_name(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let is_found = |path: &String| {
        let stem = path.strip_suffix(".yaml").or(path.strip_suffix(".yml"));
        path.starts_with(MANIFESTS) && stem.is_some_and(|it| it.ends_with(".clusterserviceversion"))
    };
    if !bundle.files.keys().any(is_found) {
        let cause = "OperatorHub's pipeline does not find the CSV in a file of this name";
        let fix = format!(
            "rename it to `{}.clusterserviceversion.yaml`",
            bundle.metadata.package()
        );
        findings.push(Code::PipelineRefuses.at(bundle.csv(), cause).help(fix));
    }
}
