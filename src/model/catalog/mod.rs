//! File-based catalogs: the packages, channels and bundles from which OLM picks an upgrade.

pub mod render;
#[cfg(test)]
pub use render as entry;
pub mod merge;

use indexmap::IndexMap;

use crate::text::yaml::Node;

pub const PACKAGE: &str = "olm.package";
pub const CHANNEL: &str = "olm.channel";
pub const BUNDLE: &str = "olm.bundle";

/// All that a catalog says about one package.
#[derive(Debug, Default)]
pub struct Package<'a> {
    /// Exactly one, in a valid catalog.
    pub declarations: Vec<&'a Node>,
    pub channels: Vec<&'a Node>,
    pub bundles: Vec<&'a Node>,
    pub deprecations: Vec<&'a Node>,
}

pub type Packages<'a> = IndexMap<&'a str, Package<'a>>;

/// Entries of other schemas belong to whoever wrote them.
pub fn packages<'a>(blobs: impl Iterator<Item = &'a Node>) -> Packages<'a> {
    let mut packages = Packages::new();
    for blob in blobs {
        let name = blob[if blob["schema"].str() == PACKAGE {
            "name"
        } else {
            "package"
        }]
        .str();
        match blob["schema"].str() {
            PACKAGE => packages.entry(name).or_default().declarations.push(blob),
            CHANNEL => packages.entry(name).or_default().channels.push(blob),
            BUNDLE => packages.entry(name).or_default().bundles.push(blob),
            "olm.deprecations" => packages.entry(name).or_default().deprecations.push(blob),
            _ => {}
        }
    }
    packages
}

/// The values of a bundle's `olm.package` properties.
pub fn identities(bundle: &Node) -> impl Iterator<Item = &Node> {
    bundle["properties"]
        .items()
        .iter()
        .filter(|property| property["type"].str() == PACKAGE)
        .map(|property| &property["value"])
}

pub fn version(bundle: &Node) -> Option<semver::Version> {
    identities(bundle).next()?["version"].str().parse().ok()
}

/// The entries that no other replaces or skips. As in opm, `skipRange` does not count.
pub fn heads(channel: &Node) -> Vec<&Node> {
    let entries = channel["entries"].items();
    let superseded: std::collections::HashSet<_> = entries
        .iter()
        .flat_map(|it| it["skips"].strs().chain(it["replaces"].as_str()))
        .collect();
    entries
        .iter()
        .filter(|entry| !superseded.contains(entry["name"].str()))
        .collect()
}
