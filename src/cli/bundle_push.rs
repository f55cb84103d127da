//! `bundle push`

use std::path::PathBuf;

use super::flags::{DestinationArgs, RegistryFlags};
use crate::finding::{Outcome, Report};
use crate::project::config::Config;
use crate::release::push;

/// Validate a bundle, push its image, and print the digest
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith bundle push ./bundle example.com/widget-bundle:1.2.3
  bundlesmith bundle push ./bundle --oci-layout ./image")]
pub struct Args {
    /// The bundle's folder
    pub bundle: PathBuf,
    #[command(flatten)]
    to: DestinationArgs,
    #[command(flatten)]
    registry: RegistryFlags,
}

impl Args {
    pub fn run(self, config: Config, report: &mut Report) -> Outcome<String> {
        let destination = self.to.destination();
        let labels = config.dockerfile_labels;
        let transport = self.registry.transport();

        let digest = push::push(&self.bundle, &destination, labels, transport, report)?;
        Ok(format!("{digest}\n"))
    }
}
