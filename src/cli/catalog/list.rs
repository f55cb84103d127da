//! `catalog list`

use std::path::PathBuf;

use crate::cli::flags::RegistryFlags;
use crate::finding::{Outcome, Report};
use crate::inspect::catalog_list::Contents;
use crate::store::catalog::root::Root;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith catalog list ./catalog
  bundlesmith catalog list example.com/index:v4.18 --package widget-operator -o json")]
pub struct Args {
    /// The catalog's folder or image, or a basic template
    catalog: PathBuf,
    /// List only this package; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    package: Vec<String>,
    /// Print a table with a row for each channel, or JSON that also has the deprecations' messages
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
        let root = Root::open(&self.catalog, self.registry.transport())?;
        let contents = Contents::read(&root, &self.package, report)?;
        Ok(match self.output {
            Format::Text => contents.to_table(),
            Format::Json => contents.to_json(),
        })
    }
}
