//! A default rule, and what the commands need to know about it.

use crate::finding::Finding;
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;

pub type CheckFn = fn(&Bundle, &mut Vec<Finding>);

pub struct Rule {
    pub check: CheckFn,
    /// Whether operator-sdk and opm miss all its faults. `bundle submit` makes these warnings for
    /// a package that OperatorHub does not test by installing it.
    pub is_seen_only_at_install: bool,
    /// The OLM versions that create nothing after this fault, so `bundle render` prints nothing.
    pub stops_render: &'static [OlmVersion],
}

impl Rule {
    /// A rule with at least one fault that `operator-sdk bundle validate` or opm also refuses.
    pub const fn seen_by_sdk(check: CheckFn) -> Rule {
        Rule {
            is_seen_only_at_install: false,
            ..Rule::seen_at_install(check)
        }
    }

    /// A rule whose faults pass operator-sdk and opm, and show only on a cluster.
    pub const fn seen_at_install(check: CheckFn) -> Rule {
        Rule {
            check,
            is_seen_only_at_install: true,
            stops_render: &[],
        }
    }

    pub const fn stops_render(mut self, versions: &'static [OlmVersion]) -> Rule {
        self.stops_render = versions;
        self
    }
}
