//! `catalog template`

use std::io::stdin;
use std::path::{Path, PathBuf};

use super::{Format, MigrateLevel};
use crate::cli::flags::RegistryFlags;
use crate::disk;
use crate::finding::{Outcome, Report};
use crate::release::catalog::template::{BundleSources, LocalBundle, render};
use crate::store::catalog::folder::{Catalog, Purpose};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bundlesmith catalog template basic.yaml \
                        --reuse ./catalog -o yaml")]
pub struct Args {
    /// A basic, semver or substitutes template, or `-` for standard input
    file: PathBuf,
    /// What to print
    #[arg(short, long, value_name = "FORMAT", default_value = "json")]
    output: Format,
    /// The form of the bundle blobs
    #[arg(long, value_name = "LEVEL", default_value = "none")]
    migrate_level: MigrateLevel,
    /// Read this image's bundle from a folder; repeatable
    #[arg(long, value_name = "IMAGE=DIR", value_parser = local_bundle)]
    bundle: Vec<LocalBundle>,
    /// Reuse this catalog's bundle blobs instead of pulling their images, even if a tag has moved
    #[arg(long, value_name = "CATALOG")]
    reuse: Option<PathBuf>,
    #[command(flatten)]
    registry: RegistryFlags,
}

fn local_bundle(text: &str) -> Result<LocalBundle, &'static str> {
    match text.split_once('=') {
        Some((image, folder)) if !image.is_empty() && !folder.is_empty() => Ok(LocalBundle {
            image: image.to_owned(),
            folder: folder.into(),
        }),
        _ => Err("write it like `example.com/widget-bundle:1.2.3=./bundle`"),
    }
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome<String> {
        let start = if self.file == Path::new("-") {
            disk::read_stream("<stdin>", stdin().lock(), 0, &mut report.sources)?
        } else {
            disk::read(&self.file, &mut report.sources)?
        };
        let last_rendering = match &self.reuse {
            Some(catalog) => Some(Catalog::read(catalog, Purpose::Read, report)?),
            None => None,
        };
        let bundles = BundleSources {
            form: self.migrate_level.form(),
            folders: self.bundle,
            last_rendering,
            transport: self.registry.transport(),
        };
        let blobs = render(start, &bundles, report)?;
        Ok(blobs.iter().map(|blob| self.output.print(blob)).collect())
    }
}
