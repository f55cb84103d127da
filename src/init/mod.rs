//! `config init`: reads a project, and works out its `bundlesmith.yaml`.
//!
//! It builds the bundle in memory, compares it with the committed one, and infers settings from
//! the differences. What it reports comes from one more build, from the very text that is written.

mod choice;
mod committed;
mod differences;
mod dockerfile;
mod examples;
mod file;
mod infer;
mod makefile;
mod package;
mod settings;
mod source;
mod summary;
mod survey;
mod trial;
mod versioned;

use std::path::{Path, PathBuf};

pub use file::{check_absent, write};
pub use source::Source;

use crate::check;
use crate::check::operatorhub::{self, Context};
use crate::finding::{Finding, Outcome, Report, Severity};
use committed::Committed;
use differences::Difference;
use examples::Repositories;
use settings::{Key, Settings};
use summary::Summary;
use survey::Survey;
use trial::{Built, Trial};

/// What the command line says about the project. The rest is found in the working folder.
pub struct Request<'a> {
    /// The settings file. The paths in the settings are relative to its folder.
    pub file: &'a Path,
    pub source: Option<Source>,
    pub package: Option<String>,
    pub bundle: Option<PathBuf>,
}

pub struct Proposal {
    /// The text of the settings file.
    pub text: String,
    /// The lines that say what was found.
    pub found: String,
    /// The paragraphs on what still differs, and on what to do next.
    pub advice: String,
}

pub fn propose(request: &Request, report: &mut Report) -> Outcome<Proposal> {
    let survey = Survey::read(request, report)?;
    let candidates = match &request.source {
        Some(source) => vec![source.clone()],
        None => source::candidates(&survey.makefile),
    };
    let (first, others) = candidates.split_first().ok_or_else(source::no_source)?;

    let trial = choice::choose(&survey, first, others, report)?;
    let settings = match &survey.committed {
        Some(committed) => infer::settings(&trial, committed, report)?,
        None => trial.plain_settings(),
    };
    let text = file_text(&survey, &trial, &settings, report)?;
    let built = quietly(report, |report| trial.build(&text, report))?;

    let mut found = Summary::default();
    found.found(&survey, &trial, &candidates);
    found.settings(&settings);

    let mut advice = Summary::default();
    if trial.input().is_none() {
        advice.pipe_stays();
    } else {
        if let Some(committed) = &survey.committed {
            advice.differences(&remaining(committed, &built));
        }
        if !trial.has_base {
            advice.no_base(
                &survey,
                &trial.package.name,
                &listing_findings(&built, report),
            );
        }
    }
    advice.claims(&built.bundle.csv().unanswered_claims());
    advice.makefile(&survey, trial.input(), &settings);
    advice.next(&survey, &trial, count_errors(&trial, &text, report));
    Ok(Proposal {
        text,
        found: found.into_text(),
        advice: advice.into_text(),
    })
}

/// The settings, followed by the examples.
fn file_text(
    survey: &Survey,
    trial: &Trial,
    settings: &Settings,
    report: &mut Report,
) -> Outcome<String> {
    let mut text = settings.text();
    let built = quietly(report, |report| trial.build(&text, report))?;
    let repositories = Repositories::new(&trial.package.name, survey.makefile.bundle_repository());
    if !settings.has(Key::Images) && examples::runs_scaffold_image(&built.bundle) {
        text += &examples::images(&repositories);
    }
    Ok(text + &examples::release(&repositories))
}

/// The differences that the settings leave. A file under `keep` is not one.
fn remaining(committed: &Committed, built: &Built) -> Vec<Difference> {
    let kept = infer::kept_files(committed, built);
    let mut all = differences::between(committed, built);
    all.retain(|it| !kept.iter().any(|name| it.file.ends_with(name)));
    all
}

/// The findings of OperatorHub's rules that are mended in the base CSV.
fn listing_findings(built: &Built, report: &mut Report) -> Vec<Finding> {
    let context = Context::default();
    let mut findings = operatorhub::bundle::check(&built.bundle, &context, &mut report.sources);
    findings.retain(|finding| finding.fix.sentence.contains("base CSV"));
    findings
}

/// Counts the errors that `generate bundle` will report with the settings in `text`.
fn count_errors(trial: &Trial, text: &str, report: &mut Report) -> usize {
    if !trial.has_manifests() {
        return 0;
    }
    let (errors, _) = report.rehearse(None, |report| {
        let built = trial.build(text, report)?;
        report.extend(check::for_any_olm(&built.bundle));
        Ok(report.count(Severity::Error))
    });
    errors.unwrap_or_default()
}

/// Runs `step`, and reports its errors only if it fails. Its other findings are about the bundle,
/// and `generate bundle` will report them.
fn quietly<T>(report: &mut Report, step: impl FnOnce(&mut Report) -> Outcome<T>) -> Outcome<T> {
    let (value, mut findings) = report.rehearse(None, step);
    if value.is_none() {
        findings.retain(|finding| report.severity(finding) == Severity::Error);
        report.extend(findings);
    }
    let mut values = Report::all_of(vec![value])?;
    Ok(values.remove(0))
}
