//! `generate bundle`

use std::path::PathBuf;

use super::bundle_flags::{BundleFlags, Wanted};
use super::flags::{FindingFlags, GoBool, OUTPUT, OutputFlag, flags_conflict};
use super::settings::SettingFlags;
use super::variant_choice::{check_layout, chosen_variants, unbuilt_variants_remark};
use crate::finding::{Code, Finding, Outcome, Report, count, printable};
use crate::generate::fix::{Fixer, ask_for_answers};
use crate::generate::{Action, BundleSpec, BundleSummary, Job, JobSummary, parse_version};
use crate::project::config::{Fill, Settings};
use crate::text::source::Pos;

/// Write a bundle and its Dockerfile from Kubernetes manifests
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kustomize build config/manifests | bundlesmith generate bundle --version 1.2.3
  bundlesmith generate bundle --input-dir deploy --package widget-operator --version 1.2.3")]
pub struct Args {
    /// The operator's semantic version [default: the base CSV's]
    #[arg(short, long)]
    version: Option<String>,
    #[command(flatten)]
    bundle: BundleFlags,
    /// Generate the manifests; with neither this nor --metadata, both are generated
    #[arg(long, go_bool(), help_heading = "Output")]
    manifests: Option<bool>,
    /// Generate annotations.yaml and bundle.Dockerfile
    #[arg(long, go_bool(), help_heading = "Output")]
    metadata: Option<bool>,
    /// Replace existing metadata and Dockerfile [default: true]
    #[arg(long, go_bool(), help_heading = "Output")]
    overwrite: Option<bool>,
    /// Print the manifests instead of writing them
    #[arg(long, go_bool(), help_heading = "Output", conflicts_with = OUTPUT)]
    stdout: bool,
    /// Write nothing: print what would change, and exit 1 if anything would
    #[arg(long, go_bool(), help_heading = "Output", conflicts_with = "stdout")]
    check: bool,
    /// Write the safe fixes into bundlesmith.yaml, and generate with them; --check only shows them
    #[arg(long, go_bool(), help_heading = "Output")]
    fix: bool,
    #[command(flatten, next_help_heading = "Output")]
    _output: OutputFlag,
}

impl Args {
    pub fn run(
        self,
        flags: &SettingFlags,
        findings: &FindingFlags,
        report: &mut Report,
    ) -> Outcome<String> {
        let mut settings = flags.settings(report)?;
        settings.place_assignments(&mut report.sources);
        let flag_policy = report.policy.clone();
        report.policy.fall_back_on(settings.config(None).policy());
        self.bundle.report_swallowed_flags(report);
        self.check_conflicts(flags)?;

        let chosen = chosen_variants(self.bundle.all_variants, flags, &settings)?;
        let config_of = |variant: Option<&str>| self.bundle.config(variant, &settings);
        let mut other_folders = check_layout(&chosen, &settings, config_of, self.writes_files())?;
        if let Some(version) = parse_version(self.version.as_deref())? {
            other_folders.fill(&version);
        }
        if chosen == [None] && !other_folders.is_empty() {
            report.remarks.push(unbuilt_variants_remark(&settings));
        }

        let wanted = Wanted {
            variants: &chosen,
            version: self.version.as_deref(),
            has_manifests: self.has_manifests(),
            flag_policy: &flag_policy,
        };
        let products_of = |settings: &Settings, report: &mut Report| {
            self.bundle.products(&wanted, settings, report)
        };
        let products = products_of(&settings, report)?;
        report.extend(self.bundle.unused_flag_finding(&products));
        let mut job = self.job(products, other_folders)?;
        let inputs = job.read_inputs(report)?;
        if !self.fix {
            let finished = job.run(inputs, report)?;
            return Ok(describe(&job, finished, findings));
        }

        let fixer = Fixer {
            path: flags.path(),
            settings: &settings,
            inputs: &inputs,
            products_of: &products_of,
        };
        let fixes = fixer.find(&job, report)?;
        if !fixes.is_empty() {
            if job.action == Action::Check {
                return Ok(fixer.show(&fixes, report));
            }
            job.products = fixer.write(&fixes, report)?;
        }
        let outcome = job.run(inputs, report);
        fixes.explain_refusals(report);
        let finished = outcome?;
        for (product, done) in job.products.iter().zip(&finished.products) {
            let lines = ask_for_answers(product, &done.unanswered_claims);
            report.remarks.extend(lines);
        }
        Ok(describe(&job, finished, findings))
    }

    fn check_conflicts(&self, flags: &SettingFlags) -> Result<(), Finding> {
        let is_printed = self.action() == Action::Print;
        if is_printed && self.bundle.names_folder() {
            return Err(flags_conflict("--stdout", "--output-dir"));
        }
        if is_printed && self.bundle.all_variants {
            return Err(flags_conflict("--all-variants", "--stdout"));
        }

        if self.fix && !self.has_manifests() {
            let cause = "`--fix` needs the manifests, but this run generates only the metadata";
            return Err(Code::Usage.at(Pos::NONE, cause).help("add `--manifests`"));
        }

        self.bundle.check_conflicts(flags)
    }

    fn has_manifests(&self) -> bool {
        self.manifests.unwrap_or(self.metadata.is_none())
    }

    fn writes_files(&self) -> bool {
        self.action() != Action::Print || self.metadata == Some(true)
    }

    fn action(&self) -> Action {
        if self.stdout {
            Action::Print
        } else if self.check {
            Action::Check
        } else {
            Action::Write
        }
    }

    fn job(&self, products: Vec<BundleSpec>, other_folders: Vec<PathBuf>) -> Result<Job, Finding> {
        let action = self.action();
        let has_neither_flag = self.manifests.is_none() && self.metadata.is_none();
        let metadata_by_default = has_neither_flag && action != Action::Print;

        Ok(Job {
            metadata: self.metadata.unwrap_or(metadata_by_default),
            overwrite: self.overwrite.unwrap_or(true),
            action,
            ..self.bundle.job(products, other_folders)?
        })
    }
}

/// The text for standard output.
fn describe(job: &Job, finished: JobSummary, findings: &FindingFlags) -> String {
    let mut output = String::new();
    for (product, done) in job.products.iter().zip(finished.products) {
        output += &done.printed;
        output += &findings.closing(closing_line(job.action, product, &done));
    }
    output += &finished.lock_diffs;
    for path in finished.written_locks {
        let path = printable(&path.to_string_lossy());
        output += &findings.closing(format!("Updated {path}\n"));
    }
    output
}

/// The closing line for one bundle. It is empty where manifests or diffs are printed.
fn closing_line(action: Action, product: &BundleSpec, done: &BundleSummary) -> String {
    let folder = printable(&product.destination.folder.to_string_lossy());
    let files = count(done.files, "file");
    let changed = done.changed;
    // With the setting, a pipe may have been ignored, so say which input was used.
    let from = match &product.input {
        Some(input) if product.recipe.config.has_input() => printable(&format!(", from {input}")),
        _ => String::new(),
    };
    match action {
        Action::Print => String::new(),
        _ if changed == 0 => format!("Bundle in {folder} is up to date ({files}){from}\n"),
        Action::Check => String::new(),
        Action::Write => {
            format!("Generated bundle in {folder} ({files}, {changed} changed){from}\n")
        }
    }
}
