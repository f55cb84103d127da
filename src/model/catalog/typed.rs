//! Normalizes a YAML tree as if it had been decoded into opm's Go types and encoded again.

use crate::finding::Finding;
use crate::model::kube::fields::canonical::Case;
use crate::model::kube::fields::decode::decode;
use crate::text::yaml::Node;

/// Normalizes `node` as the `fields.txt` type `type_name`, and returns a finding for each mismatch.
pub fn retype(node: &mut Node, type_name: &str) -> Vec<Finding> {
    decode(node, type_name, Case::Free, "the document")
}

/// Looks up `key` in a map, ignoring letter case as opm does. Returns null if the key is absent.
pub fn in_any_case<'a>(map: &'a Node, key: &str) -> &'a Node {
    let mut fields = map.entries();
    match fields.find(|(written, _)| written.eq_ignore_ascii_case(key)) {
        Some((_, value)) => value,
        None => &map[key],
    }
}
