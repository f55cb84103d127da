//! The `bundlesmith` command.

use std::process::ExitCode;

/// A run is mostly small allocations on several threads, and page faults for them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> anyhow::Result<ExitCode> {
    bundlesmith::cli::main()
}
