//! The properties and dependencies of a bundle, in its metadata and in a catalog.

use crate::model::kube::crd::Api;
use crate::model::view::{Any, List, Text, views};
use crate::text::yaml::{Node, map};

views! {
    /// A bundle's property or dependency. The fields inside `value` depend on its `type`.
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
        /// The base64-encoded manifest in an `olm.bundle.object` property.
        data: Any = "value"."data";
    }

    /// The value of an `olm.constraint` property, or a constraint nested inside that value.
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

/// The property types that bundlesmith reads or writes. A bundle may also have custom types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PropertyType {
    /// `olm.package`: the bundle's own package name and version.
    Package,
    RequiredPackage,
    Api,
    RequiredApi,
    Constraint,
    /// `olm.csv.metadata`: the CSV's descriptive fields, which a catalog displays to users.
    CsvMetadata,
    /// `olm.bundle.object`: a whole manifest. Older catalogs have these in place of `CsvMetadata`.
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

    /// Whether the property has a `value` key, even one that is null.
    pub fn has_value(self) -> bool {
        self.node().get("value").is_some()
    }

    /// Whether this property declares a dependency on another operator.
    pub fn is_requirement(self) -> bool {
        use PropertyType::{Constraint, RequiredApi, RequiredPackage};
        matches!(
            self.known_type(),
            Some(RequiredPackage | RequiredApi | Constraint)
        )
    }

    /// The group, version and kind in an `olm.gvk` or `olm.gvk.required` property.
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

    /// Returns the keys in the constraint's top two levels that OLM does not know, and so rejects.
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
