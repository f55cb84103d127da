//! Edits the bundle images of a basic template, where an image need not name its release.

use std::collections::HashSet;

use crate::finding::{Code, Finding};
use crate::model::catalog::{Blob, BundleBlob, Entry, edit, version_in_name};
use crate::model::kube::ImageName;
use crate::model::view::Text;
use crate::store::catalog::folder::Catalog;
use crate::text::source::Pos;

/// Fails if `image` belongs to another release, or if the release's old image cannot be identified.
pub fn check(template: &Catalog, release: &str, image: &str) -> Result<(), Finding> {
    let names = listed_names(template);
    let is_listed = names.contains(release);
    let image_count = template.releases().count();

    if let Some(same) = template.releases().find(|it| it.image() == image) {
        let is_ours = match same.name().non_empty() {
            Some(name) => name == release,
            None => is_listed || image_count > names.len(),
        };
        return if is_ours { Ok(()) } else { Err(taken(same)) };
    }

    let has_other_image = is_listed && image_count >= names.len();
    if has_other_image && image_of(template, release).is_none() {
        return Err(unknown_image(release));
    }
    Ok(())
}

/// Adds a release's image to the template, replacing the release's previous image if there is one.
pub fn put(template: &mut Catalog, release: &str, image: &str) -> Result<(), Finding> {
    if images(template).any(|it| it.image() == image) {
        return Ok(());
    }
    let entry = match image_of(template, release) {
        Some(old) if old.name() == release => edit::with_image(old, image),
        Some(old) => {
            let entry = edit::with_image(old, image);
            let old_image = old.image().to_string();
            remove_image(template, &old_image);
            edit::with_name(entry, release)
        }
        None => edit::new_image_entry(release, image),
    };
    template.put(entry)
}

/// Removes a release's image from the template. `image`, from `--image`, identifies it if given.
pub fn remove(template: &mut Catalog, release: &str, image: Option<&str>) -> Result<(), Finding> {
    let found = match image {
        Some(image) => {
            let found = images(template).find(|it| it.image() == image);
            let found = found.ok_or_else(|| not_listed(image))?;
            if found.name().non_empty().is_some_and(|name| name != release) {
                return Err(taken(found));
            }
            found
        }
        None => image_of(template, release).ok_or_else(|| {
            unknown_image(release).help("name it with `--image`, as the rendered catalog has it")
        })?,
    };
    let image = found.image().to_string();
    remove_image(template, &image);
    Ok(())
}

/// The image that a catalog or a template gives for a release.
pub fn listed_image<'a>(catalog: &'a Catalog, package: &str, release: &str) -> Option<Text<'a>> {
    let blob = catalog.release(package, release);
    let image = blob.or_else(|| image_of(catalog, release))?.image();
    Some(image).filter(|image| !image.is_empty())
}

fn remove_image(template: &mut Catalog, image: &str) {
    template.remove(|blob: Blob| blob.as_release().is_some_and(|it| it.image() == image));
}

/// Returns the template's `olm.bundle` entries that are only image references, not full blobs.
fn images(template: &Catalog) -> impl Iterator<Item = BundleBlob<'_>> {
    template.releases().filter(|it| it.package().is_empty())
}

fn listed_names(template: &Catalog) -> HashSet<&str> {
    let packages = template.packages();
    let entries = packages.values().flat_map(|package| package.entries());
    entries.map(|it: Entry| it.name().or_empty()).collect()
}

/// Finds a release's image entry by name, or else the only one tagged with the release's version.
fn image_of<'a>(template: &'a Catalog, release: &str) -> Option<BundleBlob<'a>> {
    if let Some(named) = images(template).find(|it| it.name() == release) {
        return Some(named);
    }
    let version = version_in_name(release)?.to_string();
    let has_version = |it: &BundleBlob| {
        let tag = ImageName::split(it.image().or_empty()).tag;
        it.name().is_empty() && tag.is_some_and(|tag| tag.trim_start_matches('v') == version)
    };
    let mut tagged = images(template).filter(has_version);
    let first = tagged.next()?;
    tagged.next().is_none().then_some(first)
}

fn unknown_image(release: &str) -> Finding {
    let cause = format!("the template does not say which of its images belongs to `{release}`");
    Code::Uneditable
        .at(Pos::NONE, cause)
        .help(format!("write `name: {release}` beside that image"))
}

fn not_listed(image: &str) -> Finding {
    Code::InvalidSetting
        .at(Pos::NONE, format!("the template has no image `{image}`"))
        .help("give `--image` as the template spells it")
}

fn taken(other: BundleBlob) -> Finding {
    let image = other.image();
    let cause = format!("image `{image}` belongs to another release");
    Code::CatalogInvalid
        .at(image, cause)
        .help("give the release's own image")
}
