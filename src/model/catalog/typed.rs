//! Normalizes a YAML tree as if it had been decoded into opm's Go types and encoded again.

use super::Schema;
use crate::finding::Finding;
use crate::model::kube::fields::Shape;
use crate::model::kube::fields::canonical::{Canonical, Case, Scalars};
use crate::text::source::Sources;
use crate::text::yaml::Node;

/// Normalizes `node` as the `fields.txt` type `type_name`, and returns a finding for each mismatch.
pub fn retype(node: &mut Node, type_name: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut canonical = Canonical {
        scalars: Scalars::Refused,
        case: Case::Free,
        // `sources` can be empty, because only `Scalars::Converted` reads it.
        sources: &Sources::default(),
        findings: &mut findings,
    };
    canonical.apply(node, &Shape::named(type_name), "the document");
    findings
}

pub fn retype_blob(blob: &mut Node, schema: Schema) -> Vec<Finding> {
    retype(blob, schema.type_name())
}

/// Looks up `key` in a map, ignoring letter case as opm does. Returns null if the key is absent.
pub fn in_any_case<'a>(map: &'a Node, key: &str) -> &'a Node {
    let mut fields = map.entries();
    match fields.find(|(written, _)| written.eq_ignore_ascii_case(key)) {
        Some((_, value)) => value,
        None => &map[key],
    }
}
