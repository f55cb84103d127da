//! The `bundlesmith` command.

use std::process::ExitCode;

use bundlesmith::cli::Cli;
use clap::Parser;

fn main() -> anyhow::Result<ExitCode> {
    Cli::parse().run()
}
