//! `config init`

use std::ffi::OsString;

use super::flags::{FindingFlags, GoBool, flags_conflict, folder};
use super::settings::SettingFlags;
use crate::finding::{Outcome, Report, printable};
use crate::init::{self, Proposal, Request, Source};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Init(Args),
}

/// Write a commented bundlesmith.yaml for the project in the working folder
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith config init
  bundlesmith config init --chart charts/widget --package widget-operator --dry-run")]
pub struct Args {
    /// The package's name [default: the committed bundle's, or `projectName` in PROJECT]
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// Take the manifests from this folder
    #[arg(long, value_name = "DIR", group = "input")]
    input_dir: Option<OsString>,
    /// Take the manifests from `kustomize build DIR`
    #[arg(long, value_name = "DIR", group = "input")]
    kustomize_dir: Option<OsString>,
    /// Take the manifests from `helm template DIR`
    #[arg(long, value_name = "DIR", group = "input")]
    chart: Option<OsString>,
    /// The committed bundle that the settings should give [default: bundle]
    #[arg(long, value_name = "DIR")]
    bundle: Option<OsString>,
    /// Print the settings instead of writing them
    #[arg(long, go_bool())]
    dry_run: bool,
}

impl Command {
    pub fn run(
        self,
        settings: &SettingFlags,
        findings: &FindingFlags,
        report: &mut Report,
    ) -> Outcome<String> {
        let Command::Init(args) = self;
        if let Some(flag) = settings.first_override() {
            return Err(flags_conflict(flag, "config init").into());
        }
        let file = settings.path();
        if !args.dry_run {
            init::check_absent(file)?;
        }

        let sources = [
            folder(args.input_dir).map(Source::Folder),
            folder(args.kustomize_dir).map(Source::Kustomization),
            folder(args.chart).map(Source::chart),
        ];
        let request = Request {
            file,
            source: sources.into_iter().flatten().next(),
            package: args.package.filter(|name| !name.is_empty()),
            bundle: folder(args.bundle),
        };
        let Proposal {
            text,
            found,
            advice,
        } = init::propose(&request, report)?;
        // `--deny` may have made an error of a warning, and a run that fails writes nothing.
        report.stop_on_errors()?;
        if args.dry_run {
            // Standard output holds only the settings, so that it can be redirected to a file.
            report.remarks.push(found + advice.trim_end());
            return Ok(text);
        }
        init::write(file, &text)?;
        let name = printable(&file.to_string_lossy());
        Ok(findings.closing(format!("{found}\nWrote {name}\n{advice}")))
    }
}
