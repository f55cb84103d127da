//! Collects, as findings, the reasons why the API server would reject one object.

use std::fmt::Display;

use crate::finding::{Code, Finding};
use crate::text::source::Placed;

pub struct Refusals<'f> {
    code: Code,
    owner: String,
    findings: &'f mut Vec<Finding>,
}

impl<'f> Refusals<'f> {
    /// Creates a collector. `owner` names the object in messages, as in "Service `metrics`".
    pub fn new(code: Code, owner: impl Display, findings: &'f mut Vec<Finding>) -> Refusals<'f> {
        let owner = owner.to_string();
        Refusals {
            code,
            owner,
            findings,
        }
    }

    pub fn add(&mut self, place: impl Placed, fault: impl Display, fix: impl Into<String>) {
        let cause = format!("the API server refuses {}: {fault}", self.owner);
        self.findings.push(self.code.at(place, cause).help(fix));
    }
}
