//! Shrinks a blob to the few fields that rules need to compare it with other blobs, to save memory.

use super::{Blob, Schema};
use crate::model::olm::property::{Property, PropertyType};
use crate::text::yaml::{Node, Value};

/// Strips a blob down to the fields that cross-blob rules read. `None` if its schema is unknown.
pub fn outline(mut blob: Node) -> Option<Node> {
    let kept: &[&str] = match Blob::of(&blob).schema()? {
        Schema::Package => &["schema", "name", "defaultChannel"],
        Schema::Channel | Schema::Deprecations => &["schema", "name", "package", "entries"],
        Schema::Bundle => &["schema", "name", "package", "properties"],
    };
    if let Value::Map(map) = &mut blob.value {
        map.retain(|key, _| kept.contains(&key));
    }
    if let Some(properties) = blob.get_mut("properties")
        && let Value::Seq(items) = &mut properties.value
    {
        items.retain(|item| Property::of(item).has_type(PropertyType::Package));
        items.shrink_to_fit();
    }
    Some(blob)
}
