//! Keeps a checkout that is out of date from taking releases out of a published catalog.

use std::collections::HashSet;

use super::catalog_image::CatalogImage;
use super::catalogs::CheckedCatalog;
use crate::finding::{Code, Finding, Outcome, Report, Severity, list};
use crate::oci::registry::Transport;
use crate::store::catalog::folder::Catalog;
use crate::store::catalog::outlines::Outlines;
use crate::store::catalog::root::Root;
use crate::text::source::Pos;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ReleaseId {
    package: String,
    name: String,
}

/// The releases that a catalog lists or skips. `catalog remove` leaves a release among the latter.
pub fn known_releases(catalog: &Catalog) -> HashSet<ReleaseId> {
    let mut known = HashSet::new();
    for package in catalog.packages().values() {
        for entry in package.entries() {
            for name in entry.skips().strs().chain(entry.name().get()) {
                let (package, name) = (package.name.to_owned(), name.to_owned());
                known.insert(ReleaseId { package, name });
            }
        }
    }
    known
}

/// Reports each of the catalog's `images` whose push would lose releases.
pub fn check(
    catalog: &CheckedCatalog,
    images: &[CatalogImage],
    transport: Transport,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for image in images {
        if image.old.is_none() || image.upload().is_none() || was_built_from(catalog, image) {
            continue;
        }
        let mut scratch = Report::default();
        let outcome = lost_releases(catalog, &image.name, transport, &mut scratch);
        match scratch.settle(outcome) {
            Some(lost) if lost.is_empty() => {}
            Some(lost) => findings.push(dropped(catalog, image, &lost)),
            None => findings.push(unreadable(image, &scratch)),
        }
    }
    findings
}

/// Whether the published image has the catalog's files as they were before this run. That is the
/// usual case, and saves the download.
fn was_built_from(catalog: &CheckedCatalog, image: &CatalogImage) -> bool {
    let published = image.old.as_ref().and_then(|old| old.top_diff_id.as_ref());
    let (Some(published), Some(content)) = (published, &catalog.content) else {
        return false;
    };
    let own = content.diff_id_before(&catalog.edits.files, &image.base);
    own.is_ok_and(|own| own == *published)
}

fn lost_releases(
    catalog: &CheckedCatalog,
    image: &str,
    transport: Transport,
    report: &mut Report,
) -> Outcome<Vec<String>> {
    let root = Root::of_image(image, transport)?;
    let outlines = Outlines::read(&root, report)?;
    let mut lost = Vec::new();
    for package in outlines.packages().values() {
        for release in &package.releases {
            let (package, name) = (package.name.to_owned(), release.name().to_string());
            let id = ReleaseId { package, name };
            if !catalog.known.contains(&id) {
                lost.push(id.name);
            }
        }
    }
    Ok(lost)
}

fn dropped(catalog: &CheckedCatalog, image: &CatalogImage, lost: &[String]) -> Finding {
    let path = catalog.target.path.display();
    let cause = format!(
        "`{}` offers {}, which `{path}` lacks",
        image.name,
        list(lost)
    );
    let fix = "update the checkout, or start the folder from that image with `catalog import`; \
               pass `--allow release-dropped` if they are meant to go";
    Code::ReleaseDropped.at(image.pos, cause).help(fix)
}

fn unreadable(image: &CatalogImage, why: &Report) -> Finding {
    let cause = format!(
        "`{}` holds an image whose releases cannot be read, and would be replaced",
        image.name
    );
    let fix = "check the name, or pass `--allow release-dropped` to replace that image";
    let mut finding = Code::ReleaseDropped.at(image.pos, cause).help(fix);
    if let Some((_, first)) = why.shown(Severity::Error).first() {
        finding = finding.note(Pos::NONE, &first.cause);
    }
    finding
}
