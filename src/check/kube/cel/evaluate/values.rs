//! Converts a YAML value to the CEL value that a rule sees, using the types in its schema.

use std::collections::HashMap;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::Engine;
use crate::check::kube::cel::names;
use crate::check::kube::conform::{schema_of_key, weight};
use crate::model::kube::crd::schema::Schema;
use crate::text::yaml::{Node, Value};

/// The value that a CEL rule sees as `self`.
pub struct SelfValue {
    pub value: cel::Value,
    pub weight: usize,
    pub has_unordered_list: bool,
}

impl SelfValue {
    /// Converts `node`. Returns `None` if we cannot parse a time, duration or base64 string in it.
    pub fn of(node: &Node, schema: Schema, engine: &Engine) -> Option<SelfValue> {
        let mut operand = SelfValue {
            value: cel::Value::Null,
            weight: 0,
            has_unordered_list: false,
        };
        operand.value = operand.convert(node, schema, engine)?;
        Some(operand)
    }

    fn convert(&mut self, node: &Node, schema: Schema, engine: &Engine) -> Option<cel::Value> {
        self.weight += weight(node);
        let is_float = schema.type_name() == "number";
        Some(match &node.value {
            Value::Null => cel::Value::Null,
            Value::Bool(flag) => cel::Value::Bool(*flag),
            Value::Int(number) if !is_float => cel::Value::Int(*number),
            Value::Float(number) if !is_float && number.fract() == 0.0 => {
                cel::Value::Int(*number as i64)
            }
            Value::Int(_) | Value::Uint(_) | Value::Float(_) => cel::Value::Float(node.number()?),
            Value::Str(text) => convert_text(text, schema, engine)?,
            Value::Seq(items) => {
                let is_unordered = matches!(schema.list_type().or_empty(), "set" | "map");
                self.has_unordered_list |= is_unordered;
                let mut list = Vec::with_capacity(items.len());
                for item in items {
                    list.push(self.convert(item, schema.items(), engine)?);
                }
                list.into()
            }
            Value::Map(_) => self.convert_map(node, schema, engine)?,
        })
    }

    fn convert_map(&mut self, node: &Node, schema: Schema, engine: &Engine) -> Option<cel::Value> {
        let mut map = HashMap::new();
        for (key, child) in node.entries() {
            self.weight += key.len() / 16;
            let value = self.convert(child, schema_of_key(schema, key), engine)?;
            if !schema.properties().contains(key) {
                map.insert(key.to_owned(), value);
            } else if !child.is_null() {
                map.insert(escaped(key), value);
            }
        }
        Some(map.into())
    }
}

fn convert_text(text: &str, schema: Schema, engine: &Engine) -> Option<cel::Value> {
    if schema.type_name() != "string" {
        return Some(text.into());
    }
    match schema.format().or_empty() {
        "byte" => BASE64_STANDARD.decode(text).ok().map(cel::Value::from),
        "date" => engine.convert("timestamp", &format!("{text}T00:00:00Z")),
        "date-time" => {
            let in_utc: jiff::Timestamp = text.parse().ok()?;
            engine.convert("timestamp", &in_utc.to_string())
        }
        // Give up on spaces and long unit names, where our interpreter would silently stop parsing.
        "duration" if !text.chars().all(|c| "0123456789.-nsumh".contains(c)) => None,
        "duration" => engine.convert("duration", text),
        _ => Some(text.into()),
    }
}

/// Returns a property's name as a CEL field. Reserved words stay unescaped, because
/// `syntax::simplify` unescapes them in the rule too.
pub fn escaped(name: &str) -> String {
    if names::is_reserved(name) {
        return name.to_owned();
    }
    names::escape(name)
}
