//! `catalog validate`

use std::path::PathBuf;

use crate::check;
use crate::cli::flags::{OutputFlag, RegistryFlags};
use crate::finding::{Outcome, Report, count};
use crate::store::catalog::root::Root;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bundlesmith catalog validate ./catalog")]
pub struct Args {
    /// The catalog's folder or image
    catalog: PathBuf,
    #[command(flatten)]
    _output: OutputFlag,
    #[command(flatten)]
    registry: RegistryFlags,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let root = Root::open(&self.catalog, self.registry.transport())?;
        let found = check::catalog::validate_root(&root, report)?;
        let packages = count(found, "package");
        Ok(format!("Catalog is valid ({packages})\n"))
    }
}
