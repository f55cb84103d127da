//! `generate kustomize manifests`

use std::path::PathBuf;

use super::flags::GoBool;
use crate::config::Config;
use crate::csv::base::USUAL_DIR;
use crate::finding::{Outcome, Report, count, printable};
use crate::kustomize::Job;

/// Create or update the base CSV, with descriptors from the markers in Go types
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  bundlesmith generate kustomize manifests --interactive=false -q")]
pub struct Args {
    /// The folder of the API types [default: api, or else apis]
    #[arg(long, value_name = "DIR")]
    apis_dir: Option<PathBuf>,
    /// Read the base from DIR/bases
    #[arg(long, value_name = "DIR", default_value = USUAL_DIR)]
    input_dir: PathBuf,
    /// Write the base to DIR/bases, and DIR/kustomization.yaml if there is none
    #[arg(long, value_name = "DIR", default_value = USUAL_DIR)]
    output_dir: PathBuf,
    /// The package's name [default: `projectName` in PROJECT]
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// Ask for the operator's name and description on a terminal [default: when there is no base]
    #[arg(long, go_bool())]
    interactive: Option<bool>,
    /// Print findings only
    #[arg(short, long, go_bool())]
    quiet: Option<bool>,
}

impl Args {
    pub fn run(self, config: Config, report: &mut Report) -> Outcome<String> {
        let Args { apis_dir, input_dir, output_dir, package, interactive, quiet } = self;
        let folder = printable(&output_dir.to_string_lossy());
        let changed =
            Job { package: package.or(config.package), apis_dir, input_dir, output_dir, interactive }.run(report)?;
        Ok(match changed {
            _ if quiet == Some(true) => String::new(),
            0 => format!("Kustomize files in {folder} are up to date\n"),
            _ => format!("Generated kustomize files in {folder} ({} changed)\n", count(changed, "file")),
        })
    }
}
