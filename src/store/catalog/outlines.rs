//! Reads the outline of every blob in a catalog of any size, without judging the catalog.

use std::path::Path;

use super::folder::{Purpose, no_packages, no_schema};
use super::root::Root;
use super::scan::{Scan, Summary};
use crate::finding::{Finding, Outcome, Report};
use crate::model::catalog::decode::decode;
use crate::model::catalog::outline::outline_of_any;
use crate::model::catalog::{Blob, Packages, group_by_package};
use crate::text::yaml::Node;

/// One outline for each blob of a catalog, whatever its schema, in the catalog's order.
#[derive(Debug)]
pub struct Outlines<'a> {
    scan: Scan<'a>,
    blobs: Vec<Node>,
}

impl<'a> Outlines<'a> {
    /// Reads a catalog. It fails only if a file is not catalog data, or if there is no package.
    pub fn read(root: &'a Root, report: &mut Report) -> Outcome<Outlines<'a>> {
        let mut scan = Scan::of(root, Purpose::Read, report)?;
        let mut blobs = Vec::new();
        let mut unreadable = Vec::new();
        for summary in scan.summarise(summarise) {
            if let Some(outline) = summary.outline {
                blobs.push(outline);
            } else if let Some(finding) = summary.findings.into_iter().next() {
                // The user may allow the finding, and the file's later blobs must keep their index.
                blobs.push(Node::default().placed(finding.pos));
                unreadable.push(finding);
            }
        }
        scan.report(unreadable, report);
        report.stop_on_errors()?;

        let outlines = Outlines { scan, blobs };
        if outlines.packages().is_empty() {
            return Err(no_packages(&root.shown).into());
        }
        Ok(outlines)
    }

    /// The catalog's packages. Blobs that name no package are left out.
    pub fn packages(&self) -> Packages<'_> {
        let blobs = self.blobs.iter().map(Blob::of);
        group_by_package(blobs.filter(|blob| !blob.package().is_empty()))
    }

    /// Each file that has blobs, with their outlines.
    pub(super) fn by_file(&self) -> impl Iterator<Item = (&Path, &[Node])> {
        let file_of = |blob: &Node| self.scan.file_of(blob.pos);
        let runs = self.blobs.chunk_by(move |a, b| file_of(a) == file_of(b));
        runs.filter_map(move |run| Some((file_of(run.first()?)?, run)))
    }

    /// Adds to `report` findings that point into the outlines.
    pub fn report(&self, findings: Vec<Finding>, report: &mut Report) {
        self.scan.report(findings, report);
    }
}

fn summarise(mut node: Node) -> Summary {
    // Only the keys' letter case matters here. A value of the wrong type is left to validation.
    decode(&mut node);
    let blob = Blob::of(&node);
    if blob.schema_name().non_empty().is_none() {
        return Summary::of_unreadable(no_schema(blob));
    }
    Summary {
        outline: Some(outline_of_any(node)),
        ..Summary::default()
    }
}
