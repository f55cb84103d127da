//! What `opm validate` asks of a catalog. Each rule looks at one package.

mod channels;
mod declaration;
mod deprecations;
mod names;
mod releases;

use std::fmt::Display;
use std::path::Path;

use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::Package;
use crate::store::catalog::folder::{Catalog, Purpose, no_packages};
use crate::text::source::Placed;

type Rule = fn(&Package, &mut Vec<Finding>);

const RULES: &[Rule] = &[
    declaration::check_is_declared,
    declaration::check_package_name,
    declaration::check_default_channel,
    names::check_blob_names,
    names::check_repeated_entries,
    names::check_repeated_versions,
    releases::check_identities,
    releases::check_properties,
    releases::check_images,
    releases::check_each_is_in_a_channel,
    channels::check_entries_have_releases,
    channels::check_skip_ranges,
    channels::check_graphs,
    deprecations::check_deprecations,
];

/// Returns how many packages the catalog has.
pub fn validate(folder: &Path, report: &mut Report) -> Outcome<usize> {
    let catalog = Catalog::read(folder, Purpose::Validate, report)?;
    let packages = catalog.packages();
    if packages.is_empty() {
        report.add(no_packages(folder));
    }
    for package in packages.values() {
        report.extend(check_package(package));
    }
    report.stop_on_errors()?;
    Ok(packages.len())
}

pub fn check_package(package: &Package) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in RULES {
        rule(package, &mut findings);
    }
    findings
}

/// `what` says whose name it is.
fn lacks(place: impl Placed, what: &str, name: impl Display, needed: &str) -> Finding {
    Code::CatalogInvalid
        .at(place, format!("{what} `{name}` needs {needed}"))
        .help("correct its entry")
}
