//! `explain`

use crate::finding::{Code, Outcome, manual};

/// Explain a finding's code, or list the codes
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  bundlesmith explain webhook-no-deployment")]
pub struct Args {
    /// The code in a finding's brackets
    code: Option<Code>,
}

impl Args {
    pub fn run(self) -> Outcome<String> {
        Ok(self.code.map_or_else(manual::index, manual::page))
    }
}
