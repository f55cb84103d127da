//! Bundle blobs: the `olm.bundle` documents of a catalog, each of which describes one release.

use semver::Version;

use crate::model::olm::property::{Property, PropertyType};
use crate::model::olm::strategy::RelatedImage;
use crate::model::view::{List, Text, views};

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

    /// The `olm.package` property, with the package name and version. A valid blob has exactly one.
    pub fn identity(self) -> Option<Property<'a>> {
        self.properties_of(PropertyType::Package).next()
    }

    pub fn version(self) -> Option<Version> {
        self.identity()?.version().get()?.parse().ok()
    }
}
