//! What only newer releases of Kubernetes take in a rule.

use crate::finding::{Code, Finding};
use crate::model::kube::version::{KubeTarget, KubeVersion, TooOld};
use crate::model::olm::openshift::OpenShiftVersion;
use crate::text::source::Pos;

/// Earlier servers drop the rules unread.
const FIRST_WITH_RULES: KubeVersion = KubeVersion::new(1, 25);

/// The releases whose estimate of some cost is lower than that of the release before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Refinement {
    /// `map` and `filter` give no more items than they get.
    LoopSizes = 30,
    /// Quantities, addresses and URLs are cheap to compare.
    Equality = 32,
    /// An optional number is as small as a number.
    OptionalSizes = 33,
    /// `maxLength` bounds an int-or-string.
    IntOrStringLength = 34,
}

impl Refinement {
    pub const NEWEST_FIRST: [Refinement; 4] = [
        Refinement::IntOrStringLength,
        Refinement::OptionalSizes,
        Refinement::Equality,
        Refinement::LoopSizes,
    ];

    pub fn since(self) -> KubeVersion {
        KubeVersion::new(1, self as u32)
    }
}

pub struct Novelty {
    pub since: KubeVersion,
    what: String,
    /// How to make the rule suit older releases.
    change: String,
}

impl Novelty {
    pub fn new(since: KubeVersion, what: &str) -> Novelty {
        Novelty {
            since,
            what: what.to_owned(),
            change: "do without it".to_owned(),
        }
    }

    pub fn optional_syntax() -> Novelty {
        Novelty {
            change: "test with `has()`".to_owned(),
            ..Novelty::new(KubeVersion::new(1, 29), "the `?` of optional values")
        }
    }

    pub fn optional_old_self() -> Novelty {
        Novelty::new(KubeVersion::new(1, 30), "`optionalOldSelf`")
    }

    pub fn reserved_word(word: &str) -> Novelty {
        let what = format!("the reserved word `{word}` as a field");
        Novelty {
            change: format!("write `__{word}__`"),
            ..Novelty::new(KubeVersion::new(1, 32), &what)
        }
    }

    pub fn needing(refinement: Refinement) -> Novelty {
        let cause = match refinement {
            Refinement::LoopSizes => "the result of `map` or `filter`",
            Refinement::Equality => "`==` on quantities, addresses or URLs",
            Refinement::OptionalSizes => "a comparison of optional values",
            Refinement::IntOrStringLength => "the `maxLength` of an int-or-string",
        };
        let what = format!("{cause} to stay within the budget for its cost");
        Novelty::new(refinement.since(), &what)
    }

    /// The finding for a rule that uses it, if a targeted release lacks it.
    pub fn refusal(&self, target: KubeTarget, crd: &str, pos: Pos) -> Option<Finding> {
        let Novelty {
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
                // OperatorHub refuses a range of OpenShift that `minKubeVersion` does not admit.
                if let Some(first) = OpenShiftVersion::all().find(|it| it.kubernetes() >= *since) {
                    fix +=
                        &format!(", and for OperatorHub start `openshiftVersions` at `v{first}`");
                }
                Some(finding.help(fix).tolerated())
            }
        }
    }
}
