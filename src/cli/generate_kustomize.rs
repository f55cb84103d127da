//! The flags of `generate kustomize manifests`, and what it prints.

use std::ffi::OsString;

use super::flags::{GoBool, OutputFlag, folder};
use crate::finding::{Outcome, Report, count, printable};
use crate::generate::kustomize::Job;
use crate::project::base::USUAL_DIR;
use crate::project::config::Config;

/// Create or update the base CSV, with descriptors from the markers in Go types
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  bundlesmith generate kustomize manifests --interactive=false -q")]
pub struct Args {
    /// The folder of the API types [default: api, or else apis]
    #[arg(long, value_name = "DIR")]
    apis_dir: Option<OsString>,
    /// Read the base from DIR/bases
    #[arg(long, value_name = "DIR", default_value = USUAL_DIR)]
    input_dir: Option<OsString>,
    /// Write the base to DIR/bases, and DIR/kustomization.yaml if there is none
    #[arg(long, value_name = "DIR", default_value = USUAL_DIR)]
    output_dir: Option<OsString>,
    /// The package's name [default: `projectName` in PROJECT]
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// Ask for the operator's name and description on a terminal [default: when there is no base]
    #[arg(long, go_bool())]
    interactive: Option<bool>,
    #[command(flatten)]
    _output: OutputFlag,
}

impl Args {
    pub fn run(self, config: Config, report: &mut Report) -> Outcome<String> {
        let package = self.package.filter(|name| !name.is_empty());
        let job = Job {
            package: package.or(config.package),
            apis_dir: folder(self.apis_dir),
            input_dir: folder(self.input_dir).unwrap_or(USUAL_DIR.into()),
            output_dir: folder(self.output_dir).unwrap_or(USUAL_DIR.into()),
            interactive: self.interactive,
        };
        let changed = job.run(report)?;

        let folder = printable(&job.output_dir.to_string_lossy());
        let files = count(changed, "file");
        Ok(match changed {
            0 => format!("Kustomize files in {folder} are up to date\n"),
            _ => format!("Generated kustomize files in {folder} ({files} changed)\n"),
        })
    }
}
