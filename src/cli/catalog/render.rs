//! `catalog render`

use super::{BundleArgs, Format, MigrateLevel};
use crate::finding::{Outcome, Report};
use crate::model::catalog::BundleBlob;
use crate::model::catalog::print::Printable;
use crate::model::catalog::render::render_release;
use crate::release::leaks;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bundlesmith catalog render ./bundle \
                        --image example.com/widget-bundle:1.2.3 -o yaml")]
pub struct Args {
    /// What to print
    #[arg(short, long, value_name = "FORMAT", default_value = "json")]
    output: Format,
    /// The form of the bundle blob
    #[arg(long, value_name = "LEVEL")]
    #[arg(default_value = "bundle-object-to-csv-metadata")]
    migrate_level: MigrateLevel,
    #[command(flatten)]
    source: BundleArgs,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let transport = self.source.registry.transport();
        let bundle = open(&self.source.bundle, Purpose::Read, transport, report)?;
        let release = render_release(&bundle, &self.source.image, self.migrate_level.form())?;
        leaks::check_bundle_blobs(&[BundleBlob::of(&release)], report)?;
        Ok(self.output.print(&Printable::Rendered(release)))
    }
}
