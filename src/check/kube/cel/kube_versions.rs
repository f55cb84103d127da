//! Reports CEL features that the Kubernetes versions which a bundle targets do not support.

use crate::finding::{Code, Finding};
use crate::model::kube::version::{KubeTarget, KubeVersion, TooOld};
use crate::model::olm::openshift::OpenShiftVersion;
use crate::text::source::Pos;

/// The first Kubernetes version that enforces CEL rules by default. Earlier versions ignore them.
const FIRST_WITH_RULES: KubeVersion = KubeVersion::new(1, 25);

/// A change that lowered Kubernetes' CEL cost estimates, numbered by the minor version it came in.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum EstimatorChange {
    /// The result of `map` or `filter` is estimated to be no longer than its input.
    LoopSizes = 30,
    /// `==` on quantities, IP addresses and URLs gets a small cost instead of an unbounded one.
    Equality = 32,
    /// An optional of a fixed-size type, such as a number, gets a fixed size.
    OptionalSizes = 33,
    /// `maxLength` limits the estimated size of an int-or-string field.
    IntOrStringLength = 34,
}

impl EstimatorChange {
    pub const NEWEST_FIRST: [EstimatorChange; 4] = [
        EstimatorChange::IntOrStringLength,
        EstimatorChange::OptionalSizes,
        EstimatorChange::Equality,
        EstimatorChange::LoopSizes,
    ];

    pub fn since(self) -> KubeVersion {
        KubeVersion::new(1, self as u32)
    }
}

/// A CEL feature that a rule uses, and the first Kubernetes version that accepts it.
pub struct Feature {
    pub since: KubeVersion,
    what: String,
    /// The fix to suggest, so that the rule works on older Kubernetes versions.
    change: String,
}

impl Feature {
    pub fn new(since: KubeVersion, what: &str) -> Feature {
        Feature {
            since,
            what: what.to_owned(),
            change: "do without it".to_owned(),
        }
    }

    pub fn optional_syntax() -> Feature {
        Feature {
            change: "test with `has()`".to_owned(),
            ..Feature::new(KubeVersion::new(1, 29), "the `?` of optional values")
        }
    }

    pub fn optional_old_self() -> Feature {
        Feature::new(KubeVersion::new(1, 30), "`optionalOldSelf`")
    }

    pub fn reserved_word(word: &str) -> Feature {
        let what = format!("the reserved word `{word}` as a field");
        Feature {
            change: format!("write `__{word}__`"),
            ..Feature::new(KubeVersion::new(1, 32), &what)
        }
    }

    pub fn needing(refinement: EstimatorChange) -> Feature {
        let cause = match refinement {
            EstimatorChange::LoopSizes => "the result of `map` or `filter`",
            EstimatorChange::Equality => "`==` on quantities, addresses or URLs",
            EstimatorChange::OptionalSizes => "a comparison of optional values",
            EstimatorChange::IntOrStringLength => "the `maxLength` of an int-or-string",
        };
        let what = format!("{cause} to stay within the budget for its cost");
        Feature::new(refinement.since(), &what)
    }

    /// Returns a finding if a targeted Kubernetes version has CEL rules but lacks this feature.
    pub fn refusal(&self, target: KubeTarget, crd: &str, pos: Pos) -> Option<Finding> {
        let Feature {
            since,
            what,
            change,
        } = self;
        let too_old = target.older_than(*since)?;
        let cause = format!("Kubernetes before {since} refuses CRD `{crd}`, as a rule uses {what}");
        let finding = Code::CelTooNew.at(pos, cause).recurring();
        match too_old {
            TooOld::Named(named) if named < FIRST_WITH_RULES => None,
            TooOld::Named(named) => Some(finding.help(format!("{change}, to install on {named}"))),
            TooOld::Admitted(least) => {
                let mut fix =
                    format!("{change}, or raise `minKubeVersion` from {least} to {since}.0");
                // OperatorHub rejects OpenShift versions that `minKubeVersion` excludes.
                if let Some(first) = OpenShiftVersion::all().find(|it| it.kubernetes() >= *since) {
                    fix += &format!(
                        ", and for OpenShift's community hub start `openshiftVersions` at `v{first}`"
                    );
                }
                Some(finding.help(fix).tolerated())
            }
        }
    }
}
