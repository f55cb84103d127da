//! The findings of one run, and the one place where their severities are decided.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};

use super::exemption::{Exemption, Owners};
use super::fold::{ListLength, by_cause, fold};
use super::variants::{Rating, Variant, with_variants};
use super::{Class, Code, Finding, Policy};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;

/// How serious a finding is.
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

/// Whether the bundle is being generated, and may still be patched, or is finished.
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

/// The findings of a run, without duplicates, and the source texts that they point into.
#[derive(Debug, Default)]
pub struct Report {
    pub sources: Sources,
    pub stage: Stage,
    pub policy: Policy,
    /// Status messages that are neither findings nor output. Only the text format prints them.
    pub remarks: Vec<String>,
    /// The folder of the kustomization that the piped input was probably built from.
    pub kustomize_dir: Option<PathBuf>,
    /// The start of the settings file in `sources`, if there is one. Fixes are edits to that file.
    pub settings_file: Option<Pos>,
    /// What the command has done, as further fields for the JSON output.
    pub results: serde_json::Map<String, serde_json::Value>,
    findings: IndexSet<Finding>,
    owners: Owners,
    /// The variants that each finding arose in.
    variants_of: IndexMap<Finding, Vec<String>>,
}

/// The error that ends a run. It holds the finding, or `None` if the report already has the errors.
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

    /// Records that the values in `tree` belong to an object, for `--allow CODE:Kind/name`.
    pub fn attribute(&mut self, tree: &Node, kind: &str, name: &str) {
        if self.policy.exemptions().next().is_some() {
            self.owners.add(tree, &format!("{kind}/{name}"));
        }
    }

    fn is_exempt(&self, finding: &Finding) -> bool {
        let mut exemptions = self.policy.exemptions();
        exemptions.any(|it| it.covers(finding, &self.owners, &self.sources))
    }

    /// Reports each `--allow CODE:Kind/name` that matched no finding. Call it after all rules.
    pub fn check_allow_flags(&mut self) {
        self.check_exemptions(|exemption| exemption.pos == Pos::NONE);
    }

    /// Reports unused `CODE:Kind/name` entries of both the flags and the settings file. Other
    /// commands read that file too, so its entries count only for codes that `generate` checks.
    pub fn check_allow_entries(&mut self) {
        self.check_allow_flags();
        self.check_exemptions(|exemption| exemption.code.is_checked_by_generate());
    }

    /// Reports each entry that only `variant` has, and that matched none of its findings.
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

    /// Returns the number of findings so far, to pass to `tolerate_since` or `take_since`.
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

    /// Turns `credential` errors into warnings, for commands that publish nothing.
    pub fn tolerate_credentials(&mut self) {
        self.tolerate_since(0, |finding| finding.code == Code::Credential);
    }

    pub fn take_since(&mut self, mark: usize) -> Vec<Finding> {
        self.findings.split_off(mark).into_iter().collect()
    }

    /// Drops each finding since `mark` whose code and cause an earlier finding has, at any place.
    pub fn drop_repeats_since(&mut self, mark: usize) {
        let mut later = self.take_since(mark);
        let earlier: HashSet<_> = self
            .findings
            .iter()
            .map(|it| (it.code, &it.cause))
            .collect();
        later.retain(|it| !earlier.contains(&(it.code, &it.cause)));
        self.extend(later);
    }

    /// Records the outcome's error, and gives each finding and note the position that `moved` says.
    pub fn relocate<T>(&mut self, outcome: Outcome<T>, moved: impl Fn(Pos) -> Pos) -> Outcome<T> {
        let value = self.settle(outcome);
        for mut finding in self.take_since(0) {
            finding.pos = moved(finding.pos);
            for note in &mut finding.notes {
                note.pos = moved(note.pos);
            }
            self.add(finding);
        }
        value.ok_or(Stop(None))
    }

    /// Runs `step`, and records its error if it fails. With a `variant`, the step sees only its own
    /// findings, which are rated by the variant's policy and get a note with its name.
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

    /// Runs `step` under a variant's policy, or the shared one, and keeps its findings out of the
    /// report. Returns its value, and those of its findings that are problems or can be fixed.
    pub fn rehearse<T>(
        &mut self,
        variant: Option<&Variant>,
        step: impl FnOnce(&mut Report) -> Outcome<T>,
    ) -> (Option<T>, Vec<Finding>) {
        let policy = variant.map_or(&self.policy, |it| &it.policy).clone();
        let outer_policy = std::mem::replace(&mut self.policy, policy);
        let outer_findings = std::mem::take(&mut self.findings);
        let outer_variants = std::mem::take(&mut self.variants_of);
        let value = self.within(None, step);

        let mut findings = Vec::new();
        for (severity, finding) in self.shown(Severity::Note) {
            let is_allowed = self.policy.allows(finding.code) || self.is_exempt(finding);
            if severity > Severity::Note || finding.fix.is_safe() && !is_allowed {
                findings.push(finding.clone());
            }
        }
        self.policy = outer_policy;
        self.findings = outer_findings;
        self.variants_of = outer_variants;
        (value, findings)
    }

    /// Replaces each finding by what `revised` makes of it.
    pub fn revise(&mut self, revised: impl Fn(Finding) -> Finding) {
        self.findings = self.findings.drain(..).map(revised).collect();
    }

    /// Whether any finding belongs to a variant, and not to the shared settings.
    pub(super) fn has_variants(&self) -> bool {
        !self.variants_of.is_empty()
    }

    /// Collects the results of several `within` calls, and fails if any of them failed.
    pub fn all_of<T>(steps: Vec<Option<T>>) -> Outcome<Vec<T>> {
        steps.into_iter().collect::<Option<_>>().ok_or(Stop(None))
    }

    /// Returns the outcome's value, or adds its error to the report and returns `None`.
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

    /// Returns the findings to print: those of at least the severity `least`, and changes that the
    /// user asked for. They are sorted by severity, then by `Impact`, then by position.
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

    /// Like `shown`, but findings with the same cause become notes of the first one.
    pub fn folded(&self, least: Severity) -> Vec<(Severity, Finding)> {
        fold(self.shown(least), ListLength::showing(least))
    }

    /// Counts the findings of this severity. Findings with the same cause count as one.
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

    /// Fails if there is a fatal finding, after which further findings would be unreliable.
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
