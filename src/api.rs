//! The library's public face.

use std::collections::BTreeMap;
use std::fmt;
use std::time::SystemTime;

use crate::check;
use crate::disk;
use crate::finding::{Outcome, Report, Severity, Stage, printable, say};
use crate::generate::{Recipe, build, pinned, stamp, time_text};
use crate::model::kube::{self, Origin};
use crate::model::olm::layout::SCORECARD;
use crate::oci::registry::Transport;
use crate::project::config::Config;
use crate::project::scaffold::Project;
use crate::store::bundle::load;
use crate::text::source::Pos;

/// What decides a bundle, apart from its manifests.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The package's name.
    pub package: String,
    /// The operator's semantic version, or nothing for the base CSV's.
    pub version: String,
    /// The text of a `bundlesmith.yaml`. Only the files that it names, and `useImageDigests`, reach beyond memory.
    pub settings: String,
    /// The CSV's `createdAt`.
    pub created_at: SystemTime,
}

/// A bundle in memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Contents by path within the bundle, such as `metadata/annotations.yaml`.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The Dockerfile, for a bundle in the folder `bundle`.
    pub dockerfile: String,
    /// Warnings and notes.
    pub findings: Vec<Finding>,
}

/// One problem, with its cause and its fix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Its heading in the manual, such as `webhook-no-deployment`.
    pub code: &'static str,
    /// How grave it is.
    pub severity: Severity,
    /// The cause, in one sentence.
    pub message: String,
    /// What to do about it. Empty for a note.
    pub fix: String,
    /// Where it is, if it is anywhere in particular.
    pub place: Option<Place>,
}

/// A position in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// A file's name, `<manifests>` or `<settings>`.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
}

/// A run that found errors.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", findings.iter().filter(|it| it.severity == Severity::Error).map(Finding::to_string).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct Failure {
    /// All findings of the run, with the errors last.
    pub findings: Vec<Finding>,
}

impl Options {
    /// With no settings, and created at the start of 1970, so that the same input gives the same bundle.
    pub fn new(package: impl Into<String>, version: impl Into<String>) -> Options {
        Options {
            package: package.into(),
            version: version.into(),
            settings: String::new(),
            created_at: SystemTime::UNIX_EPOCH,
        }
    }
}

/// Makes a bundle from a stream of YAML or JSON manifests, as `bundlesmith generate bundle` does.
pub fn generate(manifests: &str, options: &Options) -> Result<Generated, Failure> {
    let (generated, findings) = run(Stage::Generate, |report| {
        let start = disk::read_stream(
            "<settings>",
            options.settings.as_bytes(),
            0,
            &mut report.sources,
        )?;
        let mut config = Config::parse(start, &report.sources)?;
        config.package = Some(options.package.clone());
        report.policy = config.policy();
        let recipe = Recipe::new(
            config,
            Some(&options.version),
            &Project::default(),
            &mut report.sources,
        )?;
        let time = options
            .created_at
            .try_into()
            .map_err(|_| say::invalid_time(Pos::NONE))?;

        let start = disk::read_stream(
            "<manifests>",
            manifests.as_bytes(),
            manifests.len(),
            &mut report.sources,
        )?;
        let objects = kube::read(&[start], Origin::Stream, report);
        report.extend(
            objects
                .is_empty()
                .then(|| say::empty_input(start, "<manifests>")),
        );
        report.stop_if_fatal()?;
        let mut bundle = pinned(
            build(objects, &recipe, report)?,
            &recipe,
            Transport::Https,
            report,
        )?;
        stamp(&mut bundle, &recipe.package, &time_text(time));
        report.extend(check::for_any_olm(&bundle));
        let (mut files, dockerfile) =
            recipe.metadata(bundle.files.contains_key(SCORECARD), "bundle")?;
        files.append(&mut bundle.files);
        Ok(Generated {
            files,
            dockerfile,
            findings: Vec::new(),
        })
    })?;
    Ok(Generated {
        findings,
        ..generated
    })
}

/// Holds a bundle's files to the default rules of `bundlesmith bundle validate`, and returns the warnings and notes.
pub fn validate(files: BTreeMap<String, Vec<u8>>) -> Result<Vec<Finding>, Failure> {
    let checked = run(Stage::Validate, |report| {
        let bundle = load::parse("bundle", files, load::Purpose::Validate, report)?;
        report.extend(check::default(&bundle));
        Ok(())
    });
    checked.map(|((), findings)| findings)
}

fn run<T>(
    stage: Stage,
    work: impl FnOnce(&mut Report) -> Outcome<T>,
) -> Result<(T, Vec<Finding>), Failure> {
    let mut report = Report::new(stage);
    let outcome = work(&mut report).and_then(|value| report.stop_on_errors().map(|()| value));
    let value = report.settle(outcome);
    let findings = report
        .shown(Severity::Note)
        .into_iter()
        .map(|(severity, finding)| Finding {
            code: finding.code.name(),
            severity,
            message: finding.cause.clone(),
            fix: finding.fix.clone(),
            place: report.sources.place(finding.pos).map(|it| Place {
                file: it.file.to_owned(),
                line: it.line,
                column: it.column,
            }),
        });
    match value {
        Some(value) => Ok((value, findings.collect())),
        None => Err(Failure {
            findings: findings.collect(),
        }),
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self
            .place
            .as_ref()
            .map(|it| format!("{}:{}:{}: ", it.file, it.line, it.column))
            .unwrap_or_default();
        f.write_str(&printable(&format!(
            "{place}{}[{}]: {}",
            self.severity.name(),
            self.code,
            self.message
        )))
    }
}
