//! Prints blobs as opm does, with the same order of blobs and the same order of JSON keys.

use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::typed::in_any_case;
use super::{Blob, OPM_INDENT, Schema};
use crate::model::olm::property::{Property, PropertyType};
use crate::text::yaml::{self, Node, Value};

/// A blob to print, tagged with its origin, because opm formats rendered blobs differently.
#[derive(Debug)]
pub enum Printable {
    /// A blob that was read from a catalog or a template.
    Written(Node),
    /// A bundle blob that was rendered from a bundle.
    Rendered(Node),
}

impl Printable {
    pub fn blob(&self) -> Blob<'_> {
        match self {
            Printable::Written(node) | Printable::Rendered(node) => Blob::of(node),
        }
    }

    pub fn to_json(&self) -> String {
        let layout = match (self, self.blob().schema()) {
            (Printable::Rendered(_), _) => &RENDERED_RELEASE,
            (_, Some(Schema::Package)) => &DECLARATION,
            (_, Some(Schema::Channel)) => &CHANNEL,
            (_, Some(Schema::Bundle)) => &RELEASE,
            (_, Some(Schema::Deprecations)) => &DEPRECATIONS,
            (_, None) => &SORTED,
        };
        let json = yaml::indented(&Formatted(self.blob().node(), layout), OPM_INDENT);
        // Go's JSON encoder always escapes the Unicode line and paragraph separators.
        let json = json.replace('\u{2028}', "\\u2028");
        json.replace('\u{2029}', "\\u2029") + "\n"
    }
}

impl Blob<'_> {
    /// Formats the blob as JSON, with `schema`, `name`, `package` and `image` first.
    pub fn to_json(self, indent: &str) -> String {
        yaml::indented(&Formatted(self.node(), &Keys(LEADING_KEYS, &[])), indent) + "\n"
    }
}

/// Sorts blobs as opm does: by package, and within one as `olm.package`, channels, bundle blobs,
/// custom schemas, then deprecations. Blobs without a package come last.
pub fn sort(blobs: &mut [Printable]) {
    blobs.sort_by_cached_key(|printable| {
        let blob = printable.blob();
        let package = match blob.schema() {
            Some(_) => blob.package().or_empty(),
            None => in_any_case(blob.node(), "package").str(),
        };
        let (rank, name) = match blob.schema() {
            Some(Schema::Package) => (0, ""),
            Some(Schema::Channel) => (1, blob.name().or_empty()),
            Some(Schema::Bundle) => (2, blob.name().or_empty()),
            None if package.is_empty() => (3, ""),
            None => (3, in_any_case(blob.node(), "schema").str()),
            Some(Schema::Deprecations) => (4, ""),
        };
        (
            package.is_empty(),
            package.to_owned(),
            rank,
            name.to_owned(),
        )
    });
}

/// The key order and escaping with which a value, or each item of a list, is printed as JSON.
enum Layout {
    /// The keys to print first (the rest follow sorted), and the layouts of nested values by key.
    Keys(
        &'static [&'static str],
        &'static [(&'static str, &'static Layout)],
    ),
    /// Strings have `<`, `>` and `&` escaped, as in the raw JSON that opm gets from Go's encoder.
    Escaped,
    /// A property of a rendered bundle blob, whose layout depends on the property's `type`.
    RenderedProperty,
}

use Layout::{Escaped, Keys, RenderedProperty};

const SORTED: Layout = Keys(&[], &[]);
const NAME_FIRST: Layout = Keys(&["name"], &[]);

const DECLARATION: Layout = Keys(&["schema", "name", "defaultChannel", "icon"], &[]);
const CHANNEL: Layout = Keys(&["schema", "name", "package"], &[("entries", &ENTRY)]);
const ENTRY: Layout = Keys(&["name", "replaces", "skips"], &[]);
const DEPRECATIONS: Layout = Keys(&["schema", "package"], &[("entries", &DEPRECATION)]);
const DEPRECATION: Layout = Keys(&["reference"], &[("reference", &Keys(&["schema"], &[]))]);

/// The keys that identify a blob. They are written first, in this order.
const LEADING_KEYS: &[&str] = &["schema", "name", "package", "image"];
const RELEASE: Layout = Keys(LEADING_KEYS, &[("relatedImages", &NAME_FIRST)]);
const RENDERED_RELEASE: Layout = Keys(
    LEADING_KEYS,
    &[
        ("properties", &RenderedProperty),
        ("relatedImages", &NAME_FIRST),
    ],
);

const IDENTITY: Layout = Keys(&["packageName", "version"], &[]);
const LISTING: Layout = Keys(
    &[],
    &[
        ("apiServiceDefinitions", &APIS),
        ("crdDescriptions", &APIS),
        ("installModes", &Keys(&["type"], &[])),
        ("maintainers", &NAME_FIRST),
        ("nativeAPIs", &Keys(&["group", "version"], &[])),
    ],
);
const APIS: Layout = Keys(&[], &[("owned", &API), ("required", &API)]);
const API: Layout = Keys(
    &[
        "name",
        "group",
        "version",
        "kind",
        "deploymentName",
        "containerPort",
        "displayName",
        "description",
        "resources",
        "statusDescriptors",
        "specDescriptors",
    ],
    &[
        ("resources", &NAME_FIRST),
        ("statusDescriptors", &DESCRIPTOR),
        ("specDescriptors", &DESCRIPTOR),
        ("actionDescriptors", &DESCRIPTOR),
    ],
);
const DESCRIPTOR: Layout = Keys(
    &["path", "displayName", "description", "x-descriptors"],
    &[("value", &Escaped)],
);

fn layout_of(property: Property) -> &'static Layout {
    match property.known_type() {
        Some(PropertyType::Package) => &Keys(&[], &[("value", &IDENTITY)]),
        Some(PropertyType::CsvMetadata) => &Keys(&[], &[("value", &LISTING)]),
        Some(PropertyType::RequiredPackage | PropertyType::Object) => &SORTED,
        _ => &Keys(&[], &[("value", &Escaped)]),
    }
}

struct Formatted<'a>(&'a Node, &'static Layout);

impl Serialize for Formatted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Formatted(node, layout) = *self;
        match (&node.value, layout) {
            (Value::Seq(items), _) => {
                serializer.collect_seq(items.iter().map(|item| Formatted(item, layout)))
            }
            (Value::Str(_), Escaped) => {
                let raw = RawValue::from_string(yaml::with_go_escapes(node.to_json()));
                raw.map_err(S::Error::custom)?.serialize(serializer)
            }
            (Value::Map(_), Escaped) => serializer.collect_map(
                node.entries()
                    .map(|(key, value)| (key, Formatted(value, layout))),
            ),
            (Value::Map(_), RenderedProperty) => {
                Formatted(node, layout_of(Property::of(node))).serialize(serializer)
            }
            (Value::Map(_), Keys(leading, inner)) => {
                let mut fields: Vec<_> = node.entries().collect();
                fields.sort_by_key(|(key, _)| {
                    leading
                        .iter()
                        .position(|it| it == key)
                        .unwrap_or(usize::MAX)
                });

                let mut map = serializer.serialize_map(Some(fields.len()))?;
                for (key, value) in fields {
                    match inner.iter().find(|(it, _)| *it == key) {
                        Some((_, layout)) => map.serialize_entry(key, &Formatted(value, layout))?,
                        None => map.serialize_entry(key, value)?,
                    }
                }
                map.end()
            }
            _ => node.serialize(serializer),
        }
    }
}
