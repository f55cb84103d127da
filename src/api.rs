//! The library's public API, which generates and validates bundles in memory.

use std::collections::BTreeMap;
use std::fmt;
use std::time::SystemTime;

use jiff::Timestamp;

use crate::check;
use crate::disk;
use crate::finding::{self, Code, Outcome, Report, Severity, Stage, printable};
use crate::generate::pin::{Lookup, Pinner};
use crate::generate::previous::replace_previous;
use crate::generate::{Recipe, build, empty_input, stamp, time_text};
use crate::model::kube::{self, Object, Origin};
use crate::model::olm::layout::SCORECARD;
use crate::oci::registry::Transport;
use crate::project::config::Config;
use crate::project::scaffold::Project;
use crate::store::bundle::load;
use crate::text::source::{Pos, Sources};

const MANIFESTS: &str = "<manifests>";
const SETTINGS: &str = "<settings>";

/// The inputs of [`generate()`] other than the manifests.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The name of the operator's OLM package.
    pub package: String,
    /// The operator's semantic version. If empty, the version in the base CSV is used.
    pub version: String,
    /// The text of a `bundlesmith.yaml`. The library reads the files that the text names, and uses
    /// the network only for `useImageDigests`. It reads an `imageLock` but never writes one.
    /// `variants`, `outputDir` and `dockerfile` apply only to the command-line tool.
    pub settings: String,
    /// The time to write into the CSV's `createdAt` annotation.
    pub created_at: SystemTime,
}

/// A generated bundle, held in memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Each file's contents, keyed by its path in the bundle, such as `metadata/annotations.yaml`.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The text of the bundle's Dockerfile, which assumes that the files are in a folder `bundle`.
    pub dockerfile: String,
    /// The warnings and notes that were reported while generating the bundle.
    pub findings: Vec<Finding>,
}

/// An error, warning or note about the input, with its cause and its fix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The code under which the manual explains the finding, such as `webhook-no-deployment`.
    pub code: &'static str,
    /// Whether the finding is an error, a warning or a note.
    pub severity: Severity,
    /// The cause of the finding, in one sentence.
    pub message: String,
    /// Advice on how to fix the problem. Empty if there is none, as for most notes.
    pub fix: String,
    /// The position in the input that the finding points to, if there is one.
    pub place: Option<Place>,
}

/// A file, line and column in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file's name, or `<manifests>` or `<settings>` for text that was passed in memory.
    pub file: String,
    /// The line number, starting at 1.
    pub line: usize,
    /// The column number in characters, starting at 1.
    pub column: usize,
}

/// The error that [`generate()`] and [`validate()`] return when any finding is an error.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", error_lines(findings))]
#[non_exhaustive]
pub struct Failure {
    /// All findings of the run, with the errors last.
    pub findings: Vec<Finding>,
}

impl Options {
    /// Returns options with no settings. `created_at` is the Unix epoch, so that the same input
    /// always gives the same bundle.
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
    let mut report = Report::new(Stage::Generate);
    let outcome = generate_files(manifests, options, &mut report);
    let generated = report.settle(outcome);

    let findings = public_findings(&report);
    match generated {
        Some(generated) => Ok(Generated {
            findings,
            ..generated
        }),
        None => Err(Failure { findings }),
    }
}

/// Checks a bundle's files against the default rules of `bundlesmith bundle validate`. Returns the
/// warnings and notes if there is no error.
pub fn validate(files: BTreeMap<String, Vec<u8>>) -> Result<Vec<Finding>, Failure> {
    let mut report = Report::new(Stage::Validate);
    let outcome = check_files(files, &mut report);
    let is_valid = report.settle(outcome).is_some();

    let findings = public_findings(&report);
    if is_valid {
        Ok(findings)
    } else {
        Err(Failure { findings })
    }
}

/// Generates the bundle. Findings go into `report`, and the result's `findings` is left empty.
fn generate_files(manifests: &str, options: &Options, report: &mut Report) -> Outcome<Generated> {
    let mut recipe = read_recipe(options, report)?;
    let created_at = Timestamp::try_from(options.created_at).map_err(|_| invalid_time())?;
    let objects = read_manifests(manifests, report)?;
    recipe.fill_from_base(&objects);

    let mut bundle = build(objects, &recipe, report)?;
    Pinner::new(Lookup::Missing, Transport::Https).pin(&mut bundle, &recipe.config, report)?;
    replace_previous(&mut bundle, &recipe.config, report)?;
    stamp(&mut bundle, &recipe, &time_text(created_at));
    report.extend(check::for_any_olm(&bundle));

    let has_scorecard = bundle.files.contains_key(SCORECARD);
    let mut metadata = recipe.metadata(has_scorecard, "bundle")?;
    report.check_allow_entries();
    report.stop_on_errors()?;

    bundle.files.append(&mut metadata.files);
    Ok(Generated {
        files: bundle.files,
        dockerfile: metadata.dockerfile.unwrap_or_default(),
        findings: Vec::new(),
    })
}

fn invalid_time() -> finding::Finding {
    Code::InvalidSetting
        .at(Pos::NONE, "`created_at` is beyond the year 9999")
        .help("pass a valid time, such as the current time")
}

fn read_recipe(options: &Options, report: &mut Report) -> Outcome<Recipe> {
    let start = add_source(SETTINGS, &options.settings, &mut report.sources)?;
    let mut config = Config::parse(start, &report.sources)?;
    config.package = Some(options.package.clone());
    report.policy = config.policy();

    let version = Some(options.version.as_str());
    let recipe = Recipe::new(config, version, &Project::default(), &mut report.sources)?;
    Ok(recipe)
}

fn read_manifests(manifests: &str, report: &mut Report) -> Outcome<Vec<Object>> {
    let start = add_source(MANIFESTS, manifests, &mut report.sources)?;
    let objects = kube::read(&[start], Origin::Stream, report);
    if objects.is_empty() {
        report.add(empty_input(start, MANIFESTS));
    }
    report.stop_if_fatal()?;
    Ok(objects)
}

fn add_source(name: &str, text: &str, sources: &mut Sources) -> Result<Pos, finding::Finding> {
    disk::read_stream(name, text.as_bytes(), text.len(), sources)
}

fn check_files(files: BTreeMap<String, Vec<u8>>, report: &mut Report) -> Outcome<()> {
    let bundle = load::parse("bundle", files, load::Purpose::Validate, report)?;
    report.extend(check::default(&bundle));
    report.tolerate_credentials();
    report.stop_on_errors()
}

fn public_findings(report: &Report) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (severity, finding) in report.shown(Severity::Note) {
        findings.push(Finding {
            code: finding.code.name(),
            severity,
            message: finding.cause.clone(),
            fix: finding.fix.sentence.clone(),
            place: public_place(finding.pos, &report.sources),
        });
    }
    // Sort by severity, because `Failure::findings` is documented to have the errors last.
    findings.sort_by_key(|finding| finding.severity);
    findings
}

fn public_place(pos: Pos, sources: &Sources) -> Option<Place> {
    let place = sources.place(pos)?;
    Some(Place {
        file: place.file.to_owned(),
        line: place.line,
        column: place.column,
    })
}

fn error_lines(findings: &[Finding]) -> String {
    let errors = findings.iter().filter(|it| it.severity == Severity::Error);
    let lines: Vec<_> = errors.map(Finding::to_string).collect();
    lines.join("\n")
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match &self.place {
            Some(Place { file, line, column }) => format!("{file}:{line}:{column}: "),
            None => String::new(),
        };
        let severity = self.severity.name();
        let line = format!("{place}{severity}[{}]: {}", self.code, self.message);
        f.write_str(&printable(&line))
    }
}
