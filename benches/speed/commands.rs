//! What the commands cost on one case.

use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::cases::Case;
use crate::measure::{Cost, fastest, measure};

/// operator-sdk 1.38 on the real operators, as multiples of `gzip -6` on their inputs, and its
/// peak memory.
const GENERATE_IN_GZIPS: f64 = 21.0;
const VALIDATE_IN_GZIPS: f64 = 24.0;
const SDK_MIB: f64 = 93.0;

pub struct Costs {
    pub generate: Cost,
    pub validate: Cost,
}

pub fn time_both(program: &Path, case: &Case) -> Result<Costs> {
    let scratch = tempfile::tempdir()?;
    let work = scratch.path().join("work");
    let generate = time_generate(program, case, &work)?;
    let validate = time_validate(program, &work)?;
    Ok(Costs { generate, validate })
}

/// Each run starts in a folder without a bundle, so every file is written.
pub fn time_generate(program: &Path, case: &Case, work: &Path) -> Result<Cost> {
    fastest(|| {
        case.lay_out(work)?;
        let mut command = Command::new(program);
        command.args(["generate", "bundle"]).args(&case.args);
        command.current_dir(work);
        measure(&mut command, Some(&case.input))?.or_fail(&command)
    })
    .map_err(|error| format!("{}: {error}", case.name).into())
}

/// Some real bundles are invalid, so a run may fail.
fn time_validate(program: &Path, work: &Path) -> Result<Cost> {
    fastest(|| {
        let mut command = Command::new(program);
        command.args(["bundle", "validate", "./bundle"]);
        command.current_dir(work);
        measure(&mut command, None)
    })
}

pub fn time_catalog(binary: &Path, folder: &Path) -> Result<Cost> {
    fastest(|| {
        let mut command = Command::new(binary);
        command.args(["catalog", "validate"]).arg(folder);
        measure(&mut command, None)?.or_fail(&command)
    })
}

pub fn estimate_sdk(case: &Case) -> Result<Costs> {
    let gzip = fastest(|| measure(Command::new("gzip").arg("-6"), Some(&case.input)))?;
    let cost_of = |gzips: f64| Cost {
        ms: gzip.ms * gzips,
        mib: SDK_MIB,
    };
    Ok(Costs {
        generate: cost_of(GENERATE_IN_GZIPS),
        validate: cost_of(VALIDATE_IN_GZIPS),
    })
}
