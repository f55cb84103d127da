//! `bundle diff`

use std::path::PathBuf;

use super::flags::RegistryFlags;
use crate::finding::{Outcome, Report};
use crate::inspect::diff::format::{self, Detail};
use crate::inspect::diff::{Options, Rule, diff};
use crate::model::olm::OlmVersion;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open;

/// Say what a release changes, and exit 1 if it would break an upgrade
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith bundle diff ./released ./bundle -o markdown
  bundlesmith bundle diff ./released ./bundle --olm v1 --accept default-changed")]
pub struct Args {
    /// The installed release's folder or image
    old: PathBuf,
    /// The next release's folder or image
    new: PathBuf,
    /// The OLM version that upgrades; v1 also refuses schema changes that it cannot prove safe
    #[arg(long, default_value = "v0")]
    olm: OlmVersion,
    /// Do not fail on the changes that this rule finds, such as field-removed; repeatable
    #[arg(long, value_name = "RULE", hide_possible_values = true)]
    accept: Vec<Rule>,
    /// What to print
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    registry: RegistryFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

impl Args {
    pub fn run(self, verbose: bool, report: &mut Report) -> Outcome<String> {
        let transport = self.registry.transport();
        let old = open(&self.old, Purpose::Read, transport, report)?;
        let new = open(&self.new, Purpose::Read, transport, report)?;

        let options = Options {
            olm: self.olm,
            accepted: self.accept,
        };
        let diff = diff(&old, &new, &options);
        report.extend(diff.verdict());

        let detail = if verbose {
            Detail::Whole
        } else {
            Detail::Summary
        };
        Ok(match self.output {
            Format::Text => format::text(&diff, detail),
            Format::Json => format::json(&diff),
            Format::Markdown => format::markdown(&diff, detail),
        })
    }
}
