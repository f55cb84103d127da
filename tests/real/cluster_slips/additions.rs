//! Values, schema keywords and CEL rules to put where they may not belong.

use fastrand::Rng;
use serde_json::{Value, json};

use super::slip::{Donors, other_text};

/// `FIELD` becomes the name of a property.
const RULES: &[&str] = &[
    "self == oldSelf",
    "self != ''",
    "self > 0",
    "self >= 0.5",
    "self",
    "!self",
    "size(self) < 10",
    "self.size() > 0 && self.startsWith('a')",
    "self.matches('^[a-z]+$')",
    "self.matches('(?=a)')",
    "self.contains('a') || self.endsWith('b')",
    "self.split('/').all(part, part != '')",
    "self.lowerAscii() == self",
    "self in ['a', 'b']",
    "self in [1, 'b']",
    "'a' in self",
    "self[0] == 'a'",
    "self['a'] == 'b'",
    "self.all(x, x != '')",
    "self.all(x, has(x.name))",
    "self.all(x, self.exists_one(y, x == y))",
    "self.all(k, self[k].size() < 64)",
    "self.map(x, x).size() > 0",
    "self.filter(x, x == x).size() <= 1",
    "oldSelf.all(x, x in self)",
    "self.isSorted()",
    "duration(self) > duration('1s')",
    "isURL(self) && url(self).getScheme() == 'https'",
    "isQuantity(self) && quantity(self).isInteger()",
    "isIP(self) || isCIDR(self)",
    "int(self) < 100",
    "string(self) != 'a'",
    "type(self) == string ? self == 'a' : self == 1",
    "has(self.FIELD)",
    "has(self.FIELD) == has(oldSelf.FIELD)",
    "!has(self.FIELD) || self.FIELD != ''",
    "self.FIELD == self.FIELD",
    "self.FIELD <= self.FIELD",
    "self.FIELD + 1 > 2",
    "self.FIELD.size() > 0",
    "self.FIELD ? has(self.FIELD) : true",
    "self.?FIELD.orValue('') != 'a'",
    "self.FIELD.all(x, x in self.FIELD)",
    "[has(self.FIELD), has(self.FIELD)].exists_one(x, x)",
    "self.metadata.name == 'a'",
    "self != null",
    "self.FIELD != null",
    "self.?FIELD == oldSelf.?FIELD",
    "self.?FIELD.optMap(x, x.size()).orValue(0) < 9",
    "oldSelf.hasValue() || self.size() > 0",
    "self.FIELD in [self.FIELD, self.FIELD]",
    "self.FIELD + self.FIELD == self.FIELD",
    "self.FIELD.contains(self.FIELD)",
    "self.FIELD < duration('1d')",
    "self > timestamp('2030-01-01T00:00:00Z')",
    "self.all(i, x, x != self[i])",
    "self.exists(x, x.FIELD.matches('^[a-z]+$'))",
    "self.map(x, x.FIELD).all(x, x != '')",
    "self.join(',').size() < 99",
    "self.sum() < 99",
    "self.replace('a', 'bb').endsWith('b')",
    "sets.contains(self, oldSelf)",
    "'%s of %d'.format([self, self]) != ''",
    "!format.dns1123Label().validate(self).hasValue()",
    "cidr(self).containsIP('10.0.0.1')",
    "semver(self).major() > 0",
];

const TEXTS: &[&str] = &[
    "a",
    "A",
    "*",
    "-",
    ".",
    "..",
    "/",
    "/a",
    "../a",
    "0",
    "-1",
    "1.5",
    "50%",
    "150%",
    "1Gi",
    "1m",
    "None",
    "Always",
    "true",
    "a b",
    "a/b",
    "a.b",
    "10.0.0.1",
    "10.0.0.0/8",
    "2026-01-01",
];

const PATTERNS: &[&str] = &[
    "^[a-z]+$",
    "^(?!a)",
    "(?<=a)b",
    r"(a)\1",
    "[a-",
    "(a",
    "a**",
    "a{2000}",
    r"\p{L}+",
    r"\Qa.b\E",
    r"\d+\Z",
    "[[:alpha:]]",
    "(?i)a",
    "(?P<n>a)",
    r"\_",
    r"\u0041",
    "[z-a]",
    "a{,3}",
    "*",
];

const FORMATS: &[&str] = &[
    "int32",
    "int64",
    "float",
    "byte",
    "date",
    "date-time",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "cidr",
    "uri",
    "uuid",
    "other",
];

const TYPES: &[&str] = &[
    "object", "array", "string", "integer", "number", "boolean", "null",
];

/// Adds a keyword or a rule, and says which.
pub fn add_to(schema: &mut Value, donors: &Donors, rng: &mut Rng) -> String {
    let (key, value) = if rng.u8(..5) < 2 {
        let rule = any_rule(schema, donors, rng);
        ("x-kubernetes-validations", json!([rule]))
    } else {
        any_keyword(schema, rng)
    };
    let added = format!("{key}: {value}");
    schema[key] = value;
    added
}

fn any_rule(schema: &Value, donors: &Donors, rng: &mut Rng) -> Value {
    let role = "x-kubernetes-validations/x-kubernetes-validations[]";
    if let Some(borrowed) = donors.pick(role, rng).filter(|_| rng.u8(..5) == 0) {
        return borrowed.clone();
    }

    let mut text = pick(RULES, rng).to_owned();
    while text.contains("FIELD") {
        text = text.replacen("FIELD", &any_field(schema, rng), 1);
    }
    let mut rule = json!({"rule": text});
    match rng.u8(..20) {
        0 | 1 => rule["rule"] = json!(other_text(&text, rng)),
        2 => rule["message"] = json!(pick(&["wrong", " ", "two\nlines"], rng)),
        3 => rule["messageExpression"] = json!(pick(&["'a' + self", "string(self)", "1"], rng)),
        4 => rule["reason"] = json!(pick(&["FieldValueForbidden", "Wrong"], rng)),
        5 => rule["fieldPath"] = json!(format!(".{}", any_field(schema, rng))),
        6 => rule["optionalOldSelf"] = json!(true),
        _ => {}
    }
    rule
}

fn any_keyword(schema: &Value, rng: &mut Rng) -> (&'static str, Value) {
    const NUMBERS: &[&str] = &[
        "minimum",
        "maximum",
        "multipleOf",
        "minLength",
        "maxLength",
        "minItems",
        "maxItems",
        "minProperties",
        "maxProperties",
    ];
    const FLAGS: &[&str] = &[
        "nullable",
        "uniqueItems",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "additionalProperties",
        "additionalItems",
        "x-kubernetes-embedded-resource",
        "x-kubernetes-int-or-string",
        "x-kubernetes-preserve-unknown-fields",
    ];
    const WORDS: &[&str] = &["title", "description", "id", "$ref", "$schema"];
    const SCHEMAS: &[&str] = &["items", "additionalProperties", "not"];
    const SCHEMA_MAPS: &[&str] = &[
        "properties",
        "patternProperties",
        "definitions",
        "dependencies",
    ];

    let field = any_field(schema, rng);
    match rng.u8(..20) {
        0 | 1 => (pick(NUMBERS, rng), any_number(rng)),
        2..5 => (pick(FLAGS, rng), json!(rng.u8(..4) > 0)),
        5 => (pick(WORDS, rng), json!(any_text(rng))),
        6 => (pick(SCHEMAS, rng), any_schema(schema, rng)),
        7 => (
            pick(SCHEMA_MAPS, rng),
            json!({field: any_schema(schema, rng)}),
        ),
        8 | 9 => {
            let branches = json!([any_schema(schema, rng), any_schema(schema, rng)]);
            (pick(&["allOf", "anyOf", "oneOf"], rng), branches)
        }
        10 => (pick(&["default", "example"], rng), any_value(rng)),
        11 | 19 => ("default", value_of_type(schema, rng)),
        12 => ("enum", json!([any_value(rng), any_value(rng)])),
        13 if rng.bool() => ("pattern", json!(other_text(pick(PATTERNS, rng), rng))),
        13 => ("pattern", json!(pick(PATTERNS, rng))),
        14 => ("format", json!(pick(FORMATS, rng))),
        15 => ("type", json!(pick(TYPES, rng))),
        16 => (
            pick(&["required", "x-kubernetes-list-map-keys"], rng),
            json!([field]),
        ),
        17 => (
            "x-kubernetes-list-type",
            json!(pick(&["atomic", "set", "map", "other"], rng)),
        ),
        _ => (
            "x-kubernetes-map-type",
            json!(pick(&["atomic", "granular", "other"], rng)),
        ),
    }
}

fn any_schema(parent: &Value, rng: &mut Rng) -> Value {
    let mut schema = json!({});
    if rng.bool() {
        schema["type"] = json!(pick(TYPES, rng));
    }
    if rng.bool() {
        let (key, value) = any_keyword(parent, rng);
        schema[key] = value;
    }
    schema
}

/// A property of the schema, or of its items.
fn any_field(schema: &Value, rng: &mut Rng) -> String {
    let own = schema["properties"].as_object();
    let fields = own.or(schema["items"]["properties"].as_object());
    let names: Vec<_> = fields.into_iter().flat_map(|it| it.keys()).collect();
    rng.choice(names).map_or("name", String::as_str).to_owned()
}

/// Mostly of the right type, so that the schema's other keywords get a say.
fn value_of_type(schema: &Value, rng: &mut Rng) -> Value {
    match schema["type"].as_str().filter(|_| rng.u8(..8) > 0) {
        Some("string") => json!(any_text(rng)),
        Some("integer" | "number") => any_number(rng),
        Some("array") => {
            let count = rng.usize(..3);
            (0..count)
                .map(|_| value_of_type(&schema["items"], rng))
                .collect()
        }
        Some("object") => {
            let mut object = json!({});
            for _ in 0..rng.usize(..3) {
                let key = any_field(schema, rng);
                let own = schema["properties"].get(&key);
                object[key] = value_of_type(own.unwrap_or(&schema["additionalProperties"]), rng);
            }
            object
        }
        _ => any_value(rng),
    }
}

pub fn any_value(rng: &mut Rng) -> Value {
    match rng.u8(..10) {
        0..3 => json!(any_text(rng)),
        3 | 4 => any_number(rng),
        5 => json!(rng.bool()),
        6 => json!({}),
        7 => json!({"name": any_value(rng)}),
        8 => json!([any_value(rng)]),
        _ => Value::Null,
    }
}

pub fn any_number(rng: &mut Rng) -> Value {
    let whole: [i64; 10] = [-1, 0, 0, 1, 2, 31, 101, 1000, 65536, 1 << 31];
    if rng.u8(..12) == 0 {
        return json!(1.5);
    }
    json!(rng.choice(whole))
}

pub fn any_text(rng: &mut Rng) -> &'static str {
    pick(TEXTS, rng)
}

fn pick(words: &[&'static str], rng: &mut Rng) -> &'static str {
    rng.choice(words).unwrap()
}
