//! Checks a package's `olm.bundle` blobs: their `olm.package` property and channel membership.

use std::collections::HashSet;

use semver::{Prerelease, Version};

use super::lacks;
use crate::finding::{Code, Finding};
use crate::model::catalog::{BundleBlob, Entry, Package};
use crate::model::olm::property::{Property, PropertyType};
use crate::model::olm::range::fits_olm;

const LONGEST_RELEASE: usize = 20;

pub fn check_identities(package: &Package, out: &mut Vec<Finding>) {
    for &release in &package.releases {
        let identities: Vec<_> = release.properties_of(PropertyType::Package).collect();
        let names_package = matches!(identities[..], [only] if only.package() == package.name);
        if !names_package {
            let needed = "exactly one `olm.package` property, with its package's name";
            out.push(release_lacks(release, needed));
        } else if !release.version().is_some_and(|it| fits_olm(&it.pre)) {
            let needed = "a `version` like `1.2.3`";
            out.push(lacks(
                identities[0].version(),
                "bundle",
                release.name(),
                needed,
            ));
        }
    }
}

/// Checks the optional `release` field, which numbers the rebuilds of one bundle version.
pub fn check_release_fields(package: &Package, out: &mut Vec<Finding>) {
    for &release in &package.releases {
        if let Some(identity) = release.identity()
            && let Some(version) = release.version()
            && !identity.release().is_empty()
        {
            out.extend(misfit_of_release_field(release, identity, &version));
        }
    }
}

fn misfit_of_release_field(
    release: BundleBlob,
    identity: Property,
    version: &Version,
) -> Option<Finding> {
    let field = identity.release();
    if !is_release_field(field.or_empty()) {
        let cause = format!("`{field}` is not a valid `release`");
        let fix = format!(
            "write up to {LONGEST_RELEASE} letters, digits, `-` and `.`, with no leading zero in a number"
        );
        return Some(Code::CatalogInvalid.at(field, cause).help(fix));
    }
    if !version.build.is_empty() {
        let cause = format!("version `{version}` has build metadata, which a `release` forbids");
        let fix = "remove `release`, or the `+` and what follows it";
        return Some(Code::CatalogInvalid.at(identity.version(), cause).help(fix));
    }

    let name = release.name();
    let wanted = format!("{}-v{version}-{field}", release.package());
    if name == wanted.as_str() {
        return None;
    }
    let cause = format!("bundle `{name}` has a `release`, so it must be named `{wanted}`");
    let fix = "rename it, here and in its channels";
    Some(Code::CatalogInvalid.at(name, cause).help(fix))
}

fn is_release_field(text: &str) -> bool {
    text.len() <= LONGEST_RELEASE && Prerelease::new(text).is_ok_and(|it| fits_olm(&it))
}

pub fn check_each_is_in_a_channel(package: &Package, out: &mut Vec<Finding>) {
    let listed: HashSet<_> = package.entries().map(Entry::name).collect();
    for &release in &package.releases {
        if !listed.contains(&release.name()) {
            out.push(release_lacks(release, "an entry in a channel"));
        }
    }
}

pub fn release_lacks(release: BundleBlob, needed: &str) -> Finding {
    lacks(release.name(), "bundle", release.name(), needed)
}
