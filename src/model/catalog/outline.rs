//! Shrinks a blob to the few fields that rules need to compare it with other blobs, to save memory.

use super::{Blob, BundleBlob, Schema};
use crate::model::olm::property::{Property, PropertyType};
use crate::text::yaml::{Node, Value};

/// Strips a blob down to the fields that cross-blob rules read. `None` if its schema is unknown.
pub fn outline(blob: Node) -> Option<Node> {
    Blob::of(&blob)
        .schema()
        .is_some()
        .then(|| outline_of_any(blob))
}

/// Like [`outline`], but a blob with an unknown schema keeps that schema and its package.
///
/// A release's listing, in either form, is reduced to an `olm.csv.metadata` with a null value.
pub fn outline_of_any(mut blob: Node) -> Node {
    let kept: &[&str] = match Blob::of(&blob).schema() {
        Some(Schema::Package) => &["schema", "name", "defaultChannel"],
        Some(Schema::Channel | Schema::Deprecations) => &["schema", "name", "package", "entries"],
        Some(Schema::Bundle) => &["schema", "name", "package", "properties"],
        None => &["schema", "package"],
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
    blob
}

fn is_kept(property: Property) -> bool {
    use PropertyType::{Constraint, Package, RequiredPackage};
    matches!(
        property.known_type(),
        Some(Package | RequiredPackage | Constraint)
    )
}
