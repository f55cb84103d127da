//! Validates a catalog as `opm validate` does. Each rule checks one blob or one whole package.
//!
//! `listings` and `dependencies` go further than opm, and warn of a valid catalog that cannot serve.

mod blobs;
mod bundle_blobs;
mod channels;
mod declaration;
mod dependencies;
mod deprecations;
mod heads;
pub mod leaks;
mod listings;
mod names;

pub use names::check_versions_have_own_names;

use std::collections::HashSet;
use std::fmt::Display;

use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::{Blob, Package, group_by_package};
use crate::store::catalog::folder::{Purpose, no_packages};
use crate::store::catalog::root::Root;
use crate::store::catalog::scan::{Scan, Summary};
use crate::text::source::Placed;

type Rule = fn(&Package, &mut Vec<Finding>);

/// The package-level rules. They see only each blob's outline (names, versions and upgrade edges).
const RULES: &[Rule] = &[
    declaration::check_is_declared,
    declaration::check_package_name,
    declaration::check_default_channel,
    names::check_blob_names,
    names::check_repeated_entries,
    names::check_repeated_versions,
    bundle_blobs::check_identities,
    bundle_blobs::check_release_fields,
    bundle_blobs::check_each_is_in_a_channel,
    channels::check_entries_have_releases,
    channels::check_skips,
    channels::check_skip_ranges,
    channels::check_graphs,
    deprecations::check_one_blob,
    deprecations::check_deprecations,
];

/// Validates a catalog folder for publishing, and returns its number of packages. It fails on none.
pub fn validate(root: &Root, report: &mut Report) -> Outcome<usize> {
    match check_files(root, report)? {
        0 => Err(no_packages(&root.shown).into()),
        packages => Ok(packages),
    }
}

/// Validates a catalog and returns its number of packages. Like opm, it accepts an empty catalog.
pub fn validate_root(root: &Root, report: &mut Report) -> Outcome<usize> {
    let packages = check_files(root, report)?;
    if packages == 0 {
        report.add(no_packages(&root.shown).tolerated());
        report.stop_on_errors()?;
    }
    Ok(packages)
}

fn check_files(root: &Root, report: &mut Report) -> Outcome<usize> {
    let mut scan = Scan::of(root, Purpose::Validate, report)?;
    let mut summaries = scan.summarise(blobs::summarise);
    let mut findings = Vec::new();
    for summary in &mut summaries {
        findings.append(&mut summary.findings);
    }

    let outlines = summaries.iter().filter_map(|it| it.outline.as_ref());
    let packages = group_by_package(outlines.map(Blob::of));
    if let Some(partial) = partial_packages(&summaries) {
        let whole = packages.values().filter(|it| !partial.contains(it.name));
        findings.extend(check_outlines(whole));
    }
    scan.report(findings, report);
    report.stop_on_errors()?;
    Ok(packages.len())
}

/// Returns the packages with a blob that failed to decode, where package rules would report only
/// follow-on errors. Returns `None` if the package of such a blob is unknown.
fn partial_packages(summaries: &[Summary]) -> Option<HashSet<&str>> {
    let mut names = HashSet::new();
    for summary in summaries.iter().filter(|it| it.is_partial) {
        let blob = Blob::of(summary.outline.as_ref()?);
        names.insert(blob.package().non_empty()?);
    }
    Some(names)
}

/// Runs the rules that need only the outlines of a catalog's packages.
pub fn check_outlines<'p, 'a: 'p>(packages: impl Iterator<Item = &'p Package<'a>>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut valid = Vec::new();
    for package in packages {
        let before = findings.len();
        check_outline(package, &mut findings);
        if findings.len() == before {
            valid.push(package);
        }
    }
    findings.extend(check_can_serve(&valid));
    findings
}

/// Warns of the heads that OLM v0 cannot list or install, although opm accepts their packages.
/// `packages` are the valid packages of one catalog, which must not be a template.
pub fn check_can_serve(packages: &[&Package]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for package in packages {
        listings::check(package, &mut findings);
    }
    dependencies::check(packages, &mut findings);
    findings
}

/// Runs the checks of `opm validate` on a package that is already in memory.
pub fn check_package(package: &Package) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut is_partial = false;
    for blob in package.blobs() {
        let summary = blobs::summarise(blob.clone());
        is_partial |= summary.is_partial;
        findings.extend(summary.findings);
    }
    if !is_partial {
        check_outline(package, &mut findings);
    }
    findings
}

fn check_outline(package: &Package, findings: &mut Vec<Finding>) {
    for rule in RULES {
        rule(package, findings);
    }
}

/// Runs the checks that suit a catalog template, where only the name of each bundle is known.
pub fn check_package_of_template(package: &Package) -> Vec<Finding> {
    let mut findings = Vec::new();
    declaration::check_is_declared(package, &mut findings);
    declaration::check_default_channel(package, &mut findings);
    names::check_repeated_entries(package, &mut findings);
    channels::check_skip_ranges(package, &mut findings);
    channels::check_graphs(package, &mut findings);
    findings
}

/// Builds the finding "`what` `name` needs `needed`", where `what` is a noun such as "channel".
fn lacks(place: impl Placed, what: &str, name: impl Display, needed: &str) -> Finding {
    Code::CatalogInvalid
        .at(place, format!("{what} `{name}` needs {needed}"))
        .help("correct its entry")
}
