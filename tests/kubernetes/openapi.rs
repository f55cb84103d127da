//! Translates k8s-openapi's JSON schemas into the names and shapes of `fields.txt`.

use schemars::SchemaGenerator;
use serde_json::{Map, Value};

use crate::field_table::{Field, Table};
use crate::kinds::built_in_kinds;

/// The packages that have a shorter name in `fields.txt`.
const SHORTENED_PACKAGES: [(&str, &str); 2] = [
    ("admissionregistration", "admission"),
    ("apiextensions", "crd"),
];

/// The types that have a shorter name in `fields.txt`.
#[rustfmt::skip]
const SHORTENED_TYPES: [(&str, &str); 3] = [
    ("admission.MutatingWebhookConfiguration", "admission.MutatingConfiguration"),
    ("admission.ValidatingWebhookConfiguration", "admission.ValidatingConfiguration"),
    ("admission.WebhookClientConfig", "admission.ClientConfig"),
];

/// The schema of each type, by a name such as `io.k8s.api.core.v1.Container`.
type Schemas = Map<String, Value>;

/// Returns the table for the kinds that bundlesmith decodes, and for every type inside them.
///
/// The markers are guesses, because OpenAPI does not say when Go writes a field.
pub fn table() -> Table {
    let mut generator = SchemaGenerator::default();
    for kind in built_in_kinds() {
        if kind.table_name().is_some() {
            (kind.add_schemas)(&mut generator);
        }
    }

    let schemas = generator.definitions();
    let mut table = Table::new();
    for (name, schema) in schemas {
        if shape_unless_struct(name, schemas).is_none() {
            table.insert(table_name(name), fields_of(schema, schemas));
        }
    }
    table
}

/// Turns `io.k8s.api.core.v1.Container` into `core.Container`.
pub fn table_name(openapi_name: &str) -> String {
    let parts: Vec<_> = openapi_name.split('.').collect();
    let [.., package, _version, name] = parts[..] else {
        panic!("`{openapi_name}` has no package");
    };
    let package = shortened(package, &SHORTENED_PACKAGES);
    shortened(&format!("{package}.{name}"), &SHORTENED_TYPES).to_owned()
}

fn shortened<'a>(name: &'a str, pairs: &[(&str, &'a str)]) -> &'a str {
    let pair = pairs.iter().find(|(long, _)| *long == name);
    pair.map_or(name, |(_, short)| short)
}

fn fields_of(schema: &Value, schemas: &Schemas) -> Vec<Field> {
    let required = schema["required"].as_array();
    let mut fields = Vec::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let shape = shape_of(property, schemas);
        let is_required = required.is_some_and(|names| names.iter().any(|it| it == name));
        let marker = guess_marker(&shape, is_required);
        fields.push(Field::parse(&format!("{name}{marker}:{shape}")));
    }
    fields
}

/// By Kubernetes' API conventions, only an optional field has `omitempty`, and an optional field is
/// a pointer unless it is a list or a map.
fn guess_marker(shape: &str, is_required: bool) -> &'static str {
    let is_collection = shape.starts_with(['[', '{']);
    match (is_required, is_collection) {
        (true, true) => "~",
        (true, false) => "!",
        (false, true) => "",
        (false, false) => "?",
    }
}

fn shape_of(schema: &Value, schemas: &Schemas) -> String {
    let inner = |schema| shape_of(schema, schemas);
    if let Some(reference) = schema["$ref"].as_str() {
        let name = reference.trim_start_matches("#/$defs/");
        return shape_unless_struct(name, schemas).unwrap_or_else(|| table_name(name));
    }
    if let Some(choices) = schema["oneOf"].as_array() {
        return Vec::from_iter(choices.iter().map(inner)).join("|");
    }

    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("array"), None) => format!("[{}]", inner(&schema["items"])),
        (Some("object"), None) => format!("{{{}}}", inner(&schema["additionalProperties"])),
        (Some("boolean"), None) => "bool".into(),
        (Some("integer"), Some("int32")) => "int".into(),
        (Some("integer"), Some("int64")) => "int64".into(),
        (Some("number"), Some("double")) => "float".into(),
        (Some("string"), None) => "string".into(),
        (Some("string"), Some("byte")) => "bytes".into(),
        (Some("string"), Some("date-time")) => "time".into(),
        _ => panic!("`fields.txt` has no shape for {schema}"),
    }
}

/// Returns the shape of a named type that has no entry of its own in `fields.txt`, such as `Time`.
fn shape_unless_struct(name: &str, schemas: &Schemas) -> Option<String> {
    match table_name(name).rsplit('.').next() {
        // The schemas of these two are the same.
        Some("IntOrString") => Some("int-or-string".into()),
        Some("Quantity") => Some("quantity".into()),
        // The schemas of these two look like that of a struct without fields.
        Some("FieldsV1" | "JSON") => Some("any".into()),
        _ if schemas[name]["type"] == "object" => None,
        _ => Some(shape_of(&schemas[name], schemas)),
    }
}
