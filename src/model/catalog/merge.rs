//! A release that is added again: what the bundle says now, with what people added to its entry.

use std::collections::HashSet;

use super::PACKAGE;
use super::render::{CSV_METADATA, OBJECT};
use crate::model::kube::{ImageName, crd};
use crate::text::yaml::Node;

/// An entry has only one of each, so the bundle's takes the place of the old one.
const SINGLE: [&str; 4] = [PACKAGE, CSV_METADATA, OBJECT, "olm.maxOpenShiftVersion"];

/// Whatever the old entry has stays, unless it can be told to have come from the old bundle.
pub fn merge(old: &Node, new: &Node) -> Node {
    let mut merged: Node = old.entries().chain(new.entries()).collect();
    merged.set("properties", properties(old, new));
    merged.set("relatedImages", related_images(old, new));
    merged
}

fn properties(old: &Node, new: &Node) -> Vec<Node> {
    let own = new["properties"].items();
    let own_types: HashSet<_> = own.iter().map(|it| it["type"].str()).collect();
    let required: HashSet<_> = own.iter().filter_map(required_package).collect();
    let described = described_apis(old);
    let is_superseded = |property: &Node| {
        let kind = property["type"].str();
        let api = ["group", "version", "kind"].map(|key| property["value"][key].str());
        (SINGLE.contains(&kind) && own_types.contains(kind))
            || required_package(property).is_some_and(|name| required.contains(name))
            || described.contains(&(kind, api))
    };
    combined(old["properties"].items(), own, is_superseded)
}

fn required_package(property: &Node) -> Option<&str> {
    (property["type"].str() == "olm.package.required")
        .then(|| property["value"]["packageName"].str())
}

fn listing(entry: &Node) -> Option<&Node> {
    entry["properties"]
        .items()
        .iter()
        .find(|it| it["type"].str() == CSV_METADATA)
        .map(|it| &it["value"])
}

/// The APIs that an entry's own CSV owned or required, each with the type of its property.
fn described_apis(entry: &Node) -> HashSet<(&str, [&str; 3])> {
    let mut apis = HashSet::new();
    let Some(listing) = listing(entry) else {
        return apis;
    };
    for (kind, list) in [("olm.gvk", "owned"), ("olm.gvk.required", "required")] {
        for api in listing["crdDescriptions"][list]
            .items()
            .iter()
            .chain(listing["apiServiceDefinitions"][list].items())
        {
            let group = api["group"]
                .as_str()
                .unwrap_or(crd::group_in(api["name"].str()));
            apis.insert((kind, [group, api["version"].str(), api["kind"].str()]));
        }
    }
    apis
}

fn related_images(old: &Node, new: &Node) -> Vec<Node> {
    let own = new["relatedImages"].items();
    let names: HashSet<_> = own.iter().map(|it| it["name"].str()).collect();
    let repositories: HashSet<_> = own
        .iter()
        .map(|it| ImageName::split(it["image"].str()).repository)
        .collect();
    // A container's image has no name there, and is known by its repository.
    let is_superseded = |entry: &Node| match entry["name"].str() {
        _ if entry["image"] == old["image"] => true,
        "" => repositories.contains(ImageName::split(entry["image"].str()).repository),
        name => names.contains(name),
    };
    combined(old["relatedImages"].items(), own, is_superseded)
}

/// The old list as it is, if it has all of the new one. Otherwise the new list, and then what is kept of the old.
fn combined(old: &[Node], new: &[Node], is_superseded: impl Fn(&Node) -> bool) -> Vec<Node> {
    let [in_old, in_new] =
        [old, new].map(|list| list.iter().map(Node::to_json).collect::<HashSet<_>>());
    if in_new.is_subset(&in_old) {
        return old.to_vec();
    }
    let kept = old
        .iter()
        .filter(|item| !in_new.contains(&item.to_json()) && !is_superseded(item));
    new.iter().chain(kept).cloned().collect()
}
