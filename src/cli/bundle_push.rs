//! `bundle push`

use std::path::PathBuf;

use super::flags::RegistryFlags;
use crate::finding::{Outcome, Report};
use crate::project::config::Config;
use crate::release::push::{self, Destination};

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
    pub fn run(self, config: Config, report: &mut Report) -> Outcome<String> {
        let destination = match self.oci_layout {
            Some(folder) => Destination::Layout {
                folder,
                image: self.image,
            },
            None => Destination::Registry {
                image: self.image.expect("clap requires one of the two"),
            },
        };
        let labels = &config.dockerfile_labels;
        let transport = self.registry.transport();

        let digest = push::push(&self.bundle, &destination, labels, transport, report)?;
        Ok(format!("{digest}\n"))
    }
}
