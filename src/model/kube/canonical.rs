//! Gives a tree the form it would have after a round trip through Kubernetes' Go types.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::fields::{Field, Shape, Type, Written};
use super::quantity;
use crate::finding::{Finding, nearest, say};
use crate::text::source::Sources;
use crate::text::yaml::{Map, Node, Value, scalar_text};

/// What becomes of a number or boolean where a string belongs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalars {
    /// It is turned into a string, as operator-sdk does with its input.
    Converted,
    /// It is an error, as it is for OLM.
    Refused,
}

pub struct Canonical<'a> {
    pub scalars: Scalars,
    pub sources: &'a Sources,
    pub findings: &'a mut Vec<Finding>,
}

impl Canonical<'_> {
    /// Rewrites `node`, which messages call `name`.
    pub fn apply(&mut self, node: &mut Node, shape: &Shape, name: &str) {
        let (pos, got) = (node.pos, node.type_name());
        let refined = match (shape, &mut node.value) {
            (Shape::String, Value::Str(_))
            | (Shape::Any, _)
            | (Shape::Bool, Value::Bool(_))
            | (Shape::Int, Value::Int(_))
            | (Shape::IntOrString, Value::Int(_) | Value::Str(_)) => return,
            (_, Value::Null) => return node.value = zero(shape),
            (Shape::Struct(id), Value::Map(map)) => return self.structure(map, id.get()),
            (Shape::Either(shape, _), Value::Map(_)) | (Shape::Either(_, shape), _) => {
                return self.apply(node, shape, name);
            }
            (Shape::List(inner), Value::Seq(items)) => {
                return items
                    .iter_mut()
                    .for_each(|item| self.apply(item, inner, name));
            }
            (Shape::Map(inner), Value::Map(map)) => {
                return map.retain(|key, value| {
                    self.apply(value, inner, key);
                    true
                });
            }
            (Shape::String, Value::Bool(_) | Value::Int(_) | Value::Uint(_) | Value::Float(_))
                if self.scalars == Scalars::Converted =>
            {
                Some(self.stringify(node, name))
            }
            (Shape::Float, Value::Int(_) | Value::Uint(_) | Value::Float(_)) => {
                node.number().map(Value::from_float)
            }
            (Shape::Quantity, Value::Str(text)) => quantity::canonical(text).map(text_value),
            (Shape::Quantity, Value::Int(_) | Value::Uint(_) | Value::Float(_)) => {
                quantity::canonical(&node.to_json()).map(text_value)
            }
            (Shape::Time, Value::Str(text)) => text
                .parse::<jiff::Timestamp>()
                .ok()
                .map(|time| text_value(time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string())),
            (Shape::Version, Value::Str(text)) => semver::Version::parse(text)
                .ok()
                .map(|version| text_value(version.to_string())),
            (Shape::Bytes, Value::Str(text)) => BASE64_STANDARD
                .decode(text.replace(['\r', '\n'], ""))
                .ok()
                .map(|bytes| text_value(BASE64_STANDARD.encode(bytes))),
            _ => {
                return self
                    .findings
                    .push(say::wrong_type(pos, name, describe(shape), got));
            }
        };
        match refined {
            Some(value) => node.value = value,
            None => self
                .findings
                .push(say::wrong_value(pos, name, describe(shape))),
        }
    }

    fn structure(&mut self, map: &mut Map, kind: &Type) {
        let mut miscased = Vec::new();
        map.retain(|key, node| match kind.field(key) {
            Some(field) => self.field(node, field),
            None => {
                // Go matches field names in any case.
                match kind
                    .fields
                    .iter()
                    .find(|field| field.name.eq_ignore_ascii_case(key))
                {
                    Some(field) => {
                        self.findings
                            .push(say::miscased_field(node.pos, key, field.name));
                        miscased.push((field, std::mem::take(node)));
                    }
                    None if node.is_null() => {}
                    None => self.findings.push(unknown(key, node, kind)),
                }
                false
            }
        });
        for (field, mut node) in miscased {
            if map.get(field.name).is_some() {
                self.findings
                    .push(say::duplicate_key(map.slot(field.name).pos, field.name));
            } else if self.field(&mut node, field) {
                *map.slot(field.name) = node;
            }
        }
        add_constants(map, kind);
    }

    /// Returns whether the field is written.
    fn field(&mut self, node: &mut Node, field: &Field) -> bool {
        if node.is_null() {
            return field.written == Written::AlwaysOrNull;
        }
        self.apply(node, &field.shape, field.name);
        field.written != Written::IfNotEmpty
            || !(node.is_empty() || matches!(node.value, Value::Bool(false) | Value::Int(0)))
    }

    fn stringify(&mut self, node: &Node, name: &str) -> Value {
        let text = scalar_text(&node.value).unwrap_or_default();
        let written = self
            .sources
            .text_from(node.pos)
            .split([' ', '\t', '\r', '\n', ',', ':', ']', '}']);
        // The position is that of the key, if there is one, and the value is the next word.
        if !written
            .filter(|word| !word.is_empty())
            .take(2)
            .any(|word| word == text)
        {
            self.findings
                .push(say::value_retyped(node.pos, name, &text));
        }
        text_value(text)
    }
}

fn unknown(key: &str, node: &Node, kind: &Type) -> Finding {
    match nearest(key, kind.fields.iter().map(|field| field.name)) {
        Some(meant) => say::misspelt_field(node.pos, key, kind.short_name(), meant),
        None => say::unknown_field(node.pos, key, kind.short_name()),
    }
}

fn add_constants(map: &mut Map, kind: &Type) {
    for field in if kind.has_constants {
        &kind.fields[..]
    } else {
        &[]
    } {
        if matches!(field.written, Written::Always | Written::AlwaysOrNull)
            && map.get(field.name).is_none()
        {
            map.slot(field.name).value = if field.written == Written::Always {
                zero(&field.shape)
            } else {
                Value::Null
            };
        }
    }
}

fn zero(shape: &Shape) -> Value {
    match shape {
        Shape::String => text_value(""),
        Shape::Bool => Value::Bool(false),
        Shape::Int | Shape::Float | Shape::IntOrString => Value::Int(0),
        Shape::Quantity => text_value("0"),
        Shape::Version => text_value("0.0.0"),
        Shape::Struct(id) => {
            let mut map = Map::default();
            add_constants(&mut map, id.get());
            Value::Map(map)
        }
        _ => Value::Null,
    }
}

fn text_value(text: impl Into<compact_str::CompactString>) -> Value {
    Value::Str(text.into())
}

fn describe(shape: &Shape) -> &'static str {
    match shape {
        Shape::String => "a string",
        Shape::Bool => "`true` or `false`",
        Shape::Int => "an integer",
        Shape::Float => "a number",
        Shape::Bytes => "base64 text",
        Shape::Time => "a time such as `2026-01-02T03:04:05Z`",
        Shape::Quantity => "a quantity such as `100m` or `64Mi`",
        Shape::IntOrString => "an integer or a string",
        Shape::Version => "a semantic version such as `1.2.3`",
        Shape::List(_) => "a list",
        Shape::Map(_) | Shape::Struct(_) | Shape::Either(..) | Shape::Any => "a map",
    }
}

/// Removes the `creationTimestamp: null` that the canonical form gives all metadata and that a CSV never has.
pub fn drop_timestamps(node: &mut Node, shape: &Shape) {
    match (shape, &mut node.value) {
        (Shape::List(inner), Value::Seq(items)) => items
            .iter_mut()
            .for_each(|item| drop_timestamps(item, inner)),
        (Shape::Struct(id), Value::Map(map)) => map.retain(|key, child| {
            id.get()
                .field(key)
                .inspect(|field| drop_timestamps(child, &field.shape));
            key != "creationTimestamp"
        }),
        _ => {}
    }
}
