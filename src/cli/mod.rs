//! The command line: flags and printing, one file for each command.

mod about;
mod bundle_diff;
mod bundle_push;
mod bundle_render;
mod bundle_validate;
mod catalog;
mod explain;
mod flags;
mod generate_bundle;
mod generate_kustomize;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};

use crate::config::Config;
use crate::finding::{Class, Outcome, Report, Severity, Stage};
use flags::FindingFlags;

/// Turns Kubernetes manifests into an Operator Lifecycle Manager bundle.
#[derive(Debug, Parser)]
#[command(name = "bundlesmith", version, args_override_self = true, max_term_width = 100)]
#[command(after_help = "Example:
  kustomize build config/manifests | bundlesmith generate bundle --version 1.2.3
  bundlesmith bundle validate ./bundle")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The file of settings [default: bundlesmith.yaml, if there is one]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,
    #[command(flatten)]
    findings: FindingFlags,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Generate a bundle, or its base
    #[command(subcommand, after_help = "Example:\n  bundlesmith generate bundle --input-dir deploy --version 1.2.3")]
    Generate(Generate),
    /// Work with a finished bundle
    #[command(subcommand, after_help = "Example:\n  bundlesmith bundle validate ./bundle")]
    Bundle(Bundle),
    /// Work with a file-based catalog
    #[command(subcommand, after_help = "Example:\n  bundlesmith catalog validate ./catalog")]
    Catalog(catalog::Command),
    Explain(explain::Args),
    #[command(flatten)]
    About(about::About),
    Init(NotOffered),
    Create(NotOffered),
    Edit(NotOffered),
    Run(NotOffered),
    Cleanup(NotOffered),
    Scorecard(NotOffered),
    Olm(NotOffered),
}

#[derive(Debug, Subcommand)]
enum Generate {
    Bundle(Box<generate_bundle::Args>),
    /// Generate the files that kustomize builds a bundle's input from
    #[command(subcommand, after_help = "Example:\n  bundlesmith generate kustomize manifests")]
    Kustomize(Kustomize),
    Packagemanifests(NotOffered),
}

#[derive(Debug, Subcommand)]
enum Kustomize {
    Manifests(generate_kustomize::Args),
}

#[derive(Debug, Subcommand)]
enum Bundle {
    Validate(bundle_validate::Args),
    Render(bundle_render::Args),
    Diff(bundle_diff::Args),
    Push(bundle_push::Args),
}

/// A command of operator-sdk's that bundlesmith does not offer
#[derive(Debug, clap::Args)]
#[command(hide = true, disable_help_flag = true)]
struct NotOffered {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    ignored: Vec<std::ffi::OsString>,
}

impl Cli {
    /// Runs the command, prints what it has to say and returns its exit code.
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let (stage, prints_findings) = match &self.command {
            Command::Generate(_) => (Stage::Generate, false),
            Command::Bundle(Bundle::Validate(args)) => (Stage::Validate, args.prints_findings()),
            _ => (Stage::Validate, false),
        };
        let mut report = Report::new(stage);
        report.policy = self.findings.policy();
        let outcome = self.command.run(self.config, self.findings.verbose, &mut report);
        let output = report.settle(outcome).unwrap_or_default();
        // A diff is long, and its verdict belongs after it. Other output is a closing line, or goes to a pipe.
        let is_verdict_last = report.count(Severity::Error) > 0;
        let (before, after) = if is_verdict_last { (output.as_str(), "") } else { ("", output.as_str()) };
        print(std::io::stdout(), before)?;
        if !prints_findings || output.is_empty() {
            print(anstream::stderr(), &self.findings.render(&report))?;
        }
        print(std::io::stdout(), after)?;
        let code = if report.has(Class::Usage) { 2 } else { u8::from(report.count(Severity::Error) > 0) };
        Ok(ExitCode::from(code))
    }
}

impl Command {
    fn run(self, config_path: Option<PathBuf>, verbose: bool, report: &mut Report) -> Outcome<String> {
        let mut config = || -> Outcome<Config> {
            let config = Config::read(config_path.as_deref(), &mut report.sources)?;
            report.policy.fall_back_on(config.policy());
            Ok(config)
        };
        match self {
            Command::Generate(Generate::Bundle(args)) => args.run(config()?, report),
            Command::Generate(Generate::Kustomize(Kustomize::Manifests(args))) => args.run(config()?, report),
            Command::Bundle(Bundle::Validate(args)) => config().and_then(|_| args.run(report)),
            Command::Bundle(Bundle::Render(args)) => config().and_then(|_| args.run(report)),
            Command::Bundle(Bundle::Diff(args)) => config().and_then(|_| args.run(verbose, report)),
            Command::Bundle(Bundle::Push(args)) => args.run(config()?, report),
            Command::Catalog(command) => config().and_then(|_| command.run(report)),
            Command::Explain(explain::Args { topic: Some(explain::Topic::Webhooks(args)), .. }) => {
                args.run(config()?, report)
            }
            Command::Explain(args) => Ok(args.page()),
            Command::About(about) => Ok(about.run()),
            Command::Generate(Generate::Packagemanifests(_)) => not_offered("generate packagemanifests"),
            Command::Init(_) => not_offered("init"),
            Command::Create(_) => not_offered("create"),
            Command::Edit(_) => not_offered("edit"),
            Command::Run(_) => not_offered("run"),
            Command::Cleanup(_) => not_offered("cleanup"),
            Command::Scorecard(_) => not_offered("scorecard"),
            Command::Olm(_) => not_offered("olm"),
        }
    }
}

fn not_offered(name: &str) -> ! {
    let message = format!("bundlesmith does not offer `{name}`; run it with operator-sdk\n");
    clap::Error::raw(clap::error::ErrorKind::InvalidSubcommand, message).exit()
}

/// A reader that has gone away, as `head` does, is no failure.
fn print(mut stream: impl Write, text: &str) -> anyhow::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print"),
    }
}
