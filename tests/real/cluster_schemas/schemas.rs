//! Random structural schemas. Names and numbers come from small sets, so that rules often overlap.

use fastrand::Rng;
use serde_json::{Value, json};

use super::keywords;

pub const NAMES: [&str; 4] = ["a", "b", "c", "d"];
pub const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
pub const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub const EMBEDDED: &str = "x-kubernetes-embedded-resource";

const QUANTITY: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$";

pub fn pick<T: Clone>(items: &[T], rng: &mut Rng) -> T {
    items[rng.usize(..items.len())].clone()
}

pub fn one_in(count: usize, rng: &mut Rng) -> bool {
    rng.usize(..count) == 0
}

pub fn remove(schema: &mut Value, key: &str) -> Option<Value> {
    schema.as_object_mut()?.remove(key)
}

pub fn keys_of(object: &Value) -> Vec<String> {
    let entries = object.as_object().into_iter().flatten();
    entries.map(|(key, _)| key.clone()).collect()
}

/// A schema of any type, whose objects and lists nest at most `depth` levels deep.
pub fn any(depth: usize, rng: &mut Rng) -> Value {
    let schema = match rng.usize(..if depth == 0 { 10 } else { 17 }) {
        0..10 => leaf(rng),
        10..13 => return object(depth, rng),
        13 => json!({"type": "object", "additionalProperties": any(depth - 1, rng)}),
        14 => keyed_list(rng),
        _ => json!({"type": "array", "items": any(depth - 1, rng)}),
    };
    with_keywords(schema, rng)
}

pub fn object(depth: usize, rng: &mut Rng) -> Value {
    let mut schema = json!({"type": "object", "properties": {}});
    for _ in 0..rng.usize(1..=3) {
        schema["properties"][pick(&NAMES, rng)] = any(depth - 1, rng);
    }
    with_keywords(schema, rng)
}

/// A schema with a type and no children.
pub fn leaf(rng: &mut Rng) -> Value {
    let either = json!([{"type": "integer"}, {"type": "string"}]);
    match rng.usize(..20) {
        0..6 => json!({"type": "string"}),
        6..10 => json!({"type": "integer"}),
        10..12 => json!({"type": "number"}),
        12 => json!({"type": "boolean"}),
        13 => json!({INT_OR_STRING: true}),
        14 => json!({INT_OR_STRING: true, "anyOf": either, "pattern": QUANTITY}),
        15 => json!({INT_OR_STRING: true, "allOf": [{"anyOf": either}]}),
        16 => json!({KEEPS_UNKNOWN: true}),
        17 => json!({"type": "object", KEEPS_UNKNOWN: true, EMBEDDED: true}),
        18 => json!({"type": "object", "additionalProperties": true}),
        _ => json!({"type": "object", KEEPS_UNKNOWN: true}),
    }
}

fn keyed_list(rng: &mut Rng) -> Value {
    let fields = json!({"a": {"type": "string"}, "b": {"type": "integer"}, "c": any(0, rng)});
    let mut list = json!({
        "type": "array",
        "items": {"type": "object", "required": ["a", "b"], "properties": fields},
    });
    keywords::set_list_type(&mut list, rng);
    list
}

fn with_keywords(mut schema: Value, rng: &mut Rng) -> Value {
    for _ in 0..pick(&[0, 0, 1, 1, 2, 3], rng) {
        keywords::set_one(&mut schema, rng);
    }
    schema
}

/// The JSON pointers of a schema and of all the schemas of its fields and items.
pub fn places(schema: &Value) -> Vec<String> {
    let mut steps = vec!["/items".to_owned(), "/additionalProperties".to_owned()];
    for name in keys_of(&schema["properties"]) {
        steps.push(format!("/properties/{name}"));
    }

    let mut pointers = vec![String::new()];
    for step in steps {
        if let Some(child) = schema.pointer(&step).filter(|it| it.is_object()) {
            pointers.extend(places(child).iter().map(|rest| format!("{step}{rest}")));
        }
    }
    pointers
}
