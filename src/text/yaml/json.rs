//! Converts YAML nodes to and from JSON and serde values.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Node, Value};

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Int(number) => serializer.serialize_i64(*number),
            Value::Uint(number) => serializer.serialize_u64(*number),
            Value::Float(number) => match go_decimal(*number) {
                Some(raw) => raw.serialize(serializer),
                None => serializer.serialize_f64(*number),
            },
            Value::Str(text) => serializer.serialize_str(text),
            Value::Seq(items) => serializer.collect_seq(items),
            Value::Map(_) => serializer.collect_map(self.entries()),
        }
    }
}

/// Formats a float from 1e-6 to 1e21 without an exponent, as Go does and serde_json may not.
fn go_decimal(number: f64) -> Option<Box<RawValue>> {
    if !(1e-6..1e21).contains(&number.abs()) {
        return None;
    }
    RawValue::from_string(number.to_string()).ok()
}

impl Node {
    /// Converts any serializable value to a node.
    pub fn of(value: &impl Serialize) -> Node {
        serde_json::to_value(value).unwrap_or_default().into()
    }

    /// Parses JSON text, such as an annotation's value, into a node without source positions.
    pub fn from_json(text: &str) -> serde_json::Result<Node> {
        serde_json::from_str::<serde_json::Value>(text).map(Node::from)
    }

    /// Formats the node for a message: a string without quotes, and any other value as JSON.
    pub fn to_text(&self) -> String {
        self.as_str().map_or_else(|| self.to_json(), str::to_owned)
    }

    /// Serializes the node as compact JSON, for use in messages or as a comparison key.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl From<serde_json::Value> for Node {
    fn from(json: serde_json::Value) -> Node {
        use serde_json::Value as Json;
        match json {
            Json::Null => Node::default(),
            Json::Bool(flag) => flag.into(),
            Json::Number(number) => number_value(&number).into(),
            Json::String(text) => text.into(),
            Json::Array(items) => items.into(),
            Json::Object(entries) => entries.into_iter().collect(),
        }
    }
}

fn number_value(number: &serde_json::Number) -> Option<Value> {
    if let Some(signed) = number.as_i64() {
        Some(Value::Int(signed))
    } else if let Some(unsigned) = number.as_u64() {
        Some(Value::Uint(unsigned))
    } else {
        number.as_f64().map(Value::Float)
    }
}

/// Serializes `value` as multi-line JSON, indenting each level of nesting by `unit`.
pub fn indented(value: &impl Serialize, unit: &str) -> String {
    let formatter = serde_json::ser::PrettyFormatter::with_indent(unit.as_bytes());
    let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
    value
        .serialize(&mut serializer)
        .expect("a tree is valid JSON, and memory takes any write");
    String::from_utf8_lossy(&serializer.into_inner()).into_owned()
}

/// Serializes `value` as indented JSON, escaping `<`, `>` and `&` as Go's encoder does.
pub fn to_json_pretty(value: &impl Serialize) -> String {
    with_go_escapes(serde_json::to_string_pretty(value).unwrap_or_default())
}

/// Escapes `<`, `>`, `&`, U+2028 and U+2029 in JSON text, as Go's encoder does.
pub fn with_go_escapes(mut json: String) -> String {
    for c in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
        json = json.replace(c, &format!("\\u{:04x}", u32::from(c)));
    }
    json
}
