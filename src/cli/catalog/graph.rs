//! `catalog graph`

use std::path::PathBuf;

use crate::finding::{Outcome, Report};
use crate::inspect::upgrade_graph;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bundlesmith catalog graph ./catalog --package widget-operator")]
pub struct Args {
    /// The catalog's folder, or a basic template
    catalog: PathBuf,
    /// Draw only this package
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        upgrade_graph::draw(&self.catalog, self.package.as_deref(), report)
    }
}
