//! `catalog add`

use std::path::PathBuf;

use super::{BundleArgs, MigrateLevel, SavingArgs, channel_name, non_blank};
use crate::cli::flags::FindingFlags;
use crate::disk;
use crate::finding::{Outcome, Report, count, printable};
use crate::model::olm::csv::NO_VERSION;
use crate::model::olm::openshift::OpenShiftVersion;
use crate::project::config::Fill;
use crate::release::catalog::add::{Replaces, Request, add};
use crate::release::catalog::editing::CatalogEditor;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bundlesmith catalog add ./catalog ./bundle \
                        --image example.com/widget-bundle:1.2.3")]
pub struct Args {
    /// The catalog's folder, or a basic template's file. Either is created if need be
    catalog: PathBuf,
    #[command(flatten)]
    saving: SavingArgs,
    /// A channel for the release, in place of those that the bundle names
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = channel_name)]
    channel: Vec<String>,
    /// The name or version of the release that this one replaces [default: the bundle's]
    #[arg(long, value_name = "RELEASE", value_parser = non_blank)]
    replaces: Option<String>,
    /// The form of the bundle blob [default: the one that the catalog has]
    #[arg(long, value_name = "LEVEL")]
    migrate_level: Option<MigrateLevel>,
    #[command(flatten)]
    source: BundleArgs,
}

impl Args {
    pub fn run(mut self, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        let transport = self.source.registry.transport();
        let mut bundle = open(&self.source.bundle, Purpose::Validate, transport, report)?;
        let version = bundle.csv().version().unwrap_or(NO_VERSION);
        self.channel.fill(&version);
        self.replaces.fill(&version);
        let request = Request {
            image: &self.source.image,
            form: self.migrate_level.map(MigrateLevel::form),
            openshift: OpenShiftVersion::in_path(&self.catalog),
            channels: &self.channel,
            replaces: self
                .replaces
                .as_deref()
                .map_or(Replaces::AsInCsv, Replaces::Named),
        };
        let mut editing = CatalogEditor::open_or_start(&self.catalog, report)?;
        add(&mut editing, &mut bundle, &request, report)?;

        let summary = |changed| self.summary(bundle.csv().name(), changed);
        self.saving.save(editing, findings, report, summary)
    }

    fn summary(&self, release: &str, changed: usize) -> String {
        let name = printable(release);
        let place = printable(&self.catalog.to_string_lossy());
        let files = count(changed, "file");
        match (disk::is_file(&self.catalog), changed) {
            (true, 0) => format!("Template {place} already has {name}\n"),
            (true, _) => format!("Added {name} to the template {place}\n"),
            (false, 0) => format!("Catalog in {place} already has {name}\n"),
            (false, _) => format!("Added {name} to the catalog in {place} ({files} changed)\n"),
        }
    }
}
