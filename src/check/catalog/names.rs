//! Names and versions, each of which must stand for one thing in a package.

use std::collections::HashSet;
use std::fmt::Display;

use super::lacks;
use crate::finding::{Code, Finding};
use crate::model::catalog::{Blob, Package};
use crate::model::view::Text;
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
        if !seen.insert(name) {
            out.push(repeated(name, what, name));
        }
        if name.non_empty().is_none() {
            out.push(lacks(blob, what, name, "a `name`"));
        }
    }
}

pub fn check_repeated_entries(package: &Package, out: &mut Vec<Finding>) {
    for channel in &package.channels {
        let mut seen = HashSet::new();
        for entry in channel.entries() {
            let name = entry.name();
            if !seen.insert(name) {
                out.push(repeated(name, "entry", name));
            }
        }
    }
}

/// Two bundles may share a version if their `release` fields differ.
pub fn check_repeated_versions(package: &Package, out: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    for release in &package.releases {
        if let Some(identity) = release.identity()
            && let Some(version) = release.version()
            && !seen.insert((version.clone(), identity.release()))
        {
            out.push(repeated(release.name(), "version", version));
        }
    }
}

fn repeated(place: Text, what: &str, value: impl Display) -> Finding {
    Code::CatalogInvalid
        .at(place, format!("{what} `{value}` is in the catalog twice"))
        .help("remove one of them")
}
