//! Gives a tree the form that it has after a round trip through opm's types.

use super::Schema;
use crate::finding::Finding;
use crate::model::kube::fields::Shape;
use crate::model::kube::fields::canonical::{Canonical, Case, Scalars};
use crate::text::source::Sources;
use crate::text::yaml::Node;

/// `type_name` is one of `fields.txt`. Returns what does not fit it.
pub fn retype(node: &mut Node, type_name: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut canonical = Canonical {
        scalars: Scalars::Refused,
        case: Case::Free,
        // Only a converted scalar is looked up there.
        sources: &Sources::default(),
        findings: &mut findings,
    };
    canonical.apply(node, &Shape::named(type_name), "the document");
    findings
}

pub fn retype_blob(blob: &mut Node, schema: Schema) -> Vec<Finding> {
    retype(blob, schema.type_name())
}

/// A field that opm reads before it knows the type.
pub fn in_any_case<'a>(map: &'a Node, key: &str) -> &'a Node {
    let mut fields = map.entries();
    match fields.find(|(written, _)| written.eq_ignore_ascii_case(key)) {
        Some((_, value)) => value,
        None => &map[key],
    }
}
