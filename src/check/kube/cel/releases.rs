//! What only newer releases of Kubernetes take in a rule.

use crate::finding::{Code, Finding};
use crate::model::kube::version::{KubeTarget, KubeVersion, TooOld};
use crate::text::source::Pos;

/// Earlier servers drop the rules unread.
const FIRST_WITH_RULES: KubeVersion = KubeVersion::new(1, 25);

pub struct Novelty {
    pub since: KubeVersion,
    what: String,
    /// What older releases take in its place.
    substitute: Option<String>,
}

impl Novelty {
    pub fn new(since: KubeVersion, what: &str) -> Novelty {
        Novelty {
            since,
            what: what.to_owned(),
            substitute: None,
        }
    }

    pub fn optional_syntax() -> Novelty {
        Novelty {
            substitute: Some("has()".to_owned()),
            ..Novelty::new(KubeVersion::new(1, 29), "the `?` of optional values")
        }
    }

    pub fn optional_old_self() -> Novelty {
        Novelty::new(KubeVersion::new(1, 30), "`optionalOldSelf`")
    }

    pub fn reserved_word(word: &str) -> Novelty {
        let what = format!("the reserved word `{word}` as a field");
        Novelty {
            substitute: Some(format!("__{word}__")),
            ..Novelty::new(KubeVersion::new(1, 32), &what)
        }
    }

    /// The finding for a rule that uses it, if a targeted release lacks it.
    pub fn refusal(&self, target: KubeTarget, crd: &str, pos: Pos) -> Option<Finding> {
        let Novelty { since, what, .. } = self;
        let too_old = target.older_than(*since)?;
        let cause = format!("Kubernetes before {since} refuses CRD `{crd}`, as a rule uses {what}");
        let finding = Code::CelTooNew.at(pos, cause).recurring();
        let change = match &self.substitute {
            Some(substitute) => format!("write `{substitute}`"),
            None => "do without it".to_owned(),
        };

        match too_old {
            TooOld::Named(named) if named < FIRST_WITH_RULES => None,
            TooOld::Named(named) => Some(finding.help(format!("{change}, to install on {named}"))),
            TooOld::Admitted(least) => {
                let fix = format!("{change}, or raise `minKubeVersion` from {least} to {since}.0");
                Some(finding.help(fix).tolerated())
            }
        }
    }
}
