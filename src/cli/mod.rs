//! The command line: flags and printing, one file for each command.

mod bundle_validate;
mod explain;
mod flags;
mod generate_bundle;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};

use crate::finding::{Class, Report, Severity, Stage};
use flags::FindingFlags;

/// Turns Kubernetes manifests into an Operator Lifecycle Manager bundle.
#[derive(Debug, Parser)]
#[command(name = "bundlesmith", version, args_override_self = true, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    findings: FindingFlags,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Generate a bundle
    #[command(subcommand)]
    Generate(Generate),
    /// Work with a finished bundle
    #[command(subcommand)]
    Bundle(Bundle),
    Explain(explain::Args),
}

#[derive(Debug, Subcommand)]
enum Bundle {
    Validate(bundle_validate::Args),
}

#[derive(Debug, Subcommand)]
enum Generate {
    Bundle(generate_bundle::Args),
}

impl Cli {
    /// Runs the command, prints what it has to say and returns its exit code.
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut report =
            Report::new(if matches!(self.command, Command::Generate(_)) { Stage::Generate } else { Stage::Validate });
        report.policy = self.findings.policy();
        let prints_findings =
            matches!(&self.command, Command::Bundle(Bundle::Validate(args)) if args.prints_findings());
        let outcome = match self.command {
            Command::Generate(Generate::Bundle(args)) => args.run(&mut report),
            Command::Bundle(Bundle::Validate(args)) => args.run(&mut report),
            Command::Explain(args) => args.run(),
        };
        let output = report.settle(outcome).unwrap_or_default();
        if !prints_findings {
            print(anstream::stderr(), &self.findings.render(&report))?;
        }
        print(std::io::stdout(), &output)?;
        Ok(ExitCode::from(if report.has(Class::Usage) { 2 } else { u8::from(report.count(Severity::Error) > 0) }))
    }
}

/// A reader that has gone away, as `head` does, is no failure.
fn print(mut stream: impl Write, text: &str) -> anyhow::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print"),
    }
}
