//! `catalog promote`

use super::{EditArgs, channel_name};
use crate::finding::{Outcome, Report, list};
use crate::release::catalog::promote::Promotion;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  bundlesmith catalog promote ./catalog widget.v1.2.3 --channel stable"
)]
pub struct Args {
    #[command(flatten)]
    target: EditArgs,
    /// The release's name
    release: String,
    /// A channel to offer it in, which is created if need be
    #[arg(long, value_name = "NAME", required = true, value_delimiter = ',')]
    #[arg(value_parser = channel_name)]
    channel: Vec<String>,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let promotion = Promotion {
            package: self.target.package.as_deref(),
            release: &self.release,
            channels: &self.channel,
        };
        let changed = promotion.run(&self.target.catalog, report)?;
        let deed = format!("Promoted {} to {} in", self.release, list(&self.channel));
        Ok(self.target.summary(&deed, changed))
    }
}
