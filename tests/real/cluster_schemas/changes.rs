//! Random changes to a schema. None knows whether it does harm, and each is also tried in reverse.

use fastrand::Rng;
use serde_json::{Value, json};

use super::keywords;
use super::schemas::{self, EMBEDDED, INT_OR_STRING, KEEPS_UNKNOWN, NAMES, keys_of, pick, remove};

type Change = fn(&mut Value, &mut Rng);

const CHANGES: &[Change] = &[
    keywords::set_one,
    keywords::set_one,
    restrict_scalar,
    restrict_scalar,
    restrict_scalar,
    set_format,
    drop_keyword,
    shift_limit,
    flip_exclusive,
    retype,
    replace,
    add_field,
    require_field,
    make_map,
    keep_as_unknown,
    flip_embedded,
    edit_list,
    add_branch,
    move_into_branch,
    change_list_type,
];

/// Changes one place of the schema of an object.
pub fn make_one(schema: &mut Value, rng: &mut Rng) {
    loop {
        let mut changed = schema.clone();
        let change = pick(CHANGES, rng);
        // The change stays the same while a place is sought, or those that suit few would be rare.
        let mut pointers = schemas::places(schema);
        rng.shuffle(&mut pointers);
        for pointer in pointers {
            change(changed.pointer_mut(&pointer).unwrap(), rng);
            if changed != *schema {
                break;
            }
        }
        if changed != *schema && changed["type"] == "object" {
            *schema = changed;
            return;
        }
    }
}

/// A random one of those `keys` that the schema has.
fn one_of<'k>(keys: &[&'k str], schema: &Value, rng: &mut Rng) -> Option<&'k str> {
    let present = keys.iter().filter(|key| !schema[**key].is_null());
    rng.choice(present.copied().collect::<Vec<_>>())
}

fn is_scalar(schema: &Value) -> bool {
    schema["type"] != "object" && schema["type"] != "array"
}

fn restrict_scalar(schema: &mut Value, rng: &mut Rng) {
    if is_scalar(schema) {
        let (key, value) = keywords::restriction(schema, rng);
        schema[key] = value;
    }
}

fn set_format(schema: &mut Value, rng: &mut Rng) {
    if schema["type"] == "string" {
        schema["format"] = json!(pick(&keywords::STRING_FORMATS, rng));
    } else if is_scalar(schema) {
        schema["format"] = json!(pick(&keywords::NUMBER_FORMATS, rng));
    }
}

fn drop_keyword(schema: &mut Value, rng: &mut Rng) {
    let mut keys = keys_of(schema);
    keys.retain(|key| !["type", "items", INT_OR_STRING].contains(&key.as_str()));
    if let Some(key) = rng.choice(keys) {
        remove(schema, &key);
    }
}

fn shift_limit(schema: &mut Value, rng: &mut Rng) {
    #[rustfmt::skip]
    let limits = [
        "minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems",
        "minProperties", "maxProperties",
    ];
    if let Some(key) = one_of(&limits, schema, rng) {
        schema[key] = json!(schema[key].as_f64().unwrap() as i64 + 1);
    }
}

fn flip_exclusive(schema: &mut Value, rng: &mut Rng) {
    let (key, flag, outwards) = match one_of(&["minimum", "maximum"], schema, rng) {
        Some("minimum") => ("minimum", "exclusiveMinimum", -1.0),
        Some(_) => ("maximum", "exclusiveMaximum", 1.0),
        None => return,
    };
    flip(schema, flag);
    if rng.bool() {
        schema[key] = json!(schema[key].as_f64().unwrap() + outwards);
    }
}

fn flip(schema: &mut Value, flag: &str) {
    if remove(schema, flag).is_none() {
        schema[flag] = json!(true);
    }
}

/// Changes the type of a scalar, and keeps its other keywords.
fn retype(schema: &mut Value, rng: &mut Rng) {
    if !is_scalar(schema) {
        return;
    }
    for key in ["type", INT_OR_STRING, KEEPS_UNKNOWN] {
        remove(schema, key);
    }
    match pick(
        &["integer", "number", "string", INT_OR_STRING, KEEPS_UNKNOWN],
        rng,
    ) {
        flag @ (INT_OR_STRING | KEEPS_UNKNOWN) => schema[flag] = json!(true),
        name => schema["type"] = json!(name),
    }
}

fn replace(schema: &mut Value, rng: &mut Rng) {
    *schema = schemas::any(rng.usize(..2), rng);
}

fn add_field(schema: &mut Value, rng: &mut Rng) {
    if schema["type"] == "object" && schema["additionalProperties"].is_null() {
        schema["properties"][pick(&NAMES, rng)] = schemas::any(rng.usize(..2), rng);
    }
}

/// Requires a field, and prefers one that has a default.
fn require_field(schema: &mut Value, rng: &mut Rng) {
    let mut names = keys_of(&schema["properties"]);
    rng.shuffle(&mut names);
    names.sort_by_key(|name| schema["properties"][name]["default"].is_null());
    let mut required = schema["required"].as_array().cloned().unwrap_or_default();
    if let Some(name) = names.first().filter(|it| !required.contains(&json!(it))) {
        required.push(json!(name));
        schema["required"] = required.into();
    }
}

fn make_map(schema: &mut Value, rng: &mut Rng) {
    let Some(name) = rng.choice(keys_of(&schema["properties"])) else {
        return;
    };
    let like_a_field = remove(schema, "properties").unwrap()[name].clone();
    let others = [
        json!(true),
        schemas::leaf(rng),
        like_a_field.clone(),
        like_a_field,
    ];
    schema["additionalProperties"] = pick(&others, rng);
}

fn keep_as_unknown(schema: &mut Value, rng: &mut Rng) {
    if let Some(name) = rng.choice(keys_of(&schema["properties"])) {
        remove(&mut schema["properties"], &name);
        schema[KEEPS_UNKNOWN] = json!(true);
    } else if remove(schema, "additionalProperties").is_some() || schema["type"] == "array" {
        schema[KEEPS_UNKNOWN] = json!(true);
    }
}

fn flip_embedded(schema: &mut Value, _: &mut Rng) {
    if schema["type"] == "object" && schema["additionalProperties"].is_null() {
        flip(schema, EMBEDDED);
    }
}

/// Reorders the values or branches of a keyword, and may drop one.
fn edit_list(schema: &mut Value, rng: &mut Rng) {
    let lists = ["enum", "required", "allOf", "anyOf", "oneOf"];
    if let Some(key) = one_of(&lists, schema, rng) {
        let items = schema[key].as_array_mut().unwrap();
        rng.shuffle(items);
        if items.len() > 1 && rng.bool() {
            items.pop();
        }
    }
}

fn add_branch(schema: &mut Value, rng: &mut Rng) {
    if let Some(key) = one_of(&["allOf", "anyOf", "oneOf"], schema, rng) {
        if rng.bool() {
            add_field(schema, rng);
        }
        let branch = keywords::branch(schema, rng);
        schema[key].as_array_mut().unwrap().push(branch);
    }
}

/// Turns a keyword into a branch, or one kind of branches into another.
fn move_into_branch(schema: &mut Value, rng: &mut Rng) {
    let keys = [
        "required",
        "enum",
        "pattern",
        "minimum",
        "maxLength",
        "oneOf",
        "anyOf",
    ];
    let Some(key) = one_of(&keys, schema, rng) else {
        return;
    };
    let value = remove(schema, key).unwrap();
    let branches = if key.ends_with("Of") {
        value
    } else {
        json!([{key: value}])
    };
    schema[pick(&["allOf", "anyOf", "oneOf"], rng)] = branches;
}

fn change_list_type(schema: &mut Value, rng: &mut Rng) {
    if schema["type"] == "array" {
        keywords::set_list_type(schema, rng);
    }
}
