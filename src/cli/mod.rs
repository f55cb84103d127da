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
mod handover;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};

use crate::finding::{Class, Outcome, Report, Severity, Stage, to_text};
use crate::project::config::Config;
use flags::FindingFlags;

/// Turns Kubernetes manifests into an Operator Lifecycle Manager bundle.
#[derive(Debug, Parser)]
#[command(
    name = "bundlesmith",
    version,
    args_override_self = true,
    max_term_width = 100
)]
#[command(after_help = "Example:
  kustomize build config/manifests | bundlesmith generate bundle --version 1.2.3
  bundlesmith bundle validate ./bundle

operator-sdk's other commands, such as `run` and `scorecard`, are handed to
$BUNDLESMITH_OPERATOR_SDK, or else to the operator-sdk on the PATH.")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The file of settings [default: bundlesmith.yaml, if there is one]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Settings")]
    config: Option<PathBuf>,
    #[command(flatten)]
    findings: FindingFlags,
    // operator-sdk takes it with every command. It chooses how to scaffold, and changes no bundle.
    #[arg(long = "plugins", global = true, hide = true)]
    _plugins: Option<String>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Generate a bundle, or its base
    #[command(
        subcommand,
        after_help = "Example:\n  bundlesmith generate bundle --input-dir deploy --version 1.2.3"
    )]
    Generate(Generate),
    /// Work with a finished bundle
    #[command(
        subcommand,
        after_help = "Example:\n  bundlesmith bundle validate ./bundle"
    )]
    Bundle(Bundle),
    /// Work with a file-based catalog
    #[command(
        subcommand,
        after_help = "Example:\n  bundlesmith catalog validate ./catalog"
    )]
    Catalog(catalog::Command),
    Explain(explain::Args),
    #[command(flatten)]
    About(about::About),
}

#[derive(Debug, Subcommand)]
enum Generate {
    Bundle(Box<generate_bundle::Args>),
    /// Generate the files that kustomize builds a bundle's input from
    #[command(
        subcommand,
        after_help = "Example:\n  bundlesmith generate kustomize manifests"
    )]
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
    Diff(bundle_diff::Args),
    Push(bundle_push::Args),
}

/// Runs the command line of this process, and returns its exit code.
pub fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let Some(name) = handover::command_in(&arguments) else {
        return Cli::parse().run();
    };
    handover::hand_over(name, &arguments).or_else(|finding| {
        let mut report = Report::default();
        report.add(finding);
        print(anstream::stderr(), &to_text(&report, Severity::Warning))?;
        Ok(exit_code(&report))
    })
}

fn exit_code(report: &Report) -> ExitCode {
    ExitCode::from(if report.has(Class::Usage) {
        2
    } else {
        u8::from(report.count(Severity::Error) > 0)
    })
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
        let outcome = self
            .command
            .run(self.config, self.findings.is_verbose(), &mut report);
        let output = report.settle(outcome).unwrap_or_default();
        // A diff is long, and its verdict belongs after it. Other output is a closing line, or goes to a pipe.
        let is_verdict_last = report.count(Severity::Error) > 0;
        let (before, after) = if is_verdict_last {
            (output.as_str(), "")
        } else {
            ("", output.as_str())
        };
        print(std::io::stdout(), before)?;
        if !prints_findings || output.is_empty() {
            print(anstream::stderr(), &self.findings.render(&report))?;
        }
        print(std::io::stdout(), after)?;
        Ok(exit_code(&report))
    }
}

impl Command {
    fn run(
        self,
        config_path: Option<PathBuf>,
        verbose: bool,
        report: &mut Report,
    ) -> Outcome<String> {
        let mut config = || -> Outcome<Config> {
            let config = Config::read(config_path.as_deref(), &mut report.sources)?;
            report.policy.fall_back_on(config.policy());
            Ok(config)
        };
        match self {
            Command::Generate(Generate::Bundle(args)) => args.run(config()?, report),
            Command::Generate(Generate::Kustomize(Kustomize::Manifests(args))) => {
                args.run(config()?, report)
            }
            Command::Bundle(Bundle::Validate(args)) => config().and_then(|_| args.run(report)),
            Command::Bundle(Bundle::Render(args)) => config().and_then(|_| args.run(report)),
            Command::Bundle(Bundle::Diff(args)) => config().and_then(|_| args.run(verbose, report)),
            Command::Bundle(Bundle::Push(args)) => args.run(config()?, report),
            Command::Catalog(command) => config().and_then(|_| command.run(report)),
            Command::Explain(explain::Args {
                topic: Some(explain::Topic::Webhooks(args)),
                ..
            }) => args.run(config()?, report),
            Command::Explain(args) => Ok(args.page()),
            Command::About(about) => Ok(about.run()),
        }
    }
}

/// A reader that has gone away, as `head` does, is no failure.
fn print(mut stream: impl Write, text: &str) -> anyhow::Result<()> {
    match stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.flush())
    {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print"),
    }
}
