//! What a release holds of its bundle's CSV, and the other form that can be made of that.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::render::listing;
use super::typed::{retype, retype_blob};
use super::{Release, ReleaseForm, Schema};
use crate::model::kube::{Object, ObjectView};
use crate::model::olm::csv::Csv;
use crate::model::olm::property::{Property, PropertyType};
use crate::text::yaml::Node;

/// The CSV among a release's objects.
pub struct EmbeddedCsv(Object);

impl EmbeddedCsv {
    pub fn of(release: Release) -> Option<EmbeddedCsv> {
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
    let bytes = BASE64_STANDARD
        .decode(object.value().node()["data"].str())
        .ok()?;
    let json = String::from_utf8(bytes).ok()?;
    // CRDs are large, and need not be parsed.
    if !json.contains(KIND) {
        return None;
    }
    let node = Node::from_json(&json).ok()?;
    (node["kind"].str() == KIND).then_some(node)
}

/// The release as it would be rendered in that form. Objects hold the whole CSV, so they can give
/// its listing, but a listing cannot give them.
pub fn in_form(release: Release, wanted: ReleaseForm) -> Option<Node> {
    let mut node = Node::from(release);
    retype_blob(&mut node, Schema::Bundle);

    match (ReleaseForm::of(release)?, wanted) {
        (ReleaseForm::Metadata, ReleaseForm::Objects) => return None,
        (ReleaseForm::Objects, ReleaseForm::Metadata) => {
            let listing = listing(EmbeddedCsv::of(release)?.view());
            let mut properties = Release::of(&node).properties().node().items().to_vec();
            properties.push(PropertyType::CsvMetadata.with_value(listing));
            node.set("properties", properties);
        }
        _ => {}
    }
    wanted.drop_other(&mut node);
    Some(node)
}

impl<'a> Release<'a> {
    /// The value of its `olm.csv.metadata`.
    fn listing(self) -> Option<&'a Node> {
        let property = self.properties_of(PropertyType::CsvMetadata).next()?;
        Some(property.value().node())
    }

    /// Whether its CSV says that it is a rebuild, as those did that came before `spec.release`.
    pub fn is_annotated_as_rebuild(self) -> bool {
        let says_so = |annotations: &Node| !annotations["olm.substitutesFor"].str().is_empty();
        match self.listing() {
            Some(listing) => says_so(&listing["annotations"]),
            None => EmbeddedCsv::of(self)
                .is_some_and(|csv| says_so(csv.view().meta().annotations().node())),
        }
    }
}
