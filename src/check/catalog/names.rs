//! Checks that names and versions are unique within a catalog package.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use super::lacks;
use crate::check::repeats;
use crate::finding::{Code, Finding};
use crate::model::catalog::{Blob, BundleBlob, Entry, Package};
use crate::model::view::Text;
use crate::text::source::Placed;
use crate::text::yaml::Node;

pub fn check_blob_names(package: &Package, out: &mut Vec<Finding>) {
    let declarations = package.declarations.iter().map(|it| it.node());
    check_names_among("package", declarations, out);

    let channels = package.channels.iter().map(|it| it.node());
    check_names_among("channel", channels, out);

    out.extend(check_versions_have_own_names(
        package.releases.iter().copied(),
    ));
    let shared = names_of_several_versions(package);
    let releases = package
        .releases
        .iter()
        .filter(|it| !shared.contains(&it.name()));
    check_names_among("bundle", releases.map(|it| it.node()), out);
}

/// Reports each release that has the CSV name of another version of its package. Such a release is
/// no duplicate, so the advice to remove one would lose it.
pub fn check_versions_have_own_names<'a>(
    releases: impl Iterator<Item = BundleBlob<'a>>,
) -> Vec<Finding> {
    let finding = |Namesakes { first, second }: Namesakes| {
        let cause = format!(
            "versions `{}` and `{}` have the same CSV name, `{}`, so OLM cannot tell them apart",
            first.version, second.version, second.name
        );
        let fix = format!(
            "rename the CSVs so that each `metadata.name` has its version, like `{}.v{}`, \
             and build and render the bundles again",
            second.package, second.version
        );
        let note = format!("version `{}` is here", first.version);
        let finding = Code::CatalogInvalid.at(second.name, cause);
        finding.note(first.name, note).help(fix)
    };
    namesakes(releases).into_iter().map(finding).collect()
}

/// The CSV names that several versions share. Rules that find a release by its name skip them.
pub fn names_of_several_versions<'a>(package: &Package<'a>) -> HashSet<Text<'a>> {
    let pairs = namesakes(package.releases.iter().copied());
    pairs.iter().map(|pair| pair.first.name).collect()
}

#[derive(Clone)]
struct Named<'a> {
    package: Text<'a>,
    name: Text<'a>,
    version: String,
}

/// Two versions of a package that have one CSV name.
struct Namesakes<'a> {
    first: Named<'a>,
    second: Named<'a>,
}

fn namesakes<'a>(releases: impl Iterator<Item = BundleBlob<'a>>) -> Vec<Namesakes<'a>> {
    let mut owners = HashMap::new();
    let mut pairs = Vec::new();
    for release in releases.filter(|it| !it.name().is_empty()) {
        let Some(version) = full_version(release) else {
            continue;
        };
        let named = Named {
            package: release.package(),
            name: release.name(),
            version,
        };
        let key = (named.package, named.name);
        let owner = owners.entry(key).or_insert_with(|| named.clone());
        if owner.version != named.version {
            pairs.push(Namesakes {
                first: owner.clone(),
                second: named,
            });
        }
    }
    pairs
}

/// A release's version and its `release` field, joined with `-` as opm joins them.
fn full_version(release: BundleBlob) -> Option<String> {
    let version = release.version()?;
    Some(match release.identity()?.release().non_empty() {
        Some(field) => format!("{version}-{field}"),
        None => version.to_string(),
    })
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
    let shared = names_of_several_versions(package);
    for channel in &package.channels {
        let names = repeats(channel.entries(), |it| it.name()).map(Entry::name);
        for name in names.filter(|name| !shared.contains(name)) {
            out.push(repeated(name, "entry", name));
        }
    }
}

/// Reports bundles that have the same version and `release` field. opm joins the two with `-`, so
/// version 1.0.0 with `release: 2` also clashes with version 1.0.0-2.
pub fn check_repeated_versions(package: &Package, out: &mut Vec<Finding>) {
    let mut owners = HashMap::new();
    for release in &package.releases {
        let Some(joined) = full_version(*release) else {
            continue;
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
