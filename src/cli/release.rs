//! `release`

use std::path::Path;

use super::bundle_flags::{BundleFlags, Wanted};
use super::flags::{GoBool, OutputFlag};
use super::settings::SettingFlags;
use super::variant_choice::{check_layout, chosen_variants, needs_shared_too, variants_to_release};
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::inspect::diff::{Options, Rule};
use crate::model::catalog::select::parse_version;
use crate::model::olm::OlmVersion;
use crate::project::base::USUAL_DIR;
use crate::project::config::Fill;
use crate::project::scaffold;
use crate::release::pipeline::{Mode, release};
use crate::text::source::Pos;

/// Generate, check and publish a release: its bundle, its catalogs and its submissions
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith release 1.2.0 --dry-run
  bundlesmith release 1.2.0
  bundlesmith release 1.3.0-rc.1 --channels candidate

The settings under `release` say where to publish. Run the same command again to finish a release
that broke off. It runs no git, and prints what to commit.")]
pub struct Args {
    /// The operator's semantic version
    #[arg(value_parser = parse_version)]
    version: semver::Version,
    /// Check everything and print the plan, but write and push nothing
    #[arg(long, go_bool())]
    dry_run: bool,
    /// Release despite the breaking changes that this rule of `bundle diff` finds; repeatable
    #[arg(long, value_name = "RULE", hide_possible_values = true)]
    accept: Vec<Rule>,
    /// The OLM version that upgrades; v1 also refuses schema changes that it cannot prove safe
    #[arg(long, default_value = "v0")]
    olm: OlmVersion,
    #[command(flatten)]
    bundle: BundleFlags,
    #[command(flatten, next_help_heading = "Output")]
    _output: OutputFlag,
}

impl Args {
    pub fn run(self, flags: &SettingFlags, report: &mut Report) -> Outcome<String> {
        let mut settings = flags.settings(report)?;
        check_working_folder(flags.path())?;
        settings.place_assignments(&mut report.sources);
        let flag_policy = report.policy.clone();
        report.policy.fall_back_on(settings.config(None).policy());
        self.bundle.report_swallowed_flags(report);
        self.bundle.check_conflicts(flags)?;

        let mut chosen = chosen_variants(self.bundle.all_variants, flags, &settings)?;
        if chosen == [None] {
            chosen = variants_to_release(&settings, report);
        } else if self.bundle.all_variants && needs_shared_too(&settings) {
            chosen.insert(0, None);
        }
        let config_of = |variant: Option<&str>| self.bundle.config(variant, &settings);
        let mut other_folders = check_layout(&chosen, &settings, config_of, true)?;
        other_folders.fill(&self.version);

        let wanted = Wanted {
            variants: &chosen,
            version: Some(&self.version.to_string()),
            has_manifests: true,
            flag_policy: &flag_policy,
        };
        let products = self.bundle.products(&wanted, &settings, report)?;
        report.extend(self.bundle.unused_flag_finding(&products));
        let mut job = self.bundle.job(products, other_folders)?;

        let mut upgrade = Options {
            olm: self.olm,
            accepted: self.accept,
        };
        // Upgrade edges are set in the catalogs and the hubs too, whose own checks judge them.
        upgrade.accepted.push(Rule::OldNotReached);
        let mode = if self.dry_run {
            Mode::DryRun
        } else {
            Mode::Publish
        };

        let summary = release(&mut job, &upgrade, mode, report)?;
        report.results = summary.to_fields();
        Ok(summary.to_text())
    }
}

/// The `PROJECT` file and the base CSV are looked for in the working folder, as by operator-sdk. A
/// run from elsewhere would miss them in silence, and publish a bundle without them for good.
fn check_working_folder(settings_file: &Path) -> Result<(), Finding> {
    let is_project = |folder: &Path| {
        disk::is_file(folder.join(scaffold::FILE)) || disk::is_folder(folder.join(USUAL_DIR))
    };
    let folder = settings_file.with_file_name(".");
    if !is_project(&folder) || disk::is_same_path(&folder, Path::new(".")) {
        return Ok(());
    }
    let cause = format!(
        "`{}` belongs to a project in another folder, whose `{}` and `{USUAL_DIR}` would not be read",
        settings_file.display(),
        scaffold::FILE
    );
    Err(Code::Usage
        .at(Pos::NONE, cause)
        .help("run `release` in that folder"))
}
