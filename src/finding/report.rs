//! The findings of one run, and the one place where their severities are decided.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use super::exemption::{Exemption, Owners};
use super::fold::{ListLength, by_cause, fold};
use super::variants::{Rating, Variant, with_variants};
use super::{Class, Code, Finding, Policy};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;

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
    /// Lines for people that are neither findings nor output. Only the text format has them.
    pub remarks: Vec<String>,
    findings: IndexSet<Finding>,
    owners: Owners,
    /// The variants that each finding arose in.
    variants_of: IndexMap<Finding, Vec<String>>,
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

    /// Records that a tree is, or is part of, an object, wherever its values were written.
    pub fn attribute(&mut self, tree: &Node, kind: &str, name: &str) {
        if self.policy.exemptions().next().is_some() {
            self.owners.add(tree, &format!("{kind}/{name}"));
        }
    }

    fn is_exempt(&self, finding: &Finding) -> bool {
        let mut exemptions = self.policy.exemptions();
        exemptions.any(|it| it.covers(finding, &self.owners, &self.sources))
    }

    /// Reports each `CODE:Kind/name` of the flags that allowed nothing, once all rules have run.
    pub fn check_allow_flags(&mut self) {
        self.check_exemptions(|exemption| exemption.pos == Pos::NONE);
    }

    /// The same for the settings too. All commands share those, so only `generate bundle` judges
    /// them, and only for its own codes.
    pub fn check_allow_entries(&mut self) {
        self.check_allow_flags();
        self.check_exemptions(|exemption| exemption.code.is_checked_by_generate());
    }

    /// The same for the entries that a variant does not share, against its own findings.
    pub fn check_allow_entries_of(&mut self, variant: &Variant, shared: &Policy) {
        let all = self.variants_of.iter();
        let own = all.filter(|(_, names)| names.contains(&variant.name));
        let own: Vec<_> = own.map(|(finding, _)| finding.clone()).collect();
        self.within(Some(variant), |report| {
            report.extend(own);
            report.check_exemptions(|entry| {
                entry.code.is_checked_by_generate() && !shared.exemptions().any(|it| it == entry)
            });
            Ok(())
        });
    }

    fn check_exemptions(&mut self, is_checked: impl Fn(&Exemption) -> bool) {
        let checked = self.policy.exemptions().filter(|it| is_checked(it));
        let unused: Vec<_> = checked.filter_map(|it| self.if_unused(it)).collect();
        self.extend(unused);
    }

    fn if_unused(&self, exemption: &Exemption) -> Option<Finding> {
        let is_covered = |it: &Finding| exemption.covers(it, &self.owners, &self.sources);
        if self.findings.iter().any(is_covered) {
            return None;
        }
        let mut of_code = self.findings.iter().filter(|it| it.code == exemption.code);
        let other = of_code.find(|it| !self.is_exempt(it));
        let objects = other.map(|it| self.owners.of(it, &self.sources));
        Some(exemption.unused(objects.unwrap_or_default().first()))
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

    /// A command that only judges a bundle publishes nothing, so a credential is a warning there.
    pub fn tolerate_credentials(&mut self) {
        self.tolerate_since(0, |finding| finding.code == Code::Credential);
    }

    pub fn take_since(&mut self, mark: usize) -> Vec<Finding> {
        self.findings.split_off(mark).into_iter().collect()
    }

    /// Runs a step, and records why it failed if it did. A variant's step sees only its own
    /// findings, which get that variant's severities and name.
    pub fn within<T>(
        &mut self,
        variant: Option<&Variant>,
        step: impl FnOnce(&mut Report) -> Outcome<T>,
    ) -> Option<T> {
        let Some(variant) = variant else {
            let outcome = step(self);
            return self.settle(outcome);
        };
        let outer_findings = std::mem::take(&mut self.findings);
        let outer_policy = std::mem::replace(&mut self.policy, variant.policy.clone());
        let value = self.within(None, step);

        for mut finding in std::mem::replace(&mut self.findings, outer_findings) {
            finding.rating = Some(self.rating(&finding));
            let names = self.variants_of.entry(finding.clone()).or_default();
            if !names.contains(&variant.name) {
                self.findings.shift_remove(&with_variants(&finding, names));
                names.push(variant.name.clone());
                self.findings.insert(with_variants(&finding, names));
            }
        }
        self.policy = outer_policy;
        value
    }

    /// The values of all steps, or a stop if one has failed.
    pub fn all_of<T>(steps: Vec<Option<T>>) -> Outcome<Vec<T>> {
        steps.into_iter().collect::<Option<_>>().ok_or(Stop(None))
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

    fn rating(&self, finding: &Finding) -> Rating {
        let code = finding.code;
        finding.rating.unwrap_or_else(|| Rating {
            severity: self.severity(finding),
            is_always_shown: code.class() == Class::Change
                && !self.policy.allows(code)
                && !self.is_exempt(finding),
        })
    }

    pub fn severity(&self, finding: &Finding) -> Severity {
        if let Some(rating) = finding.rating {
            return rating.severity;
        }
        let mut class = finding.code.class();
        if finding.is_tolerated {
            class = class.at_most_a_warning();
        }
        if !class.can_be_allowed() {
            return Severity::Error;
        }

        if self.is_exempt(finding) {
            return Severity::Note;
        }

        let usual = self.stage.usual_severity(class);
        self.policy.adjust(finding.code, usual)
    }

    /// Findings of at least this severity: the gravest first, then what stops the operator, and
    /// equals in source order.
    pub fn shown(&self, least: Severity) -> Vec<(Severity, &Finding)> {
        let mut shown = Vec::new();
        for finding in &self.findings {
            let Rating {
                severity,
                is_always_shown,
            } = self.rating(finding);
            if severity >= least || is_always_shown {
                shown.push((severity, finding));
            }
        }
        shown.sort_by_key(|(severity, finding)| {
            (
                Reverse(*severity),
                finding.code.class().impact(),
                finding.pos,
            )
        });
        shown
    }

    /// What is printed: as `shown`, with the repeats of one cause as notes of the first.
    pub fn folded(&self, least: Severity) -> Vec<(Severity, Finding)> {
        fold(self.shown(least), ListLength::showing(least))
    }

    /// The repeats of one cause count once.
    pub fn count(&self, severity: Severity) -> usize {
        let findings = self.findings.iter();
        let equals = findings.filter(|it| self.severity(it) == severity);
        by_cause(equals.map(|it| (severity, it)).collect()).len()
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
