//! The `bundlesmith` command.

use std::process::ExitCode;

use bundlesmith::cli::Cli;
use clap::Parser;

/// A run is mostly small allocations on several threads, and page faults for them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> anyhow::Result<ExitCode> {
    Cli::parse().run()
}
