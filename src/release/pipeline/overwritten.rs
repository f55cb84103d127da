//! Keeps a checkout that is out of date from undoing what a published catalog offers.

use super::catalog_image::CatalogImage;
use super::catalogs::CheckedCatalog;
use super::offer::{Offer, Undone};
use crate::finding::{Code, Finding, Outcome, Report, Severity, list};
use crate::oci::registry::{Mirrors, Transport};
use crate::store::catalog::outlines::Outlines;
use crate::store::catalog::root::Root;
use crate::text::source::Pos;

/// Reports each of the catalog's `images` whose push would undo something.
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
        let outcome = read_offer(&image.name, transport, &mut scratch);
        match scratch.settle(outcome) {
            Some(published) => {
                let undone = published.undone_by(&catalog.old_offer, &catalog.new_offer);
                findings.extend(dropped(catalog, image, undone));
            }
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

fn read_offer(image: &str, transport: Transport, report: &mut Report) -> Outcome<Offer> {
    let root = Root::of_image(image, Mirrors::Ignore, transport)?;
    Ok(Offer::of(&Outlines::read(&root, report)?.packages()))
}

fn dropped(catalog: &CheckedCatalog, image: &CatalogImage, undone: Undone) -> Option<Finding> {
    let effects = [
        ("drop", undone.lost_releases),
        ("take releases out of", undone.shortened_channels),
        ("end the deprecation of", undone.undeprecated),
        ("bring back the withdrawn", undone.revived_releases),
    ];
    let effects = effects.iter().filter(|(_, names)| !names.is_empty());
    let effects: Vec<_> = effects
        .map(|(verb, names)| format!("{verb} {}", list(names)))
        .collect();
    if effects.is_empty() {
        return None;
    }

    let cause = format!(
        "pushing `{}` as `{}` would {}",
        catalog.target.path.display(),
        image.name,
        effects.join(", and ")
    );
    let fix = "update the checkout, or remove the folder and start it again from that image with \
               `catalog import`; pass `--allow release-dropped` if this is meant";
    Some(Code::ReleaseDropped.at(image.pos, cause).help(fix))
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
