//! What a release holds of its bundle's manifests, and the other form that can be made of that.

use super::render::{first_document, listing};
use super::typed::{retype, retype_blob};
use super::{BundleBlob, ReleaseForm, Schema};
use crate::model::kube::fields::canonical::go_bytes;
use crate::model::kube::{Object, ObjectView};
use crate::model::olm::csv::Csv;
use crate::model::olm::property::{Property, PropertyType};
use crate::text::yaml::{Node, map};

/// The CSV among a release's objects.
pub struct EmbeddedCsv(Object);

impl EmbeddedCsv {
    pub fn of(release: BundleBlob) -> Option<EmbeddedCsv> {
        let mut objects = release.properties_of(PropertyType::Object);
        let mut node = objects.find_map(decode_csv)?;
        retype(&mut node, "olm.ClusterServiceVersion");
        Some(EmbeddedCsv(Object::new(node)))
    }

    pub fn view(&self) -> Csv<'_> {
        Csv::assume(&self.0)
    }
}

fn decode_csv(object: Property) -> Option<Node> {
    const KIND: &str = "ClusterServiceVersion";
    // CRDs are large, and need not be parsed.
    let text = text_of(object).filter(|text| text.contains(KIND))?;
    let node = parse_object(&text, object)?;
    (node["kind"].str() == KIND).then_some(node)
}

pub(super) fn embedded_object(property: Property) -> Option<Object> {
    parse_object(&text_of(property)?, property).map(Object::new)
}

fn text_of(object: Property) -> Option<String> {
    String::from_utf8(go_bytes(object.data().node())?).ok()
}

/// opm writes JSON, and reads YAML too. Every value gets the position of the property's data.
fn parse_object(text: &str, property: Property) -> Option<Node> {
    let mut node = Node::from_json(text)
        .ok()
        .or_else(|| first_document(text))?;
    node.place_all(property.data().pos());
    Some(node)
}

/// The release as it would be rendered in that form. Objects hold the whole CSV, so they can give
/// its listing, but a listing cannot give them.
pub fn in_form(release: BundleBlob, wanted: ReleaseForm) -> Option<Node> {
    let mut node = Node::from(release);
    retype_blob(&mut node, Schema::Bundle);

    match (ReleaseForm::of(release)?, wanted) {
        (ReleaseForm::Metadata, ReleaseForm::Objects) => return None,
        (ReleaseForm::Objects, ReleaseForm::Metadata) => {
            let listing = listing(EmbeddedCsv::of(release)?.view());
            let mut properties = BundleBlob::of(&node).properties().node().items().to_vec();
            properties.push(PropertyType::CsvMetadata.with_value(listing));
            node.set("properties", properties);
        }
        _ => {}
    }
    wanted.drop_other(&mut node);
    Some(node)
}

impl<'a> BundleBlob<'a> {
    /// The value of its `olm.csv.metadata`.
    pub(super) fn listing(self) -> Option<&'a Node> {
        let property = self.properties_of(PropertyType::CsvMetadata).next()?;
        Some(property.value().node())
    }

    /// The manifests of its `olm.bundle.object`s.
    pub fn objects(self) -> impl Iterator<Item = Object> {
        self.properties_of(PropertyType::Object)
            .filter_map(embedded_object)
    }

    /// The length of their text, to plan work by.
    pub fn objects_size(self) -> usize {
        let properties = self.properties_of(PropertyType::Object);
        properties.map(|it| it.data().node().str().len()).sum()
    }

    /// Its CSV as far as the annotations go, which both forms have.
    pub fn annotated_csv(self) -> Option<EmbeddedCsv> {
        let Some(listing) = self.listing() else {
            return EmbeddedCsv::of(self);
        };
        let meta = map! { "annotations": &listing["annotations"] };
        Some(EmbeddedCsv(Object::new(map! { "metadata": meta })))
    }

    /// Whether its CSV says that it is a rebuild, as those did that came before `spec.release`.
    pub fn is_annotated_as_rebuild(self) -> bool {
        let says_so = |csv: EmbeddedCsv| !csv.view().annotation("olm.substitutesFor").is_empty();
        self.annotated_csv().is_some_and(says_so)
    }
}
