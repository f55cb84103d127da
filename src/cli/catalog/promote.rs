//! `catalog promote`

use super::{EditArgs, channel_name};
use crate::cli::flags::FindingFlags;
use crate::finding::{Code, Outcome, Report, list};
use crate::model::catalog::{select::parse_version, version_in_name};
use crate::project::config::{Fill, has_placeholder};
use crate::release::catalog::{editing::CatalogEditor, promote::Promotion};
use crate::text::source::Pos;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bundlesmith catalog promote ./catalog 1.2.3 --channel stable")]
pub struct Args {
    #[command(flatten)]
    target: EditArgs,
    /// The release's name or version
    release: String,
    /// A channel to offer the release in, which is created if need be
    #[arg(long, value_name = "NAME", required = true, value_delimiter = ',')]
    #[arg(value_parser = channel_name)]
    channel: Vec<String>,
}

impl Args {
    pub fn run(mut self, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        let version = parse_version(&self.release).ok();
        if let Some(version) = version.or_else(|| version_in_name(&self.release)) {
            self.channel.fill(&version);
        } else if let Some(channel) = self.channel.iter().find(|it| has_placeholder(it)) {
            let cause = format!("`{}` has no version to fill `{channel}` with", self.release);
            let fix = "spell the channel out";
            return Err(Code::Usage.at(Pos::NONE, cause).help(fix).into());
        }
        let mut editing = CatalogEditor::open(&self.target.catalog, report)?;
        let package = self.target.package.as_deref();
        let release = editing.release_name(package, &self.release)?;
        let promotion = Promotion {
            package,
            release: &release,
            channels: &self.channel,
        };
        promotion.run(&mut editing, report)?;
        let action = format!("Promoted {release} to {} in", list(&self.channel));
        self.target.save(editing, &action, findings, report)
    }
}
