//! Implements `generate bundle --fix`, which writes the safe fixes into the settings file.

mod claims;
mod search;

pub use claims::ask_for_answers;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexMap;

use super::loaded::LoadedInput;
use super::output::compare;
use super::{BundleSpec, Job};
use crate::disk::{self, Changes, Original};
use crate::finding::fix::Operation;
use crate::finding::{Change, Code, Finding, Outcome, Report, Safety, printable};
use crate::project::config::Settings;
use crate::text::source::Pos;
use crate::text::yaml::{edit, readable};
use search::{Candidate, Findings, Refusal, Search, State};

/// The paths of each bundle's files, by the name of its variant.
type Files = HashMap<Option<String>, HashSet<String>>;

/// What `--fix` needs to build the run's bundles with other settings.
pub struct Fixer<'a> {
    /// The settings file's path. The file need not exist.
    pub path: &'a Path,
    pub settings: &'a Settings,
    pub inputs: &'a [LoadedInput],
    /// Makes the run's bundles from settings, with the flags applied.
    pub products_of: &'a dyn Fn(&Settings, &mut Report) -> Outcome<Vec<BundleSpec>>,
}

/// The fixes that work, and the reasons for leaving the others.
pub struct Fixes {
    original: Option<Original>,
    fixed: State,
    refused: IndexMap<Candidate, Refusal>,
    unfixed_files: Files,
}

impl Fixer<'_> {
    /// Finds the fixes to apply, and writes nothing. There are none if a bundle cannot be built.
    pub fn find(&self, job: &Job, report: &mut Report) -> Outcome<Fixes> {
        let original = self.read_original(report)?;
        let start = original.as_ref().map_or(Pos::NONE, |file| file.start);
        let text = report.sources.text_from(start).to_owned();

        let (files, findings) = self.rehearse(job, &text, report);
        let state = State {
            text: text.clone(),
            applied: Default::default(),
            findings,
        };
        let mut search = Search {
            original: &text,
            findings_with: |text: &str| self.rehearse(job, text, report).1,
            may_share: job.products.len() > 1,
        };
        let (fixed, refused) = match files {
            Some(_) => search.run(state),
            None => (state, IndexMap::new()),
        };
        Ok(Fixes {
            original,
            fixed,
            refused,
            unfixed_files: files.unwrap_or_default(),
        })
    }

    fn read_original(&self, report: &mut Report) -> Result<Option<Original>, Finding> {
        if !disk::exists(self.path) {
            return Ok(None);
        }
        if !disk::is_file(self.path) {
            let cause = format!("`--fix` cannot edit `{}`", self.path.display());
            let fix = "pass a regular file as `--config`";
            return Err(Code::Usage.at(Pos::NONE, cause).help(fix));
        }
        Original::read(self.path, &mut report.sources).map(Some)
    }

    fn settings_with(&self, text: &str, report: &mut Report) -> Result<Settings, Finding> {
        let name = self.path.to_string_lossy();
        let start = disk::read_stream(&name, text.as_bytes(), text.len(), &mut report.sources)?;
        self.settings.with_file(start, &report.sources)
    }

    /// Builds the bundles with `text` as the settings file. The files are `None` if a build fails.
    fn rehearse(&self, job: &Job, text: &str, report: &mut Report) -> (Option<Files>, Findings) {
        let (products, errors) = report.rehearse(None, |report| {
            let settings = self.settings_with(text, report)?;
            (self.products_of)(&settings, report)
        });
        let Some(products) = products else {
            return (None, Findings::from([(None, errors)]));
        };

        let mut all_files = Vec::new();
        let mut all_findings = Findings::new();
        for mut product in products {
            let variant = product.variant.clone();
            let (files, findings) = report.rehearse(variant.as_ref(), |report| {
                job.rehearse(&mut product, self.inputs, report)
            });
            let name = variant.map(|variant| variant.name);
            all_files.push(files.map(|files| (name.clone(), files)));
            all_findings.insert(name, findings);
        }
        (all_files.into_iter().collect(), all_findings)
    }

    /// Reports that the settings lack the fixes, and returns the diff that would add them.
    pub fn show(&self, fixes: &Fixes, report: &mut Report) -> String {
        let cause = format!("`{}` lacks {}", self.path.display(), fixes.phrase());
        let fix = "run the same command without `--check`, and commit the result";
        report.add(Code::BundleDrift.at(Pos::NONE, cause).help(fix));
        compare::diff_file(self.path, fixes.fixed.text.replace("\r\n", "\n").as_bytes())
    }

    /// Writes the fixes into the settings file, says what it wrote, and returns the new bundles.
    pub fn write(&self, fixes: &Fixes, report: &mut Report) -> Outcome<Vec<BundleSpec>> {
        let text = &fixes.fixed.text;
        let settings = self.settings_with(text, report)?;
        let mut products = (self.products_of)(&settings, report)?;
        for product in &mut products {
            let name = product.variant.as_ref().map(|it| it.name.clone());
            product.unfixed_files = fixes.unfixed_files.get(&name).cloned().unwrap_or_default();
        }

        let original = fixes.original.as_ref();
        let prefix = original.and_then(|file| file.prefix(&report.sources));
        let bytes = [prefix.unwrap_or_default(), text.as_bytes()].concat();
        let mut changes = Changes::default();
        changes.edit(
            self.path.to_owned(),
            original.map(|file| &file.bytes[..]),
            &bytes,
        );
        changes.commit()?;

        report.settings_file = settings.config(None).file_start();
        for candidate in &fixes.fixed.applied {
            for change in &candidate.changes {
                let pos = settings.pos_of_change(candidate.heading(), change);
                report.add(written(pos, candidate, change));
            }
        }
        let path = printable(&self.path.to_string_lossy());
        report
            .remarks
            .push(format!("Wrote {} to {path}", fixes.phrase()));
        Ok(products)
    }
}

impl Fixes {
    pub fn is_empty(&self) -> bool {
        self.fixed.applied.is_empty()
    }

    fn phrase(&self) -> String {
        match self.fixed.applied.len() {
            1 => "1 fix".to_owned(),
            number => format!("{number} fixes"),
        }
    }

    /// Says on each finding whose fix was tried and left why it was left.
    pub fn explain_refusals(&self, report: &mut Report) {
        let refused = self.refused.iter();
        let refused: HashMap<_, _> = refused.map(|(it, why)| (&it.changes[..], why)).collect();
        report.revise(|finding| match refused.get(finding.fix.changes()) {
            Some(refusal) if finding.fix.is_safe() => explained(finding, refusal, &self.fixed.text),
            _ => finding,
        });
    }
}

fn written(place: Pos, candidate: &Candidate, change: &Change) -> Finding {
    let key = candidate.heading().path(change.key).join(".");
    let verb = match change.operation {
        Operation::Set => "is now",
        Operation::Append | Operation::Insert => "gains",
    };
    let value = readable::flow(&change.value);
    let cause = format!("to fix `{}`, `{key}` {verb} `{value}`", candidate.code);
    Code::Fixed.at(place, cause)
}

fn explained(mut finding: Finding, refusal: &Refusal, settings: &str) -> Finding {
    let changes = finding.fix.changes().to_vec();
    let (reason, note) = match refusal {
        Refusal::Uneditable => {
            let note = format!(
                "to let `--fix` edit the settings, {}",
                edit::remedy(settings)
            );
            ("editing the file would change something else in it", note)
        }
        Refusal::Causes(other) => {
            let note = format!("the fix would cause `{}`: {}", other.code, other.cause);
            ("it causes another finding", note)
        }
        Refusal::FindingStays => {
            finding.fix.edit = None;
            let note =
                "`--fix` cannot end this finding: a flag or another setting overrides the fix";
            return finding.note(Pos::NONE, note);
        }
    };
    finding.fix = finding.fix.by(Safety::Unsafe(reason), changes);
    finding.note(Pos::NONE, note)
}
