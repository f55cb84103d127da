//! Checks a package's `olm.deprecations` blobs.

use std::collections::HashSet;

use super::lacks;
use super::names::repeated;
use crate::finding::{Code, Finding};
use crate::model::catalog::{Package, Schema};

pub fn check_one_blob(package: &Package, out: &mut Vec<Finding>) {
    if let [first, second, ..] = package.deprecations[..] {
        let name = package.name;
        let cause = format!("package `{name}` has more than one `olm.deprecations` entry");
        let finding = Code::CatalogInvalid.at(second, cause).other_at(first);
        out.push(finding.help("move all their `entries` into one"));
    }
}

pub fn check_deprecations(package: &Package, out: &mut Vec<Finding>) {
    let channels = package.channel_names();
    let releases = package.release_names();
    let mut seen = HashSet::new();
    for deprecation in package.deprecations.iter().flat_map(|it| it.entries()) {
        let target = deprecation.target_name();
        let has_target = match deprecation.target_schema() {
            Some(Schema::Package) => target.non_empty().is_none(),
            Some(Schema::Channel) => channels.contains(&target),
            Some(Schema::Bundle) => releases.contains(&target),
            Some(Schema::Deprecations) | None => false,
        };
        if !has_target || deprecation.message().is_empty() {
            let needed = "a `message`, and a `reference` to something in its package";
            out.push(lacks(deprecation, "deprecation", target, needed));
        } else if !seen.insert((deprecation.target_schema(), target)) {
            let name = target.non_empty().unwrap_or(package.name);
            out.push(repeated(deprecation, "the deprecation of", name));
        }
    }
}
