//! Decodes objects that go into the bundle unchanged, to find what a cluster would refuse or drop.

use super::Shape;
use super::canonical::{Canonical, Case, Scalars};
use crate::finding::Finding;
use crate::model::kube::{Kind, Object};
use crate::text::source::Sources;
use crate::text::yaml::Node;

/// Returns a built-in object in canonical form, and adds its decoding errors to `misfits`.
pub fn decode_copy(object: &Object, type_name: &str, misfits: &mut Vec<Finding>) -> Object {
    let case = match object.kind {
        Kind::ConfigMap | Kind::Secret => Case::Any,
        _ => Case::Exact,
    };

    let mut copy = object.clone();
    misfits.extend(decode(&mut copy.node, type_name, case, "the document"));
    copy
}

/// Decodes only an object's metadata, which is the one part of a custom resource with a known type.
pub fn decode_metadata(object: &Object, misfits: &mut Vec<Finding>) {
    let mut copy = object.meta().node().clone();
    let found = decode(&mut copy, "meta.ObjectMeta", Case::Exact, "metadata");
    misfits.extend(found);
}

/// Normalizes `node` as the `fields.txt` type `type_name`, without turning numbers into strings.
/// Returns a finding for each mismatch. Findings use `name` only if `node` itself does not fit.
pub fn decode(node: &mut Node, type_name: &str, case: Case, name: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut canonical = Canonical {
        scalars: Scalars::Refused,
        case,
        // Only `Scalars::Converted` reads the sources.
        sources: &Sources::default(),
        findings: &mut findings,
    };
    canonical.apply(node, &Shape::named(type_name), name);
    findings
}
