//! `catalog push`

use std::path::PathBuf;

use crate::cli::flags::{DestinationArgs, RegistryFlags};
use crate::finding::{Outcome, Report};
use crate::model::known_versions::OPM_IMAGE;
use crate::release::catalog::push::{BaseChoice, push};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith catalog push ./catalog example.com/widget-catalog:latest
  bundlesmith catalog push ./catalog --base scratch --oci-layout ./image")]
pub struct Args {
    /// The catalog's folder
    catalog: PathBuf,
    #[command(flatten)]
    to: DestinationArgs,
    /// An image with /bin/opm to build on, or `scratch` for the files alone
    #[arg(long, value_name = "IMAGE", default_value = OPM_IMAGE)]
    base: String,
    #[command(flatten)]
    registry: RegistryFlags,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let base = BaseChoice::named(&self.base);
        let destination = self.to.destination();
        let transport = self.registry.transport();

        let digest = push(&self.catalog, &destination, &base, transport, report)?;
        Ok(format!("{digest}\n"))
    }
}
