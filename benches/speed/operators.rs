//! What the bundle commands cost on real operators, beside operator-sdk or an estimate of it.

use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::cases::{self, Case};
use crate::commands::{Costs, estimate_sdk, time_both};

const SDK: &str = "operator-sdk";

struct Row {
    name: String,
    ours: Costs,
    theirs: Costs,
}

pub fn report(binary: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let rows = time_cases(binary, cases::all(scratch.path())?)?;

    print_total("generate bundle", &rows, |costs| costs.generate.ms);
    print_total("bundle validate", &rows, |costs| costs.validate.ms);
    print_extremes(&rows)
}

/// Prints each row as soon as it is known.
fn time_cases(binary: &Path, cases: Vec<Case>) -> Result<Vec<Row>> {
    let has_sdk = Command::new(SDK).arg("version").output().is_ok();
    println!(
        "{:28} {:>11} {:>11} {:>6} {:>15}",
        "case", "generate ms", "validate ms", "MiB", "operator-sdk ms"
    );

    let mut rows = Vec::new();
    for case in cases {
        let ours = time_both(binary, &case)?;
        let theirs = if has_sdk {
            time_both(Path::new(SDK), &case)?
        } else {
            estimate_sdk(&case)?
        };
        let name = case.name;
        println!(
            "{name:28} {:11.1} {:11.1} {:6.1} {:15.0}",
            ours.generate.ms, ours.validate.ms, ours.generate.mib, theirs.generate.ms
        );
        rows.push(Row { name, ours, theirs });
    }

    if has_sdk {
        println!("\noperator-sdk's figures are measured.");
    } else {
        println!("\noperator-sdk's figures are estimated from gzip -6 in this run.");
    }
    Ok(rows)
}

fn print_total(command: &str, rows: &[Row], ms_of: fn(&Costs) -> f64) {
    let ours: f64 = rows.iter().map(|row| ms_of(&row.ours)).sum();
    let theirs: f64 = rows.iter().map(|row| ms_of(&row.theirs)).sum();
    let lead = theirs / ours;
    println!("{command}, total: {ours:.0} ms against {theirs:.0} ms, {lead:.1} times the speed");
}

/// The cases in which `generate bundle` does worst.
fn print_extremes(rows: &[Row]) -> Result<()> {
    let slowest = highest(rows, |row| row.ours.generate.ms)?;
    print_speed("slowest case", slowest);

    let closest = highest(rows, |row| row.ours.generate.ms / row.theirs.generate.ms)?;
    print_speed("smallest lead", closest);

    let largest = highest(rows, |row| row.ours.generate.mib)?;
    println!(
        "peak memory, {}: {:.1} MiB against {:.0} MiB",
        largest.name, largest.ours.generate.mib, largest.theirs.generate.mib
    );
    Ok(())
}

fn highest(rows: &[Row], key: fn(&Row) -> f64) -> Result<&Row> {
    let row = rows.iter().max_by(|a, b| key(a).total_cmp(&key(b)));
    Ok(row.ok_or("there are no cases")?)
}

fn print_speed(what: &str, row: &Row) {
    let ms = row.ours.generate.ms;
    let lead = row.theirs.generate.ms / ms;
    println!(
        "{what}, {}: {ms:.1} ms, {lead:.1} times the speed",
        row.name
    );
}
