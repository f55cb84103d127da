//! The properties and dependencies of a bundle, in its metadata and in a catalog.

use crate::model::kube::crd::Api;
use crate::model::view::{Any, Text, views};
use crate::text::yaml::{Node, map};

views! {
    /// A property or a dependency. Which fields its value has depends on its type.
    Property {
        type_name: Text = "type";
        value: Any = "value";
        package: Text = "value"."packageName";
        version: Text = "value"."version";
        version_range: Text = "value"."versionRange";
        release: Text = "value"."release";
        group: Text = "value"."group";
        kind: Text = "value"."kind";
        label: Text = "value"."label";
    }
}

/// The types of property that we read or write. A bundle may have any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PropertyType {
    /// A release's own package and version.
    Package,
    RequiredPackage,
    Api,
    RequiredApi,
    /// What the CSV says for a catalog's visitors.
    CsvMetadata,
    /// A whole manifest, which opm's older form has in place of `CsvMetadata`.
    Object,
    MaxOpenShiftVersion,
}

impl PropertyType {
    const ALL: [PropertyType; 7] = [
        PropertyType::Package,
        PropertyType::RequiredPackage,
        PropertyType::Api,
        PropertyType::RequiredApi,
        PropertyType::CsvMetadata,
        PropertyType::Object,
        PropertyType::MaxOpenShiftVersion,
    ];

    pub fn name(self) -> &'static str {
        match self {
            PropertyType::Package => "olm.package",
            PropertyType::RequiredPackage => "olm.package.required",
            PropertyType::Api => "olm.gvk",
            PropertyType::RequiredApi => "olm.gvk.required",
            PropertyType::CsvMetadata => "olm.csv.metadata",
            PropertyType::Object => "olm.bundle.object",
            PropertyType::MaxOpenShiftVersion => "olm.maxOpenShiftVersion",
        }
    }

    /// A new property of this type.
    pub fn with_value(self, value: Node) -> Node {
        map! { "type": self.name(), "value": value }
    }
}

impl<'a> Property<'a> {
    pub fn known_type(self) -> Option<PropertyType> {
        let name = self.type_name();
        PropertyType::ALL.into_iter().find(|it| name == it.name())
    }

    pub fn has_type(self, wanted: PropertyType) -> bool {
        self.type_name() == wanted.name()
    }

    /// For the types that name one.
    pub fn api(self) -> Api<'a> {
        Api {
            group: self.group().or_empty(),
            version: self.version().or_empty(),
            kind: self.kind().or_empty(),
        }
    }
}
