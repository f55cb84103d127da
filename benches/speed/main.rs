//! Times the binary at `BENCH_BINARY`, one process for each case, beside operator-sdk, opm and crane.
//! The arguments name the sections to run. With none, all run.

mod cases;
mod catalogs;
mod commands;
mod made_catalog;
mod measure;
mod operators;
mod release;
mod scale;
#[path = "../../tests/real/server.rs"]
mod server;

use std::path::Path;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Prints its figures for the binary.
type Section = fn(&Path) -> Result<()>;

const SECTIONS: [(&str, Section); 4] = [
    ("operators", operators::report),
    ("catalogs", catalogs::report),
    ("release", release::report),
    ("scale", scale::report),
];

fn main() -> Result<()> {
    let path = env::var("BENCH_BINARY").map_err(|_| "set BENCH_BINARY, or run make bench")?;
    // Each run has a working folder of its own.
    let binary = fs::canonicalize(&path).map_err(|error| format!("{path}: {error}"))?;

    for report in chosen_sections()? {
        report(&binary)?;
        println!();
    }

    let megabytes = fs::metadata(&binary)?.len() as f64 / 1e6;
    println!("binary: {megabytes:.1} MB");
    let floor = measure::memory_floor()?;
    println!("A peak above {floor:.1} MiB is the process's own, and not the benchmark's.");
    Ok(())
}

fn chosen_sections() -> Result<Vec<Section>> {
    // Cargo adds `--bench`.
    let names: Vec<_> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if names.is_empty() {
        return Ok(SECTIONS.map(|(_, section)| section).to_vec());
    }
    names.iter().map(|name| section_named(name)).collect()
}

fn section_named(wanted: &str) -> Result<Section> {
    if let Some((_, section)) = SECTIONS.iter().find(|(name, _)| *name == wanted) {
        return Ok(*section);
    }
    let names = SECTIONS.map(|(name, _)| name).join(", ");
    Err(format!("there is no section {wanted}, only {names}").into())
}
