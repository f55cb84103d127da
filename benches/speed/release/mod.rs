//! What a release into three catalogs costs, beside operator-sdk, opm and crane doing the same.

mod registry;
mod toolchain;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::cases::{self, Case};
use crate::measure::measure;
use registry::Registry;
use toolchain::Workflow;

/// A small operator, one of the median size and a large one. Each has a `PROJECT` file.
const OPERATORS: [&str; 3] = ["sdk-go-memcached", "metallb", "vault-config"];
const OPENSHIFT_VERSIONS: [&str; 3] = ["v4.16", "v4.17", "v4.18"];
/// The catalogs grow with each release, so the figure is the mean over a series of them.
const RELEASES: usize = 10;

pub fn report(binary: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut cases = cases::all(scratch.path())?;
    if cases.len() > 1 {
        cases.retain(|case| OPERATORS.contains(&case.name.as_str()));
    }

    for case in &cases {
        let work = scratch.path().join("work");
        let ours = mean_ms(case, &work, |host, minor| {
            release(binary, case, &work, host, minor)
        })?;
        println!("release into three catalogs, {}: {ours:.0} ms", case.name);
        if !toolchain::is_installed() {
            println!("  operator-sdk, opm or crane is not on the PATH");
            continue;
        }

        for workflow in [Workflow::Templates, Workflow::Pasting] {
            let theirs = mean_ms(case, &work, |host, minor| {
                toolchain::release(workflow, case, &work, host, minor)
            })?;
            let lead = theirs / ours;
            println!(
                "  operator-sdk, opm and crane {workflow}: {theirs:.0} ms, {lead:.1} times ours"
            );
        }
    }
    Ok(())
}

/// Releases 1.0.0, 1.1.0 and so on into a new registry. `release` returns the milliseconds of one.
fn mean_ms(case: &Case, work: &Path, release: impl Fn(&str, usize) -> Result<f64>) -> Result<f64> {
    let registry = Registry::start()?;
    case.lay_out(work)?;
    let mut total = 0.0;
    for minor in 0..RELEASES {
        total +=
            release(&registry.host, minor).map_err(|error| format!("{}: {error}", case.name))?;
    }
    Ok(total / RELEASES as f64)
}

fn release(binary: &Path, case: &Case, work: &Path, host: &str, minor: usize) -> Result<f64> {
    let mut settings = format!(
        "channels: [stable]\ncsv: {{replaces: auto}}\nfindings: {{allow: [image-placeholder]}}\n\
         release:\n  bundleImage: '{host}/bundle:v{{version}}'\n  catalogs:\n"
    );
    for version in OPENSHIFT_VERSIONS {
        let image = format!("{host}/catalog:{version}");
        settings += &format!("  - {{path: catalogs/{version}, image: '{image}', base: scratch}}\n");
    }
    fs::write(work.join("bundlesmith.yaml"), settings)?;

    let mut command = Command::new(binary);
    command.args(["release", &format!("1.{minor}.0"), "--use-http"]);
    command.args(case.package_flag()).current_dir(work);
    Ok(measure(&mut command, Some(&case.input))?
        .or_fail(&command)?
        .cost
        .ms)
}
