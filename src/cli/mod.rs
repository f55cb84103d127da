//! The command line: flags and printing, one file for each command.

mod about;
mod bundle_diff;
mod bundle_flags;
mod bundle_images;
mod bundle_install;
mod bundle_preview;
mod bundle_push;
mod bundle_render;
mod bundle_submit;
mod bundle_uninstall;
mod bundle_validate;
mod catalog;
mod cluster_flags;
mod config_init;
mod explain;
mod flags;
mod generate_bundle;
mod generate_kustomize;
mod handover;
mod image_flags;
mod print;
mod release;
mod settings;
mod variant_choice;

use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::finding::{Class, Outcome, Report, Severity, Stage, machine, progress, to_text};
use crate::generate::trace_findings;
use crate::project::config::Config;
use flags::{FindingFlags, OUTPUT, Output};
use settings::SettingFlags;

/// Turns Kubernetes manifests into an Operator Lifecycle Manager bundle.
#[derive(Debug, Parser)]
#[command(name = "bundlesmith", version)]
#[command(args_override_self = true, max_term_width = 100)]
#[command(after_help = "Example:
  kustomize build config/manifests | bundlesmith generate bundle --version 1.2.3
  bundlesmith bundle validate ./bundle

operator-sdk's other commands, such as `run` and `scorecard`, are handed to
$BUNDLESMITH_OPERATOR_SDK, or else to the operator-sdk on the PATH.")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    findings: FindingFlags,
    // operator-sdk accepts `--plugins` on any command. It only affects scaffolding: we ignore it.
    #[arg(long = "plugins", global = true, hide = true)]
    _plugins: Option<String>,
}

#[derive(Debug, Subcommand)]
enum Command {
    Release(Box<release::Args>),
    /// Generate a bundle, or its base CSV
    #[command(subcommand)]
    #[command(after_help = "Example:
  bundlesmith generate bundle --input-dir deploy --version 1.2.3")]
    Generate(Generate),
    /// Work with a finished bundle
    #[command(subcommand)]
    #[command(after_help = "Example:\n  bundlesmith bundle validate ./bundle")]
    Bundle(Bundle),
    /// Work with a file-based catalog
    #[command(subcommand)]
    #[command(after_help = "Example:\n  bundlesmith catalog validate ./catalog")]
    Catalog(catalog::Command),
    /// Work with the settings file
    #[command(subcommand)]
    #[command(after_help = "Example:\n  bundlesmith config init")]
    Config(config_init::Command),
    Explain(explain::Args),
    #[command(flatten)]
    About(about::About),
}

#[derive(Debug, Subcommand)]
enum Generate {
    Bundle(Box<generate_bundle::Args>),
    /// Generate the files that kustomize builds a bundle's input from
    #[command(subcommand)]
    #[command(after_help = "Example:\n  bundlesmith generate kustomize manifests")]
    Kustomize(Kustomize),
}

#[derive(Debug, Subcommand)]
enum Kustomize {
    Manifests(generate_kustomize::Args),
}

#[derive(Debug, Subcommand)]
enum Bundle {
    Validate(bundle_validate::Args),
    Render(bundle_render::Args),
    Preview(bundle_preview::Args),
    Images(bundle_images::Args),
    Diff(bundle_diff::Args),
    Push(bundle_push::Args),
    Install(bundle_install::Args),
    Uninstall(bundle_uninstall::Args),
    Submit(bundle_submit::Args),
}

/// Runs the command line of this process, and returns its exit code.
pub fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let Some(name) = handover::command_in(&arguments) else {
        let matches = Cli::command().get_matches();
        return Cli::from_arg_matches(&matches)?.run(&matches);
    };

    match handover::hand_over(name, &arguments) {
        Ok(code) => Ok(code),
        Err(finding) => {
            let mut report = Report::default();
            report.add(finding);
            print::findings(&to_text(&report, Severity::Warning))?;
            Ok(exit_code(&report))
        }
    }
}

fn exit_code(report: &Report) -> ExitCode {
    if report.has(Class::Usage) {
        ExitCode::from(2)
    } else if report.count(Severity::Error) > 0 {
        ExitCode::from(1)
    } else {
        ExitCode::SUCCESS
    }
}

impl Cli {
    /// Runs the command, prints its output and findings, and returns its exit code.
    fn run(self, matches: &ArgMatches) -> anyhow::Result<ExitCode> {
        progress::IS_HIDDEN.store(self.findings.hides_progress(), Ordering::Relaxed);
        let mut report = Report::new(match self.command {
            Command::Generate(_) | Command::Config(_) => Stage::Generate,
            _ => Stage::Validate,
        });
        report.policy = self.findings.policy();
        let format = match &self.command {
            Command::Bundle(Bundle::Validate(args)) if args.list_optional => None,
            _ => output_flag_in(matches),
        };

        let outcome = self
            .command
            .run(&self.settings, &self.findings, &mut report);
        if outcome.is_ok() {
            report.check_allow_flags();
        }
        let output = report.settle(outcome).unwrap_or_default();

        let least = self.findings.least_severity_shown();
        trace_findings(&mut report, least);
        match format {
            Some(Output::Json) => print::output(&machine::to_json(&report, least))?,
            Some(Output::JsonAlpha1) => print::output(&machine::to_sdk_json(&report))?,
            // A diff is long, so the error that sums it up goes after it.
            _ if report.count(Severity::Error) > 0 => {
                print::output(&output)?;
                print::findings(&self.findings.render(&report))?;
            }
            _ => {
                print::findings(&self.findings.render(&report))?;
                print::output(&output)?;
            }
        }
        Ok(exit_code(&report))
    }
}

/// The value of the innermost subcommand's `OutputFlag`, if it has that flag.
fn output_flag_in(matches: &ArgMatches) -> Option<Output> {
    match matches.subcommand() {
        Some((_, inner)) => output_flag_in(inner),
        None => matches.try_get_one(OUTPUT).ok()?.copied(),
    }
}

impl Command {
    /// Runs the command, and returns the text for standard output.
    fn run(
        self,
        settings: &SettingFlags,
        findings: &FindingFlags,
        report: &mut Report,
    ) -> Outcome<String> {
        match self {
            Command::Release(args) => args.run(settings, report),
            Command::Generate(Generate::Bundle(args)) => args.run(settings, findings, report),
            Command::Generate(Generate::Kustomize(Kustomize::Manifests(args))) => {
                let config = settings.config(None, report)?;
                Ok(findings.closing(args.run(config, report)?))
            }
            Command::Bundle(command) => {
                let config = settings.config(command.folder(), report)?;
                command.run(config, findings, report)
            }
            Command::Catalog(command) => {
                settings.config(None, report)?;
                command.run(findings, report)
            }
            Command::Config(command) => command.run(settings, findings, report),
            Command::Explain(args) => match args.topic {
                Some(explain::Topic::Webhooks(webhooks)) => {
                    let config = settings.config(None, report)?;
                    webhooks.run(config, report)
                }
                Some(explain::Topic::Install(install)) => {
                    settings.config(None, report)?;
                    Ok(findings.closing(install.run(report)?))
                }
                None => Ok(args.page()),
            },
            Command::About(about) => Ok(about.run()),
        }
    }
}

impl Bundle {
    /// The bundle argument, for the commands that take their variant from the bundle's folder.
    fn folder(&self) -> Option<&Path> {
        match self {
            Bundle::Validate(args) => args.bundle.as_deref(),
            Bundle::Render(args) => Some(&args.bundle),
            Bundle::Preview(args) => Some(&args.bundle),
            Bundle::Push(args) => Some(&args.bundle),
            Bundle::Install(args) => Some(&args.bundle),
            Bundle::Submit(args) => Some(&args.bundle),
            _ => None,
        }
    }

    fn run(self, config: Config, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        match self {
            Bundle::Validate(args) => args.run(findings, report),
            Bundle::Render(args) => args.run(report),
            Bundle::Preview(args) => args.run(findings, report),
            Bundle::Images(args) => args.run(report),
            Bundle::Diff(args) => args.run(findings.verbose, report),
            Bundle::Push(args) => args.run(config, report),
            Bundle::Install(args) => args.run(config, findings, report),
            Bundle::Uninstall(args) => Ok(findings.closing(args.run()?)),
            Bundle::Submit(args) => Ok(findings.closing(args.run(config, report)?)),
        }
    }
}
