//! What a cluster makes of an object that we copy as it is.

use super::Shape;
use super::canonical::{Canonical, Case, Scalars};
use crate::finding::Finding;
use crate::model::kube::{Kind, Object};
use crate::text::source::Sources;
use crate::text::yaml::Node;

/// A canonical copy of an object of a built-in kind.
pub fn decode_copy(object: &Object, type_name: &str, misfits: &mut Vec<Finding>) -> Object {
    let case = match object.kind {
        Kind::ConfigMap | Kind::Secret => Case::Any,
        _ => Case::Exact,
    };

    let mut copy = object.clone();
    decode(&mut copy.node, type_name, case, misfits);
    copy
}

/// Of a custom resource, only the metadata has a type that we know.
pub fn decode_metadata(object: &Object, misfits: &mut Vec<Finding>) {
    let mut copy = object.meta().node().clone();
    decode(&mut copy, "meta.ObjectMeta", Case::Exact, misfits);
}

fn decode(node: &mut Node, type_name: &str, case: Case, findings: &mut Vec<Finding>) {
    let mut canonical = Canonical {
        scalars: Scalars::Refused,
        case,
        // They are read only to convert a scalar.
        sources: &Sources::default(),
        findings,
    };
    // Only metadata can be amiss at the top: an object is always a map.
    canonical.apply(node, &Shape::named(type_name), "metadata");
}
