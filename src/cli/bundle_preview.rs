//! `bundle preview`

use std::path::{Path, PathBuf};

use super::flags::{FindingFlags, RegistryFlags};
use crate::disk::{self, Changes};
use crate::finding::{Code, Finding, Outcome, Report, printable};
use crate::inspect::preview;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open;
use crate::text::source::{INPUT_LIMIT, Pos};

/// Print a bundle's listing as one HTML page
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  bundlesmith bundle preview ./bundle --output preview.html")]
pub struct Args {
    /// The bundle's folder or image
    pub bundle: PathBuf,
    /// Write the page to this file. An existing file must be empty or an earlier preview
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    registry: RegistryFlags,
}

impl Args {
    pub fn run(self, findings: &FindingFlags, report: &mut Report) -> Outcome<String> {
        let transport = self.registry.transport();
        let bundle = open(&self.bundle, Purpose::Read, transport, report)?;
        report.stop_on_errors()?;
        let page = preview::page(&bundle);

        let Some(file) = self.output.filter(|file| file != Path::new("-")) else {
            return Ok(page);
        };
        if disk::lies_within(&file, &self.bundle) {
            return Err(refusal(&file, "is inside the bundle", "name a file outside it").into());
        }
        let old = earlier_preview(&file)?;
        let mut changes = Changes::default();
        changes.edit(file.clone(), old.as_deref(), page.as_bytes());
        changes.commit()?;
        let file = printable(&file.to_string_lossy());
        Ok(findings.closing(format!("Preview is in {file}\n")))
    }
}

/// The file's content, if it exists. It is an error unless the file is empty or a preview.
fn earlier_preview(file: &Path) -> Result<Option<Vec<u8>>, Finding> {
    if disk::is_folder(file) {
        let fix = "name a file, such as `preview.html`";
        return Err(refusal(file, "is a folder", fix));
    }
    if !disk::is_file(file) {
        return Ok(None);
    }
    let old = disk::read_bytes(file, INPUT_LIMIT)?;
    if !old.is_empty() && !preview::is_page(&old) {
        let fix = "name another file, or delete this one first";
        return Err(refusal(file, "exists, and is not an earlier preview", fix));
    }
    Ok(Some(old))
}

fn refusal(file: &Path, why: &str, fix: &str) -> Finding {
    let cause = format!("the output `{}` {why}", file.display());
    Code::Usage.at(Pos::NONE, cause).help(fix)
}
