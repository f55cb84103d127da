//! `bundle images`

use std::path::PathBuf;

use super::flags::RegistryFlags;
use crate::finding::{Outcome, Report};
use crate::inspect::images;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open;

/// List the images that a bundle uses
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith bundle images ./bundle
  bundlesmith bundle images ./bundle -o json")]
pub struct Args {
    /// The bundle's folder or image
    bundle: PathBuf,
    /// Print one image on each line, or JSON that also says where each image is used
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    registry: RegistryFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let transport = self.registry.transport();
        let bundle = open(&self.bundle, Purpose::Install, transport, report)?;
        report.stop_on_errors()?;
        Ok(match self.output {
            Format::Text => images::to_lines(&bundle),
            Format::Json => images::to_json(&bundle, &report.sources),
        })
    }
}
