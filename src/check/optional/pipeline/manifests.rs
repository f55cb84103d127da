//! Manifests that OLM takes and the pipeline does not.

use crate::finding::{Code, Finding};
use crate::model::kube::Kind;
use crate::model::olm::bundle::Bundle;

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
