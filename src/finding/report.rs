//! The findings of one run, and the one place where their severities are decided.

use indexmap::IndexSet;

use super::{Allowed, Class, Code, Denied, Finding, Policy};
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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stage {
    Generate,
    #[default]
    Validate,
}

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
        let recent = self.findings.split_off(mark);
        self.extend(recent.into_iter().map(|it| {
            if is_tolerable(&it) {
                it.tolerated()
            } else {
                it
            }
        }));
    }

    /// Records why an outcome failed, if it did.
    pub fn settle<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|stop| self.extend(stop.0)).ok()
    }

    pub fn severity(&self, finding: &Finding) -> Severity {
        let code = finding.code;
        let class = if finding.is_tolerated {
            code.class().at_most_a_warning()
        } else {
            code.class()
        };
        let usual = match (class, self.stage) {
            (Class::Usage | Class::Fatal, _) => return Severity::Error,
            (Class::Error, _) | (Class::Refusal, Stage::Validate) => Severity::Error,
            (Class::Warning, _)
            | (Class::Refusal, Stage::Generate)
            | (Class::Advice, Stage::Validate) => Severity::Warning,
            (Class::Note | Class::Change, _) | (Class::Advice, Stage::Generate) => Severity::Note,
        };
        if self.policy.deny.contains(&Denied::Code(code)) {
            Severity::Error
        } else if self.policy.allow.contains(&Allowed(code)) {
            Severity::Note
        } else if self.policy.deny.contains(&Denied::Warnings) && usual == Severity::Warning {
            Severity::Error
        } else {
            usual
        }
    }

    /// Findings of at least this severity: errors last, where a terminal leaves them in view, and each kind in source order.
    pub fn shown(&self, least: Severity) -> Vec<(Severity, &Finding)> {
        let rated = self
            .findings
            .iter()
            .map(|finding| (self.severity(finding), finding));
        let is_change = |code: Code| {
            code.class() == Class::Change && !self.policy.allow.contains(&Allowed(code))
        };
        let mut shown: Vec<_> = rated
            .filter(|(severity, finding)| *severity >= least || is_change(finding.code))
            .collect();
        shown.sort_by_key(|(severity, finding)| (*severity, finding.pos));
        shown
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| self.severity(finding) == severity)
            .count()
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
