//! A package's `olm.deprecations` blobs.

use super::lacks;
use crate::finding::Finding;
use crate::model::catalog::{Package, Schema};

pub fn check_deprecations(package: &Package, out: &mut Vec<Finding>) {
    let channels = package.channel_names();
    let releases = package.release_names();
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
        }
    }
}
