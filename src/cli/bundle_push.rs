//! `bundle push`

use std::path::PathBuf;

use super::flags::RegistryFlags;
use crate::finding::{Outcome, Report};
use crate::publish;

/// Validate a bundle, push its image, and print the digest
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith bundle push ./bundle example.com/widget-bundle:1.2.3
  bundlesmith bundle push ./bundle --oci-layout ./image")]
pub struct Args {
    /// The bundle's folder
    bundle: PathBuf,
    /// The image's name and tag
    #[arg(required_unless_present = "oci_layout")]
    image: Option<String>,
    /// Write the image to this folder, and push nothing
    #[arg(long, value_name = "DIR")]
    oci_layout: Option<PathBuf>,
    #[command(flatten)]
    registry: RegistryFlags,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        Ok(publish::push(
            &self.bundle,
            self.image.as_deref(),
            self.oci_layout.as_deref(),
            self.registry.transport(),
            report,
        )? + "\n")
    }
}
