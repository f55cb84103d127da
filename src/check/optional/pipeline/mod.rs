//! What OperatorHub's pipeline asks of a bundle, as far as that needs no repository.

mod manifests;
mod names;

pub use names::Check;

use crate::finding::Finding;
use crate::model::olm::bundle::Bundle;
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

type PipelineRule = fn(&Bundle, &mut Vec<Finding>);

const RULES: &[(Check, PipelineRule)] = &[(
    Check::NetworkPolicyPresence,
    manifests::check_network_policies,
)];

/// The pipeline also demands operator-sdk's default rules, which the caller runs.
pub fn check(bundle: &Bundle, context: &Context, _: &mut Sources) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (check, rule) in RULES.iter().filter(|(check, _)| context.runs(*check)) {
        let mut own = Vec::new();
        rule(bundle, &mut own);
        findings.extend(own.into_iter().map(|finding| check.sign(finding)));
    }
    findings
}
