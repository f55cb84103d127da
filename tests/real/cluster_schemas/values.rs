//! Random values that are likely to fit a case's old schema, and that probe where the new one
//! differs. They need not fit: the API server decides that.

use std::cell::RefCell;
use std::collections::HashMap;

use fastrand::Rng;
use regex_lite::Regex;
use serde_json::{Map, Value, json};

use super::Case;
use super::schemas::{EMBEDDED, INT_OR_STRING, KEEPS_UNKNOWN, NAMES, keys_of, one_in, pick};

/// Each pattern, format and length in the schemas has strings here on both of its sides.
#[rustfmt::skip]
const STRINGS: &[&str] = &[
    "", "a", "b", "z", "1", "A", "é", "?", "ab", "aa", "ba", "12", "a1", "a?", "1h", "/", "/b", "abc",
    "zzz", "1Gi", "123", "ab?", "abcd", "zzzz", "1234", "aGk=", "a b?c", "1h30m", "1.5", "10.0.0.1",
    "example.com", "https://example.com/b", "2030-01-31", "2030-01-31T12:00:00Z", "0000000019",
    "0-00-000001-9", "978-0-00-000000-2", "00000000-0000-0000-0000-000000000000",
    "ab000000-0000-4000-8000-000000000000", "00000000000040008000000000000000",
    "ababababababababababababababababababababa", "11111111111111111111111111111111111111111111",
];

#[rustfmt::skip]
const INTEGERS: &[i64] = &[
    -3_000_000_000, -12, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 2_999_999_999, 3_000_000_000,
    3_000_000_001, 6_000_000_000,
];
const FLOATS: &[f64] = &[
    -1.5, -0.75, -0.5, -0.25, 0.25, 0.5, 0.75, 1.5, 2.25, 2.5, 2.75, 3.5, 5.5,
];

const OBJECTS_IN_A_DRAW: usize = 60;

/// Draws objects. Half of them vary one field of an object that the server has already stored,
/// which finds more where the other fields are hard to get right.
pub fn objects(case: &Case, stored: &[Value], rng: &mut Rng) -> Vec<Value> {
    let draw = |_| {
        let fresh = value(&case.old, &case.new, rng);
        if stored.is_empty() || rng.bool() {
            return fresh;
        }
        mixed(&pick(stored, rng), fresh, rng)
    };
    (0..OBJECTS_IN_A_DRAW).map(draw).collect()
}

/// A value to use as the schema's default.
pub fn plain(schema: &Value, rng: &mut Rng) -> Value {
    value_of_type(schema, schema, rng)
}

fn value(old: &Value, new: &Value, rng: &mut Rng) -> Value {
    let may_be_null = old["nullable"] == true || old["type"].is_null();
    if may_be_null && one_in(6, rng) {
        return Value::Null;
    }
    value_of_type(old, new, rng)
}

fn value_of_type(old: &Value, new: &Value, rng: &mut Rng) -> Value {
    if let Some(choices) = old["enum"].as_array() {
        return pick(choices, rng);
    }
    let any_type = ["string", "integer", "number", "boolean", "array", "object"];
    let type_name = match (old["type"].as_str(), new["type"].as_str()) {
        (Some(name), _) => name,
        _ if old[INT_OR_STRING] == true => pick(&["integer", "string"], rng),
        (None, Some(name)) if one_in(3, rng) => name,
        _ => pick(&any_type, rng),
    };

    match type_name {
        // The server truncates a float to look it up, so that `enum: [1]` lets 1.5 through.
        // `bundle diff` takes an `enum` at its word, so no float is drawn for such a field.
        "number" if listed_in(old).iter().any(|it| it.is_i64()) => scalar("integer", rng),
        "object" => object(old, new, rng),
        "array" => list(old, new, rng),
        "boolean" => json!(rng.bool()),
        _ => probe(type_name, old, new, rng),
    }
}

/// A scalar that seems to fit `old`. It is often one that seems not to fit `new`, or from an `enum`.
fn probe(type_name: &str, old: &Value, new: &Value, rng: &mut Rng) -> Value {
    let mut listed = [listed_in(old), listed_in(new)].concat();
    listed.retain(|it| it.is_string() == (type_name == "string") && !it.is_boolean());
    if !listed.is_empty() && one_in(3, rng) {
        return pick(&listed, rng).clone();
    }

    let seeks_misfit = old != new && rng.bool();
    let mut likely = json!("a");
    for _ in 0..40 {
        let drawn = scalar(type_name, rng);
        if seems_to_fit(&drawn, old) {
            likely = drawn;
            if !seeks_misfit || !seems_to_fit(&likely, new) {
                break;
            }
        }
    }
    likely
}

/// The values of each `enum` in a schema and in its branches.
fn listed_in(schema: &Value) -> Vec<&Value> {
    let items = |key: &str| schema[key].as_array().into_iter().flatten();
    let branches = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(items);
    let nested = branches.chain(schema.get("not")).flat_map(listed_in);
    items("enum").chain(nested).collect()
}

fn scalar(type_name: &str, rng: &mut Rng) -> Value {
    match type_name {
        "string" => json!(pick(STRINGS, rng)),
        "number" if one_in(10, rng) => json!(pick(&[-1e39, 1e39], rng)),
        "number" if rng.bool() => json!(pick(FLOATS, rng)),
        _ => json!(pick(INTEGERS, rng)),
    }
}

/// A rough check of a scalar, without which the server would refuse most objects.
fn seems_to_fit(value: &Value, schema: &Value) -> bool {
    let is_within = |number: f64, least: &str, most: &str| {
        schema[least].as_f64().is_none_or(|it| number >= it.floor())
            && schema[most].as_f64().is_none_or(|it| number <= it.ceil())
    };
    let Some(text) = value.as_str() else {
        let number = value.as_f64().unwrap();
        let factor = schema["multipleOf"].as_f64();
        let is_excluded = |flag: &str, bound: &str| schema[flag] == true && schema[bound] == number;
        return is_within(number, "minimum", "maximum")
            && !is_excluded("exclusiveMinimum", "minimum")
            && !is_excluded("exclusiveMaximum", "maximum")
            && factor.is_none_or(|it| number % it == 0.0);
    };

    let has_look = match schema["format"].as_str().unwrap_or_default() {
        "date-time" | "datetime" => text.ends_with('Z'),
        "date" => text.starts_with("2030"),
        "uuid" | "uuid4" => text.len() >= 32,
        "isbn" | "isbn10" => text.ends_with(['9', '2']),
        "ipv4" => text.contains('.'),
        "duration" => text.contains('h'),
        "uri" => text.contains('/'),
        _ => true,
    };
    let pattern = schema["pattern"].as_str();
    has_look
        && is_within(text.chars().count() as f64, "minLength", "maxLength")
        && pattern.is_none_or(|it| is_match(it, text))
}

fn is_match(pattern: &str, text: &str) -> bool {
    thread_local!(static COMPILED: RefCell<HashMap<String, Regex>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        let regex = compiled.entry(pattern.to_owned());
        regex
            .or_insert_with(|| Regex::new(pattern).unwrap())
            .is_match(text)
    })
}

fn object(old: &Value, new: &Value, rng: &mut Rng) -> Value {
    let is_open = old["type"].is_null()
        || old[KEEPS_UNKNOWN] == true
        || !old["additionalProperties"].is_null();
    let mut names = keys_of(&old["properties"]);
    if is_open || one_in(4, rng) {
        names = NAMES
            .iter()
            .chain(&["other"])
            .map(|it| it.to_string())
            .collect();
    }

    // Where neither schema goes deeper, few fields are enough, and the value stays finite.
    let is_described = old.is_object() || new.is_object();
    let percent = if is_described {
        pick(&[0, 0, 15, 50, 90], rng)
    } else {
        20
    };
    let required = old["required"].as_array().cloned().unwrap_or_default();
    let mut fields = Map::new();
    let room = old["maxProperties"].as_u64().unwrap_or(u64::MAX) as usize;
    rng.shuffle(&mut names);
    names.sort_by_key(|name| !required.contains(&json!(name)));
    for name in names {
        if fields.len() >= room {
            break;
        }
        let (before, after) = (field_of(old, &name), field_of(new, &name));
        let percent = if before == after { percent } else { 70 };
        if required.contains(&json!(name)) || rng.usize(..100) < percent {
            fields.insert(name, value(before, after, rng));
        }
    }

    if old[EMBEDDED] == true {
        fields.insert("apiVersion".to_owned(), json!("v1"));
        fields.insert("kind".to_owned(), json!("Thing"));
        if rng.bool() {
            fields.insert("metadata".to_owned(), json!({"name": "a"}));
        }
    }
    fields.into()
}

fn field_of<'s>(schema: &'s Value, name: &str) -> &'s Value {
    let declared = schema["properties"].get(name);
    declared.unwrap_or(&schema["additionalProperties"])
}

fn list(old: &Value, new: &Value, rng: &mut Rng) -> Value {
    let is_described = old.is_object() || new.is_object();
    let least = old["minItems"].as_u64().unwrap_or(0);
    let most = old["maxItems"]
        .as_u64()
        .unwrap_or(if is_described { 5 } else { 1 });
    let count = pick(&[least, least + 1, 2, most], rng).max(least).min(most);

    let mut items: Vec<Value> = Vec::new();
    for _ in 0..count {
        let mut item = value(&old["items"], &new["items"], rng);
        // Repeat an item or some of its fields, which a set or a keyed list may refuse.
        if let Some(earlier) = items.last().filter(|_| one_in(3, rng)) {
            item = mixed(earlier, item, rng);
        }
        items.push(item);
    }
    items.into()
}

/// A copy of `earlier` in which one field may be that of `fresh`.
fn mixed(earlier: &Value, fresh: Value, rng: &mut Rng) -> Value {
    let mut copy = earlier.clone();
    if let Some(fields) = copy.as_object_mut() {
        let name = pick(&NAMES, rng);
        fields.remove(name);
        fields.extend(fresh.get(name).map(|it| (name.to_owned(), it.clone())));
    }
    copy
}
