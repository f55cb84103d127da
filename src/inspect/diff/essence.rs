//! A tree without what is no change: the order of its lists, and its descriptions.

use crate::text::yaml::Node;

/// The lists whose order means something.
const ORDERED: [&str; 3] = ["args", "command", "initContainers"];

pub fn essence(node: &Node) -> Node {
    reduce(node, "")
}

/// The keys under which two maps differ in essence.
pub fn differing<'a>(old: &'a Node, new: &'a Node) -> Vec<&'a str> {
    let pairs = super::paired(old.entries(), new.entries(), |(key, _)| *key);
    let differs = |key: &&str| {
        !is_description(key, &old[key], "")
            && !is_description(key, &new[key], "")
            && old[key] != new[key]
    };
    pairs
        .into_keys()
        .filter(differs)
        .filter(|key| reduce(&old[key], key) != reduce(&new[key], key))
        .collect()
}

fn is_description(key: &str, value: &Node, parent: &str) -> bool {
    key == "description"
        && value.as_str().is_some()
        && !matches!(parent, "data" | "stringData" | "default")
}

fn reduce(node: &Node, key: &str) -> Node {
    if node.is_map() {
        let kept = node
            .entries()
            .filter(|(name, value)| !is_description(name, value, key));
        kept.map(|(name, value)| (name, reduce(value, name)))
            .filter(|(_, value)| !value.is_null())
            .collect()
    } else if node.is_seq() {
        let mut items: Vec<_> = node.items().iter().map(|item| reduce(item, "")).collect();
        // A variable can refer to those above it.
        let refers = key == "env"
            && items
                .iter()
                .any(|variable| variable["value"].str().contains("$("));
        if !ORDERED.contains(&key) && !refers {
            items.sort_by_cached_key(Node::to_json);
        }
        items.into()
    } else {
        node.clone()
    }
}
