//! Identifies the items of a catalog's lists, so that each keeps its YAML comments through an edit.

use super::deprecation::Deprecation;
use super::embedded::embedded_object;
use super::{Blob, Entry, Schema};
use crate::model::kube::ImageName;
use crate::model::olm::property::{Property, PropertyType};
use crate::model::olm::strategy::RelatedImage;
use crate::text::yaml::Node;

/// Returns a key that identifies a blob, channel entry, deprecation, property or related image.
pub fn identity(item: &Node) -> Option<String> {
    let blob = Blob::of(item);
    let name = Entry::of(item).name().non_empty();
    if let Some(schema) = blob.schema_name().non_empty() {
        // In a template, a bundle blob may have an image but no name, and then has no identity.
        let is_known = name.is_some() || blob.schema() != Some(Schema::Bundle);
        return is_known.then(|| format!("{schema} {} {name:?}", blob.package()));
    }
    if let Some(subject) = Deprecation::of(item).subject() {
        return Some(format!("{subject:?}"));
    }
    if Property::of(item).type_name().is_set() {
        return Some(identity_of_property(Property::of(item)));
    }

    let image = RelatedImage::of(item).image().non_empty();
    let repository = image.map(|image| ImageName::split(image).repository);
    name.or(repository).map(str::to_owned)
}

fn identity_of_property(property: Property) -> String {
    let subject = match property.known_type() {
        Some(PropertyType::Api | PropertyType::RequiredApi) => property.value().node().to_json(),
        Some(PropertyType::Object) => {
            embedded_object(property).map_or(String::new(), |it| it.to_string())
        }
        _ => property.package().to_string(),
    };
    format!("{} {subject}", property.type_name())
}
