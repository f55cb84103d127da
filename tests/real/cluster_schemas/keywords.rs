//! Sets a random keyword that suits a schema's type.

use fastrand::Rng;
use serde_json::{Value, json};

use super::schemas::{INT_OR_STRING, KEEPS_UNKNOWN, NAMES, keys_of, one_in, pick, remove};
use super::values;

const PATTERNS: [&str; 9] = [
    "^[a-z]+$",
    "^[a-z]*$",
    "^[a-z0-9]+$",
    "^[a-z]{1,3}$",
    "^(a|ab)$",
    "^[0-9]+$",
    "^a",
    "b",
    ".*",
];

#[rustfmt::skip]
pub const STRING_FORMATS: [&str; 14] = [
    "date-time", "datetime", "date", "duration", "uuid", "uuid4", "ipv4", "hostname", "byte", "uri",
    "isbn", "isbn10", "password", "made-up",
];
pub const NUMBER_FORMATS: [&str; 6] = ["int32", "int32", "int64", "uint8", "float", "double"];

pub fn set_one(schema: &mut Value, rng: &mut Rng) {
    match rng.usize(..12) {
        0 => schema["nullable"] = json!(true),
        1 | 2 => schema["default"] = values::plain(schema, rng),
        3 | 4 => set_branches(schema, rng),
        5 if schema["type"] == "array" => set_list_type(schema, rng),
        5 if schema["type"] == "object" => schema[KEEPS_UNKNOWN] = json!(true),
        _ => {
            let (key, value) = restriction(schema, rng);
            schema[key] = value;
        }
    }
}

/// A keyword that restricts the values of `schema`, and that may also stand in a branch.
pub fn restriction(schema: &Value, rng: &mut Rng) -> (&'static str, Value) {
    let either = pick(&["integer", "string"], rng);
    let size = json!(rng.usize(..4));
    match (schema["type"].as_str().unwrap_or(either), rng.usize(..8)) {
        ("object", 0) => ("minProperties", size),
        ("object", 1 | 2) => ("maxProperties", size),
        ("object", _) => ("required", required(schema, rng)),
        ("array", 0..4) => ("minItems", size),
        ("array", _) => ("maxItems", size),
        ("boolean", _) | (_, 0 | 1) => ("enum", choices(schema, rng)),
        ("string", 2) => ("minLength", size),
        ("string", 3) => ("maxLength", json!(pick(&[0, 1, 2, 3, 40], rng))),
        ("string", 4 | 5) => ("pattern", json!(pick(&PATTERNS, rng))),
        ("string", _) => ("format", json!(pick(&STRING_FORMATS, rng))),
        (_, 2 | 3) => ("minimum", bound(schema, rng)),
        (_, 4 | 5) => ("maximum", bound(schema, rng)),
        (_, 6) => ("multipleOf", json!(pick(&[0.5, 1.0, 2.0, 3.0, 4.0], rng))),
        _ => ("format", json!(pick(&NUMBER_FORMATS, rng))),
    }
}

fn bound(schema: &Value, rng: &mut Rng) -> Value {
    if one_in(if schema["type"] == "number" { 3 } else { 20 }, rng) {
        return json!(pick(&[-0.5, 0.5, 2.5], rng));
    }
    json!(pick(&[-1_i64, 0, 1, 2, 3, 5, 3_000_000_000], rng))
}

fn choices(schema: &Value, rng: &mut Rng) -> Value {
    let pool = match schema["type"].as_str() {
        Some("string") => json!(["a", "ab", "b", "1", "2030-01-31"]),
        Some("integer") => json!([0, 1, 2, 4, 3_000_000_000_i64]),
        Some("number") => json!([0.5, 1.5, 2.5]),
        Some("boolean") => json!([true, false]),
        _ => json!(["a", "ab", "1"]),
    };
    let mut choices = pool.as_array().unwrap().clone();
    if schema[INT_OR_STRING] == true {
        choices.extend([json!(1), json!(2)]);
    }
    rng.shuffle(&mut choices);
    choices.truncate(rng.usize(1..=3));
    choices.into()
}

fn required(schema: &Value, rng: &mut Rng) -> Value {
    let mut names = keys_of(&schema["properties"]);
    if names.is_empty() {
        names = NAMES.map(String::from).to_vec();
    }
    rng.shuffle(&mut names);
    names.truncate(pick(&[1, 1, 2], rng));
    names.into()
}

fn set_branches(schema: &mut Value, rng: &mut Rng) {
    let key = pick(&["oneOf", "oneOf", "anyOf", "allOf", "not"], rng);
    let mut branches: Vec<_> = (0..rng.usize(1..=3)).map(|_| branch(schema, rng)).collect();
    schema[key] = match key {
        "not" => branches.swap_remove(0),
        _ => branches.into(),
    };
}

pub fn branch(schema: &Value, rng: &mut Rng) -> Value {
    let names = keys_of(&schema["properties"]);
    let mut branch = json!({});
    match rng.usize(..10) {
        0 => branch["not"] = self::branch(schema, rng),
        1 | 2 if !names.is_empty() => {
            let name = pick(&names, rng);
            branch["properties"][&name] = self::branch(&schema["properties"][&name], rng);
        }
        1..4 if schema["type"] == "array" => branch["items"] = self::branch(&schema["items"], rng),
        _ => {
            let (key, value) = restriction(schema, rng);
            branch[key] = value;
        }
    }
    branch
}

pub fn set_list_type(list: &mut Value, rng: &mut Rng) {
    remove(list, "x-kubernetes-list-map-keys");
    let list_type = pick(&["atomic", "set", "map", "map"], rng);
    let has_objects = list["items"]["type"] == "object";
    if list_type == "map" && has_objects {
        let keys = pick(&[&["a"][..], &["b"], &["a", "b"]], rng);
        list["x-kubernetes-list-map-keys"] = json!(keys);
    } else if list_type == "map" {
        return set_list_type(list, rng);
    } else if list_type == "set" && has_objects {
        list["items"]["x-kubernetes-map-type"] = json!("atomic");
    }
    list["x-kubernetes-list-type"] = json!(list_type);
}
