//! The properties and dependencies of a bundle, in its metadata and in a catalog.

use crate::model::kube::crd::Api;
use crate::model::view::{Any, List, Text, views};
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
        /// A manifest, in base64.
        data: Any = "value"."data";
    }

    /// The value of an `olm.constraint`, or a part of one.
    Constraint {
        package: Any = "package";
        package_name: Text = "package"."packageName";
        version_range: Text = "package"."versionRange";
        api: Any = "gvk";
        group: Text = "gvk"."group";
        version: Text = "gvk"."version";
        kind: Text = "gvk"."kind";
        rule: Text = "cel"."rule";
        all: Compound = "all";
        any: Compound = "any";
        none: Compound = "not";
    }

    Compound {
        parts: List<Constraint> = "constraints";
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
    Constraint,
    /// What the CSV says for a catalog's visitors.
    CsvMetadata,
    /// A whole manifest, which opm's older form has in place of `CsvMetadata`.
    Object,
    MaxOpenShiftVersion,
}

impl PropertyType {
    const ALL: [PropertyType; 8] = [
        PropertyType::Package,
        PropertyType::RequiredPackage,
        PropertyType::Api,
        PropertyType::RequiredApi,
        PropertyType::Constraint,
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
            PropertyType::Constraint => "olm.constraint",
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

    /// A value that is null counts.
    pub fn has_value(self) -> bool {
        self.node().get("value").is_some()
    }

    /// Whether a property of this type asks for another operator.
    pub fn is_requirement(self) -> bool {
        use PropertyType::{Constraint, RequiredApi, RequiredPackage};
        matches!(
            self.known_type(),
            Some(RequiredPackage | RequiredApi | Constraint)
        )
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

impl<'a> Constraint<'a> {
    pub fn compounds(self) -> impl Iterator<Item = Compound<'a>> {
        let all = [self.all(), self.any(), self.none()];
        all.into_iter().filter(|compound| compound.is_set())
    }

    /// Its keys and those of its direct values that OLM does not know. It refuses them all.
    pub fn unknown_keys(self) -> Vec<(&'a str, &'a Node)> {
        let mut unknown = Vec::new();
        for (key, value) in self.node().entries() {
            let known: &[&str] = match key.to_lowercase().as_str() {
                "package" => &["packageName", "versionRange"],
                "gvk" => &["group", "version", "kind"],
                "cel" => &["rule"],
                "all" | "any" | "not" => &["constraints"],
                "failuremessage" => continue,
                _ => {
                    unknown.push((key, value));
                    continue;
                }
            };
            let is_known = |key: &str| known.iter().any(|it| it.eq_ignore_ascii_case(key));
            unknown.extend(value.entries().filter(|(key, _)| !is_known(key)));
        }
        unknown
    }
}
