//! Shrinks a blob to the few fields that rules need to compare it with other blobs, to save memory.

use super::{Blob, BundleBlob, Schema};
use crate::model::olm::property::{Property, PropertyType};
use crate::text::yaml::{Node, Value};

/// Strips a blob down to the fields that cross-blob rules read. `None` if its schema is unknown.
///
/// A release's listing, in either form, is reduced to an `olm.csv.metadata` with a null value.
pub fn outline(mut blob: Node) -> Option<Node> {
    let kept: &[&str] = match Blob::of(&blob).schema()? {
        Schema::Package => &["schema", "name", "defaultChannel"],
        Schema::Channel | Schema::Deprecations => &["schema", "name", "package", "entries"],
        Schema::Bundle => &["schema", "name", "package", "properties"],
    };
    let has_listing = Blob::of(&blob)
        .as_release()
        .is_some_and(BundleBlob::has_listing);
    if let Value::Map(map) = &mut blob.value {
        map.retain(|key, _| kept.contains(&key));
    }
    if let Some(properties) = blob.get_mut("properties")
        && let Value::Seq(items) = &mut properties.value
    {
        items.retain(|item| is_kept(Property::of(item)));
        if has_listing {
            items.push(PropertyType::CsvMetadata.with_value(Node::default()));
        }
        items.shrink_to_fit();
    }
    Some(blob)
}

fn is_kept(property: Property) -> bool {
    use PropertyType::{Constraint, Package, RequiredPackage};
    matches!(
        property.known_type(),
        Some(Package | RequiredPackage | Constraint)
    )
}
