//! `catalog remove`

use super::EditArgs;
use crate::cli::flags::FindingFlags;
use crate::finding::{Outcome, Report, list};
use crate::release::catalog::{editing::CatalogEditor, remove::Removal};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bundlesmith catalog remove ./catalog widget.v1.2.3")]
pub struct Args {
    #[command(flatten)]
    target: EditArgs,
    /// The release's name or version
    release: String,
    /// Remove the release from this channel only
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    channel: Vec<String>,
    /// The release's image, if a template does not say which of its images that is
    #[arg(long, value_name = "REF")]
    image: Option<String>,
}

impl Args {
    pub fn run(self, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        let mut editing = CatalogEditor::open(&self.target.catalog, report)?;
        let package = self.target.package.as_deref();
        let release = editing.release_name(package, &self.release)?;
        let removal = Removal {
            package,
            release: &release,
            channels: &self.channel,
            image: self.image.as_deref(),
        };
        removal.run(&mut editing, report)?;
        let action = if self.channel.is_empty() {
            format!("Removed {release} from")
        } else {
            format!("Removed {release} from {} in", list(&self.channel))
        };
        self.target.save(editing, &action, findings, report)
    }
}
