//! `catalog promote`

use super::{EditArgs, channel_name};
use crate::finding::{Code, Outcome, Report, list};
use crate::model::catalog::version_in_name;
use crate::project::config::{Fill, has_placeholder};
use crate::release::catalog::promote::Promotion;
use crate::text::source::Pos;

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
    pub fn run(mut self, report: &mut Report) -> Outcome<String> {
        if let Some(version) = version_in_name(&self.release) {
            self.channel.fill(&version);
        } else if let Some(channel) = self.channel.iter().find(|it| has_placeholder(it)) {
            let cause = format!("`{}` has no version to fill `{channel}` with", self.release);
            return Err(Code::Usage
                .at(Pos::NONE, cause)
                .help("spell the channel out")
                .into());
        }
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
