//! The findings of one run, and the one place where their severities are decided.

use std::cmp::Reverse;
use std::collections::HashSet;

use indexmap::IndexSet;

use super::fold::{Extent, Likeness, fold};
use super::{Class, Finding, Policy};
use crate::text::source::Sources;

/// How grave a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Expected and harmless.
    Note,
    /// Something was lost or chosen for the author.
    Warning,
    /// The run failed.
    Error,
}

impl Severity {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// Whether a bundle is being made, and may yet be patched, or is finished.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stage {
    Generate,
    #[default]
    Validate,
}

impl Stage {
    fn usual_severity(self, class: Class) -> Severity {
        let is_finished = self == Stage::Validate;
        match class {
            Class::Usage | Class::Fatal | Class::Error => Severity::Error,
            Class::Refusal if is_finished => Severity::Error,
            Class::Refusal | Class::Blocker | Class::Warning => Severity::Warning,
            Class::Advice if is_finished => Severity::Warning,
            Class::Advice | Class::Change | Class::Note => Severity::Note,
        }
    }
}

/// The findings of a run, each once, and the texts that they point into.
#[derive(Debug, Default)]
pub struct Report {
    pub sources: Sources,
    pub stage: Stage,
    pub policy: Policy,
    findings: IndexSet<Finding>,
}

/// A run cannot go on: for this finding, or for errors that are already in the report.
#[derive(Debug)]
pub struct Stop(Option<Finding>);

pub type Outcome<T> = Result<T, Stop>;

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Stop {
        Stop(Some(finding))
    }
}

impl Report {
    pub fn new(stage: Stage) -> Report {
        Report {
            stage,
            ..Report::default()
        }
    }

    pub fn add(&mut self, finding: Finding) {
        self.findings.insert(finding);
    }

    pub fn extend(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
    }

    /// Marks the findings so far, for `tolerate_since`.
    pub fn mark(&self) -> usize {
        self.findings.len()
    }

    pub fn tolerate_since(&mut self, mark: usize, is_tolerable: impl Fn(&Finding) -> bool) {
        for finding in self.findings.split_off(mark) {
            if is_tolerable(&finding) {
                self.add(finding.tolerated());
            } else {
                self.add(finding);
            }
        }
    }

    /// Records why an outcome failed, if it did.
    pub fn settle<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(Stop(Some(finding))) => {
                self.add(finding);
                None
            }
            Err(Stop(None)) => None,
        }
    }

    pub fn severity(&self, finding: &Finding) -> Severity {
        let mut class = finding.code.class();
        if finding.is_tolerated {
            class = class.at_most_a_warning();
        }
        if !class.can_be_allowed() {
            return Severity::Error;
        }

        let usual = self.stage.usual_severity(class);
        self.policy.adjust(finding.code, usual)
    }

    /// Findings of at least this severity: the gravest first, then what stops the operator, and
    /// equals in source order.
    pub fn shown(&self, least: Severity) -> Vec<(Severity, &Finding)> {
        let mut shown = Vec::new();
        for finding in &self.findings {
            let severity = self.severity(finding);
            let code = finding.code;
            let is_always_shown = code.class() == Class::Change && !self.policy.allows(code);
            if severity >= least || is_always_shown {
                shown.push((severity, finding));
            }
        }
        shown.sort_by_key(|(severity, finding)| {
            (Reverse(*severity), finding.code.class().harm(), finding.pos)
        });
        shown
    }

    /// What is printed: as `shown`, with the repeats of one cause as notes of the first.
    pub fn folded(&self, least: Severity) -> Vec<(Severity, Finding)> {
        fold(self.shown(least), Extent::showing(least))
    }

    /// The repeats of one cause count once.
    pub fn count(&self, severity: Severity) -> usize {
        let mut causes = HashSet::new();
        for finding in &self.findings {
            if self.severity(finding) == severity {
                causes.insert(Likeness::of(severity, finding));
            }
        }
        causes.len()
    }

    pub fn has(&self, class: Class) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.code.class() == class && !finding.is_tolerated)
    }

    /// Stops if the input is too broken for later findings to mean anything.
    pub fn stop_if_fatal(&self) -> Outcome<()> {
        if self.has(Class::Fatal) {
            Err(Stop(None))
        } else {
            Ok(())
        }
    }

    pub fn stop_on_errors(&self) -> Outcome<()> {
        if self.count(Severity::Error) > 0 {
            Err(Stop(None))
        } else {
            Ok(())
        }
    }
}
