//! Bundle blobs: the `olm.bundle` documents of a catalog, each of which describes one release.

use semver::Version;

use super::EmbeddedCsv;
use crate::model::olm::property::{Property, PropertyType};
use crate::model::olm::strategy::RelatedImage;
use crate::model::view::{List, Text, views};

/// The base64 of the text with which opm starts a CSV:
/// `{"apiVersion":"operators.coreos.com/v1alpha1","kind":"ClusterServiceVersion","`.
const START_OF_CSV: &str = "eyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFh\
                            bHBoYTEiLCJraW5kIjoiQ2x1c3RlclNlcnZpY2VWZXJzaW9uIiwi";

views! {
    BundleBlob {
        name: Text = "name";
        package: Text = "package";
        image: Text = "image";
        properties: List<Property> = "properties";
        related_images: List<RelatedImage> = "relatedImages";
    }
}

impl<'a> BundleBlob<'a> {
    pub fn properties_of(self, wanted: PropertyType) -> impl Iterator<Item = Property<'a>> {
        let all = self.properties().iter();
        all.filter(move |property| property.has_type(wanted))
    }

    pub fn has_property(self, wanted: PropertyType) -> bool {
        self.properties_of(wanted).next().is_some()
    }

    /// Whether opm can serve a CSV for this release, from `olm.csv.metadata` or from its objects.
    pub fn has_listing(self) -> bool {
        // Recognise the usual CSV by its start, to avoid decoding every object of a large catalog.
        let is_usual_csv = |it: Property| it.data().node().str().starts_with(START_OF_CSV);
        self.has_property(PropertyType::CsvMetadata)
            || self.properties_of(PropertyType::Object).any(is_usual_csv)
            || EmbeddedCsv::of(self).is_some()
    }

    /// The `olm.package` property, with the package name and version. A valid blob has exactly one.
    pub fn identity(self) -> Option<Property<'a>> {
        self.properties_of(PropertyType::Package).next()
    }

    pub fn version(self) -> Option<Version> {
        self.identity()?.version().get()?.parse().ok()
    }
}
