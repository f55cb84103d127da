//! Findings that belong to some of the variants that a run builds.

use super::{Finding, Policy, Severity, list};
use crate::text::source::Pos;

/// A variant's name and its own `allow` and `deny` entries.
#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub policy: Policy,
}

/// A finding's severity and visibility once a policy is applied. Each variant has its own policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rating {
    pub(super) severity: Severity,
    pub(super) is_always_shown: bool,
}

pub(super) fn with_variants(finding: &Finding, variants: &[String]) -> Finding {
    let noun = if variants.len() == 1 {
        "variant"
    } else {
        "variants"
    };
    let text = format!("in the {noun} {}", list(variants));
    finding.clone().note(Pos::NONE, text)
}
