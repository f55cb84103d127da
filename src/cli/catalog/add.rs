//! `catalog add`

use std::path::PathBuf;

use super::{BundleArgs, MigrateLevel};
use crate::check::run::open_valid;
use crate::finding::{Outcome, Report, count, printable};
use crate::release::catalog::add::add;
use crate::store::bundle::load::Purpose;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bundlesmith catalog add ./catalog ./bundle \
                        --image example.com/widget-bundle:1.2.3")]
pub struct Args {
    /// The catalog's folder, which is created if need be
    catalog: PathBuf,
    #[command(flatten)]
    source: BundleArgs,
    /// The form of the entry [default: the one that the catalog has]
    #[arg(long, value_name = "LEVEL")]
    migrate_level: Option<MigrateLevel>,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let transport = self.source.registry.transport();
        let bundle = open_valid(&self.source.bundle, Purpose::Validate, transport, report)?;
        let form = self.migrate_level.map(MigrateLevel::form);
        let changed = add(&self.catalog, &bundle, &self.source.image, form, report)?;

        let name = printable(bundle.csv().name());
        let folder = printable(&self.catalog.to_string_lossy());
        if changed == 0 {
            return Ok(format!("Catalog in {folder} already has {name}\n"));
        }
        let files = count(changed, "file");
        Ok(format!(
            "Added {name} to the catalog in {folder} ({files} changed)\n"
        ))
    }
}
