//! Checks that names and versions are unique within a catalog package.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use super::lacks;
use crate::check::repeats;
use crate::finding::{Code, Finding};
use crate::model::catalog::{Blob, Entry, Package};
use crate::text::source::Placed;
use crate::text::yaml::Node;

pub fn check_blob_names(package: &Package, out: &mut Vec<Finding>) {
    let declarations = package.declarations.iter().map(|it| it.node());
    check_names_among("package", declarations, out);

    let channels = package.channels.iter().map(|it| it.node());
    check_names_among("channel", channels, out);

    let releases = package.releases.iter().map(|it| it.node());
    check_names_among("bundle", releases, out);
}

fn check_names_among<'a>(
    what: &str,
    blobs: impl Iterator<Item = &'a Node>,
    out: &mut Vec<Finding>,
) {
    let mut seen = HashSet::new();
    for blob in blobs.map(Blob::of) {
        let name = blob.name();
        if let Some(other) = seen.replace(name) {
            out.push(repeated(name, what, name).other_at(other));
        }
        if name.non_empty().is_none() {
            out.push(lacks(blob, what, name, "a `name`"));
        }
    }
}

pub fn check_repeated_entries(package: &Package, out: &mut Vec<Finding>) {
    for channel in &package.channels {
        for name in repeats(channel.entries(), |it| it.name()).map(Entry::name) {
            out.push(repeated(name, "entry", name));
        }
    }
}

/// Reports bundles that have the same version and `release` field. opm joins the two with `-`, so
/// version 1.0.0 with `release: 2` also clashes with version 1.0.0-2.
pub fn check_repeated_versions(package: &Package, out: &mut Vec<Finding>) {
    let mut owners = HashMap::new();
    for release in &package.releases {
        let (Some(identity), Some(version)) = (release.identity(), release.version()) else {
            continue;
        };
        let joined = match identity.release().non_empty() {
            Some(field) => format!("{version}-{field}"),
            None => version.to_string(),
        };
        let name = release.name();
        let owner = *owners.entry(joined.clone()).or_insert(name);
        // Skip two bundles with the same name, because `check_blob_names` reports them.
        if owner != name {
            out.push(repeated(name, "version", joined).other_at(owner));
        }
    }
}

pub fn repeated(place: impl Placed, what: &str, value: impl Display) -> Finding {
    Code::CatalogInvalid
        .at(place, format!("{what} `{value}` is in the catalog twice"))
        .help("remove one of them")
}
