//! Reads the manifests and CSV metadata that are embedded in a bundle blob's properties.

use super::render::{first_document, listing};
use super::typed::retype;
use super::{BundleBlob, ReleaseForm, Schema};
use crate::model::kube::fields::canonical::go_bytes;
use crate::model::kube::{Object, ObjectView};
use crate::model::olm::bundle::Files;
use crate::model::olm::csv::Csv;
use crate::model::olm::layout::MANIFESTS;
use crate::model::olm::property::{Property, PropertyType};
use crate::text::yaml::{Node, map};

/// The CSV, decoded from a bundle blob's `olm.bundle.object` properties.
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
    // Search the text first, to avoid parsing large CRDs.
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

/// Parses an embedded manifest as JSON or else YAML. All nodes get the position of its `data`.
fn parse_object(text: &str, property: Property) -> Option<Node> {
    let mut node = Node::from_json(text)
        .ok()
        .or_else(|| first_document(text))?;
    node.place_all(property.data().pos());
    Some(node)
}

/// Converts a bundle blob to the `wanted` form. Returns `None` if the blob lacks the data for that:
/// whole manifests yield `olm.csv.metadata` if a CSV is among them, but never the other way round.
pub fn in_form(release: BundleBlob, wanted: ReleaseForm) -> Option<Node> {
    let mut node = Node::from(release);
    retype(&mut node, Schema::Bundle.type_name());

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
    /// The value of the blob's `olm.csv.metadata` property.
    pub(super) fn listing(self) -> Option<&'a Node> {
        let property = self.properties_of(PropertyType::CsvMetadata).next()?;
        Some(property.value().node())
    }

    /// Decodes the manifests in the blob's `olm.bundle.object` properties.
    pub fn objects(self) -> impl Iterator<Item = Object> {
        self.properties_of(PropertyType::Object)
            .filter_map(embedded_object)
    }

    /// The embedded manifests as the files of a bundle, which has no metadata.
    pub fn embedded_files(self) -> Files {
        let contents = self.properties_of(PropertyType::Object).filter_map(text_of);
        let file =
            |(index, text): (usize, String)| (format!("{MANIFESTS}/{index}.json"), text.into());
        contents.enumerate().map(file).collect()
    }

    /// The size in bytes of the embedded manifests, which is used to balance parallel work.
    pub fn objects_size(self) -> usize {
        let properties = self.properties_of(PropertyType::Object);
        properties.map(|it| it.data().node().str().len()).sum()
    }

    /// Returns a stub CSV with the annotations from `olm.csv.metadata`, or else the embedded CSV.
    pub fn annotated_csv(self) -> Option<EmbeddedCsv> {
        let Some(listing) = self.listing() else {
            return EmbeddedCsv::of(self);
        };
        let meta = map! { "annotations": &listing["annotations"] };
        Some(EmbeddedCsv(Object::new(map! { "metadata": meta })))
    }

    /// Whether the CSV has `olm.substitutesFor`, which marked rebuilds before `spec.release` did.
    pub fn is_annotated_as_rebuild(self) -> bool {
        let says_so = |csv: EmbeddedCsv| !csv.view().annotation("olm.substitutesFor").is_empty();
        self.annotated_csv().is_some_and(says_so)
    }
}
