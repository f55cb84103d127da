//! A package's `olm.bundle` blobs.

use std::collections::HashSet;

use super::lacks;
use crate::finding::Finding;
use crate::model::catalog::{Entry, Package, Release};
use crate::model::olm::property::{Property, PropertyType};

pub fn check_identities(package: &Package, out: &mut Vec<Finding>) {
    for &release in &package.releases {
        let identities: Vec<_> = release.properties_of(PropertyType::Package).collect();
        let names_package = matches!(identities[..], [only] if only.package() == package.name);
        if !names_package || release.version().is_none() {
            let needed =
                "exactly one `olm.package` property, with its package's name and a version";
            out.push(release_lacks(release, needed));
        }
    }
}

pub fn check_properties(package: &Package, out: &mut Vec<Finding>) {
    let is_whole = |it: Property| !it.type_name().is_empty() && it.value().is_set();
    for &release in &package.releases {
        if !release.properties().iter().all(is_whole) {
            let needed = "a `type` and a `value` in each property";
            out.push(release_lacks(release, needed));
        }
    }
}

/// A release that holds its manifests can do without an image.
pub fn check_images(package: &Package, out: &mut Vec<Finding>) {
    for &release in &package.releases {
        if release.image().is_empty() && !release.has_property(PropertyType::Object) {
            out.push(release_lacks(release, "an `image`"));
        }
    }
}

pub fn check_each_is_in_a_channel(package: &Package, out: &mut Vec<Finding>) {
    let listed: HashSet<_> = package.entries().map(Entry::name).collect();
    for &release in &package.releases {
        if !listed.contains(&release.name()) {
            out.push(release_lacks(release, "an entry in a channel"));
        }
    }
}

fn release_lacks(release: Release, needed: &str) -> Finding {
    lacks(release.name(), "bundle", release.name(), needed)
}
