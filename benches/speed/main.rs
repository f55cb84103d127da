//! Times the release binary, one process for each case, beside operator-sdk or an estimate of it.

mod cases;
mod measure;
mod scale;

use std::fs;
use std::path::Path;
use std::process::Command;

use cases::Case;
use measure::{Cost, best, measure};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const BINARY: &str = env!("CARGO_BIN_EXE_bundlesmith");
const SDK: &str = "operator-sdk";
/// operator-sdk 1.38 on the real operators, as multiples of `gzip -6` on their inputs, and its peak memory.
const GENERATE_IN_GZIPS: f64 = 21.0;
const VALIDATE_IN_GZIPS: f64 = 24.0;
const SDK_MIB: f64 = 93.0;

struct Row {
    name: String,
    ours: [Cost; 2],
    theirs: [Cost; 2],
}

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let has_sdk = Command::new(SDK).arg("version").output().is_ok();
    println!(
        "{:28} {:>11} {:>11} {:>6} {:>15}",
        "case", "generate ms", "validate ms", "MiB", "operator-sdk ms"
    );
    let mut rows = Vec::new();
    for case in cases::all(scratch.path())? {
        let (ours, theirs) = (
            both(BINARY, &case)?,
            if has_sdk {
                both(SDK, &case)?
            } else {
                estimate(&case)?
            },
        );
        println!(
            "{:28} {:11.1} {:11.1} {:6.1} {:15.0}",
            case.name, ours[0].ms, ours[1].ms, ours[0].mib, theirs[0].ms
        );
        rows.push(Row {
            name: case.name,
            ours,
            theirs,
        });
    }
    println!(
        "\noperator-sdk's figures are {}.",
        if has_sdk {
            "measured"
        } else {
            "estimated from gzip -6 in this run"
        }
    );
    for (index, command) in ["generate bundle", "bundle validate"].iter().enumerate() {
        let (ours, theirs): (f64, f64) = (
            rows.iter().map(|row| row.ours[index].ms).sum(),
            rows.iter().map(|row| row.theirs[index].ms).sum(),
        );
        println!(
            "{command}, total: {ours:.0} ms against {theirs:.0} ms, {:.1} times the speed",
            theirs / ours
        );
    }
    let most = |key: fn(&Row) -> f64| {
        rows.iter()
            .max_by(|a, b| key(a).total_cmp(&key(b)))
            .ok_or("there are no cases")
    };
    for (what, row) in [
        ("slowest case", most(|row| row.ours[0].ms)?),
        (
            "smallest lead",
            most(|row| row.ours[0].ms / row.theirs[0].ms)?,
        ),
    ] {
        println!(
            "{what}, {}: {:.1} ms, {:.1} times the speed",
            row.name,
            row.ours[0].ms,
            row.theirs[0].ms / row.ours[0].ms
        );
    }
    let row = most(|row| row.ours[0].mib)?;
    println!(
        "peak memory, {}: {:.1} MiB against {:.0} MiB",
        row.name, row.ours[0].mib, row.theirs[0].mib
    );
    scale::report(scratch.path())?;
    println!("binary: {:.1} MB", fs::metadata(BINARY)?.len() as f64 / 1e6);
    Ok(())
}

/// Each run of `generate` starts in a folder without a bundle, so every file is written.
fn generate(program: &str, case: &Case, work: &Path) -> Result<Cost> {
    best(|| {
        case.lay_out(work)?;
        let (cost, succeeded) = measure(
            Command::new(program)
                .args(["generate", "bundle"])
                .args(&case.args)
                .current_dir(work),
            Some(&case.input),
        )?;
        if succeeded {
            Ok(cost)
        } else {
            Err(format!("{program} fails on {}", case.name).into())
        }
    })
}

/// Some real bundles are invalid, so `validate` may fail.
fn both(program: &str, case: &Case) -> Result<[Cost; 2]> {
    let scratch = tempfile::tempdir()?;
    let work = scratch.path().join("work");
    let generated = generate(program, case, &work)?;
    Ok([
        generated,
        best(|| {
            Ok(measure(
                Command::new(program)
                    .args(["bundle", "validate", "./bundle"])
                    .current_dir(&work),
                None,
            )?
            .0)
        })?,
    ])
}

fn estimate(case: &Case) -> Result<[Cost; 2]> {
    let gzip = best(|| Ok(measure(Command::new("gzip").arg("-6"), Some(&case.input))?.0))?;
    Ok([GENERATE_IN_GZIPS, VALIDATE_IN_GZIPS].map(|times| Cost {
        ms: gzip.ms * times,
        mib: SDK_MIB,
    }))
}
