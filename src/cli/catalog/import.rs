//! `catalog import`

use std::path::{Path, PathBuf};

use crate::cli::flags::{FindingFlags, GoBool, OutputFlag, RegistryFlags};
use crate::finding::{Outcome, Report, count, printable};
use crate::release::catalog::import::{Import, Imported};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bundlesmith catalog import example.com/widget-catalog:v4.18 ./catalog
  bundlesmith catalog import example.com/index:v4.18 ./catalog --package widget-operator")]
pub struct Args {
    /// The image of a file-based catalog
    image: String,
    /// The folder to start, which must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Take only this package; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    package: Vec<String>,
    /// List the files that would be written, and write none
    #[arg(long, go_bool())]
    dry_run: bool,
    #[command(flatten)]
    _output: OutputFlag,
    #[command(flatten)]
    registry: RegistryFlags,
}

impl Args {
    pub fn run(self, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        let import = Import {
            image: &self.image,
            folder: &self.folder,
            packages: &self.package,
            is_dry_run: self.dry_run,
        };
        let imported = import.run(self.registry.transport(), report)?;
        let summary = self.summary(&imported);
        Ok(if self.dry_run {
            summary
        } else {
            findings.closing(summary)
        })
    }

    fn summary(&self, imported: &Imported) -> String {
        let shown = |path: &Path| printable(&path.to_string_lossy());
        let folder = shown(&self.folder);
        let packages = count(imported.packages, "package");
        let what = format!("{packages} from {}", printable(&imported.source));
        if imported.files.is_empty() {
            return format!("Nothing to change in {folder}, which already has {what}\n");
        }

        let files = count(imported.files.len(), "file");
        if !self.dry_run {
            return format!("Imported {what} into {folder} ({files} written)\n");
        }
        let mut lines = format!("Would import {what} into {folder} ({files}):\n");
        for file in &imported.files {
            lines += &format!("  {}\n", shown(file));
        }
        lines
    }
}
