//! Defines `Rule`: a check function, with the facts that decide which commands run it.

use crate::finding::Finding;
use crate::model::olm::OlmVersion;
use crate::model::olm::bundle::Bundle;

pub type CheckFn = fn(&Bundle, &mut Vec<Finding>);

pub struct Rule {
    pub check: CheckFn,
    /// Whether operator-sdk and opm miss every fault that this rule finds. `bundle submit` lowers
    /// such findings to warnings if OperatorHub does not test the package by installing it.
    pub is_seen_only_at_install: bool,
    /// The OLM versions that install nothing if this rule fails. `bundle render` then fails too.
    pub stops_render: &'static [OlmVersion],
}

impl Rule {
    /// Makes a rule that finds at least one fault that operator-sdk or opm also rejects.
    pub const fn seen_by_sdk(check: CheckFn) -> Rule {
        Rule {
            is_seen_only_at_install: false,
            ..Rule::seen_at_install(check)
        }
    }

    /// Makes a rule for faults that operator-sdk and opm accept, and that show only on a cluster.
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
