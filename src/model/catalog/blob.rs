//! Blobs: the JSON or YAML documents that make up a file-based catalog, of any schema.

use super::BundleBlob;
use crate::model::view::{Text, views};
use crate::text::yaml;

/// The indentation that opm uses for JSON.
pub const OPM_INDENT: &str = "    ";

/// The blob schemas that OLM defines. A catalog may also hold blobs with custom schemas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Schema {
    Package,
    Channel,
    Bundle,
    Deprecations,
}

impl Schema {
    const ALL: [Schema; 4] = [
        Schema::Package,
        Schema::Channel,
        Schema::Bundle,
        Schema::Deprecations,
    ];

    /// The schemas of which every package needs at least one blob.
    pub const REQUIRED: [Schema; 3] = [Schema::Package, Schema::Channel, Schema::Bundle];

    pub fn named(name: &str) -> Option<Schema> {
        Schema::ALL.into_iter().find(|it| it.name() == name)
    }

    /// The name of the type in `fields.txt` that lists the fields of this schema's blobs.
    pub fn type_name(self) -> &'static str {
        match self {
            Schema::Package => "catalog.Package",
            Schema::Channel => "catalog.Channel",
            Schema::Bundle => "catalog.Bundle",
            Schema::Deprecations => "catalog.Deprecations",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Schema::Package => "olm.package",
            Schema::Channel => "olm.channel",
            Schema::Bundle => "olm.bundle",
            Schema::Deprecations => "olm.deprecations",
        }
    }
}

views! {
    Blob {
        schema_name: Text = "schema";
        name: Text = "name";
        package_field: Text = "package";
    }
}

/// A blob's schema, package and name, which together are unique in a valid catalog.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct BlobId {
    schema: Option<Schema>,
    package: String,
    name: String,
}

impl BlobId {
    pub fn new(schema: Schema, package: &str, name: &str) -> BlobId {
        BlobId {
            schema: Some(schema),
            package: package.to_owned(),
            name: name.to_owned(),
        }
    }

    pub fn of_declaration(package: &str) -> BlobId {
        BlobId::new(Schema::Package, package, package)
    }

    pub fn package(&self) -> &str {
        &self.package
    }
}

impl<'a> Blob<'a> {
    pub fn schema(self) -> Option<Schema> {
        Schema::named(self.schema_name().get()?)
    }

    /// Whether the blob has a `schema` key. Like opm, this ignores upper and lower case.
    pub fn has_schema_key(self) -> bool {
        let mut fields = self.node().entries();
        fields.any(|(key, _)| key.eq_ignore_ascii_case("schema"))
    }

    /// The name of the package that this blob declares or belongs to.
    pub fn package(self) -> Text<'a> {
        match self.schema() {
            Some(Schema::Package) => self.name(),
            _ => self.package_field(),
        }
    }

    pub fn id(self) -> BlobId {
        BlobId {
            schema: self.schema(),
            package: self.package().or_empty().to_owned(),
            name: self.name().or_empty().to_owned(),
        }
    }

    pub fn as_release(self) -> Option<BundleBlob<'a>> {
        match self.schema() {
            Some(Schema::Bundle) => Some(BundleBlob::of(self.node())),
            _ => None,
        }
    }

    /// Formats the blob as one YAML document, starting with `---`.
    pub fn to_yaml(self) -> String {
        format!("---\n{}", yaml::write(self.node()))
    }
}
