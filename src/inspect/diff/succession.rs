//! Checks that OLM can upgrade the old release to the new one: package, version and upgrade edges.

use semver::{Prerelease, Version};

use super::csv_fields::SUBJECT;
use super::{Changes, Rule};
use crate::finding::list;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::range::Range;

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    if out.is_empty() && is_same_release(old.csv(), new.csv()) {
        return;
    }
    compare_packages(old, new, out);
    compare_versions(old.csv(), new.csv(), out);
    check_edges(old.csv(), new.csv(), out);
}

fn is_same_release(old: Csv, new: Csv) -> bool {
    old.name() == new.name() && version_for_olm(old) == version_for_olm(new)
}

/// Returns the CSV's version, or 0.0.0 if it has none, as OLM does.
fn version_for_olm(csv: Csv) -> Version {
    csv.version().unwrap_or(Version::new(0, 0, 0))
}

fn compare_packages(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let before = old.metadata.package();
    let after = new.metadata.package();
    if before != after && !before.is_empty() && !after.is_empty() {
        let text =
            format!("moves from package `{before}` to `{after}`, and OLM cannot upgrade that");
        out.add(Rule::PackageChanged, SUBJECT, text);
    }
}

fn compare_versions(old: Csv, new: Csv, out: &mut Changes) {
    let before = version_for_olm(old);
    let after = version_for_olm(new);
    let by_version = after.cmp_precedence(&before);
    let by_release = release_of(new).cmp(&release_of(old));
    if by_version.then(by_release).is_gt() {
        let text = format!("goes from {before} to {after}");
        out.add(Rule::VersionRaised, SUBJECT, text);
    } else {
        let text = format!("version {after} is not above {before}");
        out.add(Rule::VersionNotRaised, SUBJECT, text);
    }
}

/// Parses the CSV's `spec.release`, which orders bundles that have the same version.
fn release_of(csv: Csv) -> Option<Prerelease> {
    Prerelease::new(csv.release().non_empty()?).ok()
}

fn check_edges(old: Csv, new: Csv, out: &mut Changes) {
    let edges = describe_edges(new);
    if !edges.is_empty() && !reaches(new, old) {
        let text = format!("`{}` is not reached by {}", old.name(), list(edges));
        out.add(Rule::OldNotReached, SUBJECT, text);
    }
}

fn reaches(new: Csv, old: Csv) -> bool {
    let range = new.skip_range().or_empty().parse::<Range>();
    let is_in_range = range.is_ok_and(|range| range.contains(&version_for_olm(old)));
    new.replaces() == old.name() || new.skips().contains(old.name()) || is_in_range
}

/// Formats each upgrade edge that the CSV sets, for example `skips: [a,b]`.
fn describe_edges(csv: Csv) -> Vec<String> {
    let edges = [
        ("replaces", csv.replaces().node()),
        ("skips", csv.skips().node()),
        ("skipRange", csv.skip_range().node()),
    ];
    let mut described = Vec::new();
    for (name, value) in edges {
        if !value.is_empty() {
            let unquoted = value.to_json().replace('"', "");
            described.push(format!("{name}: {unquoted}"));
        }
    }
    described
}
