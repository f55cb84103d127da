//! Normalizes YAML trees for comparison, by sorting unordered lists and dropping descriptions.

use crate::model::kube::workload::container::Variable;
use crate::text::yaml::Node;

/// The keys of lists whose order matters, and which therefore must not be sorted.
const ORDERED: [&str; 3] = ["args", "command", "initContainers"];

/// The keys of maps that hold user data, where a `description` entry is data and must be kept.
const FREE_FORM: [&str; 3] = ["data", "stringData", "default"];

pub fn normalize(node: &Node) -> Node {
    normalize_at(node, "")
}

pub fn equal_when_normalized(old: &Node, new: &Node) -> bool {
    normalize(old) == normalize(new)
}

/// Returns the sorted keys whose values differ in two maps once both are normalized.
pub fn changed_keys<'a>(old: &'a Node, new: &'a Node) -> Vec<&'a str> {
    let mut keys = unequal_keys(old, new);
    keys.retain(|key| !is_description(key, &old[key]) && !is_description(key, &new[key]));
    keys.retain(|key| normalize_at(&old[key], key) != normalize_at(&new[key], key));
    keys
}

/// Returns the sorted keys whose values differ in any way between two maps.
pub fn unequal_keys<'a>(old: &'a Node, new: &'a Node) -> Vec<&'a str> {
    let entries = old.entries().chain(new.entries());
    let mut keys: Vec<_> = entries.map(|(key, _)| key).collect();
    keys.sort_unstable();
    keys.dedup();
    keys.retain(|key| old[key] != new[key]);
    keys
}

fn is_description(key: &str, value: &Node) -> bool {
    key == "description" && value.as_str().is_some()
}

/// Sorts the unordered lists in `node` and drops its descriptions. `key` is its key in its parent.
fn normalize_at(node: &Node, key: &str) -> Node {
    if node.is_map() {
        normalize_map(node, key)
    } else if node.is_seq() {
        normalize_list(node, key)
    } else {
        node.clone()
    }
}

fn normalize_map(map: &Node, key: &str) -> Node {
    let mut kept = Vec::new();
    for (name, value) in map.entries() {
        let is_prose = is_description(name, value) && !FREE_FORM.contains(&key);
        if !is_prose && !value.is_null() {
            kept.push((name, normalize_at(value, name)));
        }
    }
    Node::from_iter(kept)
}

fn normalize_list(list: &Node, key: &str) -> Node {
    let mut items: Vec<_> = list.items().iter().map(normalize).collect();
    if !order_matters(key, &items) {
        items.sort_by_cached_key(Node::to_json);
    }
    items.into()
}

fn order_matters(key: &str, items: &[Node]) -> bool {
    // The order of `env` matters if a value refers to an earlier env var with `$(NAME)`.
    let refers = |item| Variable::of(item).value().or_empty().contains("$(");
    ORDERED.contains(&key) || (key == "env" && items.iter().any(refers))
}
