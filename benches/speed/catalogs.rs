//! What `catalog validate` costs on real catalogs, beside opm.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::commands::time_catalog;
use crate::measure::{Cost, fastest, measure};

const OPM: &str = "opm";

/// `BENCH_CATALOGS` lists the folders, in the way of `PATH`.
pub fn report(binary: &Path) -> Result<()> {
    let Some(folders) = env::var_os("BENCH_CATALOGS") else {
        println!("catalog validate: not timed, as BENCH_CATALOGS names no folders");
        return Ok(());
    };
    let has_opm = Command::new(OPM).arg("version").output().is_ok();

    for folder in env::split_paths(&folders) {
        let ours = time_catalog(binary, &folder)?;
        let name = folder.display();
        println!("catalog validate, {name}: {ours}");
        if !has_opm {
            println!("  opm is not on the PATH");
            continue;
        }

        let theirs = time_opm(&folder)?;
        let lead = theirs.ms / ours.ms;
        let share = 100.0 * ours.mib / theirs.mib;
        println!("  against opm's {theirs}: {lead:.1} times the speed, {share:.0}% of the memory");
    }
    Ok(())
}

fn time_opm(folder: &Path) -> Result<Cost> {
    fastest(|| {
        let mut command = Command::new(OPM);
        command.arg("validate").arg(folder);
        measure(&mut command, None)?.or_fail(&command)
    })
}
