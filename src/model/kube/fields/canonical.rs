//! Normalizes YAML to canonical form: as if decoded into Kubernetes' Go types and encoded again.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, PAD};

use super::misfit;
use super::{Field, Shape, Type, Written};
use crate::finding::{Code, Finding, nearest};
use crate::model::kube::syntax::quantity;
use crate::text::source::Sources;
use crate::text::yaml::{Map, Node, Value, scalar_text};

/// A base64 engine that, like Go's, ignores the unused bits of the last character.
pub const GO_BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, PAD.with_decode_allow_trailing_bits(true));

/// How to treat a number or boolean in a field that needs a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalars {
    /// The value is turned into a string, as operator-sdk does with its input.
    Converted,
    /// The value is an error, as it is for OLM.
    Refused,
}

/// Whether a YAML key must match a field's name in upper and lower case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Case {
    /// Keys are case-insensitive, as in operator-sdk and OLM, but the wrong case gives a finding.
    Any,
    /// Keys are case-insensitive with no finding, because opm's own examples capitalise them.
    Free,
    /// Keys are case-sensitive, as in the API server.
    Exact,
}

pub struct Canonical<'a> {
    pub scalars: Scalars,
    pub case: Case,
    pub sources: &'a Sources,
    pub findings: &'a mut Vec<Finding>,
}

impl Canonical<'_> {
    /// Rewrites `node` to the canonical form of `shape`. Findings refer to the node as `name`.
    pub fn apply(&mut self, node: &mut Node, shape: &Shape, name: &str) {
        if needs_no_change(&node.value, shape) {
            return;
        }
        match (shape, &mut node.value) {
            (_, Value::Null) => node.value = zero(shape),
            (Shape::Struct(id), Value::Map(map)) => self.apply_to_struct(map, id.get()),
            (Shape::Either(for_map, _), Value::Map(_)) => self.apply(node, for_map, name),
            (Shape::Either(_, for_others), _) => self.apply(node, for_others, name),
            (Shape::List(inner), Value::Seq(items)) => {
                for item in items {
                    self.apply(item, inner, name);
                }
            }
            (Shape::Map(inner), Value::Map(map)) => map.retain(|key, value| {
                self.apply(value, inner, key);
                true
            }),
            _ => self.apply_to_scalar(node, shape, name),
        }
    }

    fn apply_to_scalar(&mut self, node: &mut Node, shape: &Shape, name: &str) {
        let is_text = node.as_str().is_some();
        let is_number = node.number().is_some();
        let is_bool = matches!(node.value, Value::Bool(_));
        let is_strict = self.scalars == Scalars::Refused;
        let becomes_text = (is_number || is_bool) && !is_strict;

        let respelt = match shape {
            Shape::String if becomes_text => Some(self.convert_to_text(node, name)),
            Shape::Float if is_number => node.number().map(Value::from_float),
            Shape::Quantity if is_number => canonical_quantity(&node.to_json()),
            Shape::Quantity if is_text => canonical_quantity(node.str()),
            Shape::Time if is_text && is_strict && !is_spelt_as_go_time(node.str()) => None,
            Shape::Time if is_text => canonical_time(node.str()),
            Shape::Version if is_text => canonical_version(node.str()),
            Shape::Bytes if is_text || node.is_seq() => canonical_bytes(node),
            _ => {
                self.report(mistyped(node, shape, name));
                return;
            }
        };
        match respelt {
            Some(value) => node.value = value,
            None => self.report(misfit::wrong_value(node.pos, name, describe(shape))),
        }
    }

    fn apply_to_struct(&mut self, map: &mut Map, kind: &Type) {
        let mut miscased = Vec::new();
        map.retain(|key, node| {
            if let Some(field) = kind.field(key) {
                return self.apply_to_field(node, field);
            }
            if self.case != Case::Exact
                && let Some(field) = kind.field_in_any_case(key)
            {
                if self.case == Case::Any {
                    self.report(miscased_field(node, key, field.name));
                }
                miscased.push((field, std::mem::take(node)));
            } else if !node.is_null() {
                self.report(unknown_field(node, key, kind));
            }
            false
        });

        for (field, mut node) in miscased {
            if let Some(well_spelt) = map.get(field.name) {
                self.report(misfit::duplicate_key(well_spelt, field.name));
            } else if self.apply_to_field(&mut node, field) {
                *map.slot(field.name) = node;
            }
        }
        add_constants(map, kind);
    }

    /// Rewrites a field's value, and returns whether Go would write the field.
    fn apply_to_field(&mut self, node: &mut Node, field: &Field) -> bool {
        if node.is_null() {
            return field.written == Written::AlwaysOrNull;
        }
        self.apply(node, &field.shape, field.name);
        field.written != Written::IfNotEmpty || !is_empty_in_go(node)
    }

    fn convert_to_text(&mut self, node: &Node, name: &str) -> Value {
        let text = scalar_text(&node.value).unwrap_or_default();
        if !self.is_written_as(node, &text) {
            let result = match self.sources.place(node.pos) {
                Some(place) if place.excerpt.is_none() => "a different one".to_owned(),
                _ => format!("`{text}`"),
            };
            let cause = format!(
                "`{name}` needs a string, and YAML turns this unquoted value into {result}"
            );
            let fix = "put the value in quotes";
            self.report(Code::ValueRetyped.at(node, cause).help(fix));
        }
        text_value(text)
    }

    fn is_written_as(&self, node: &Node, text: &str) -> bool {
        const SEPARATORS: [char; 8] = [' ', '\t', '\r', '\n', ',', ':', ']', '}'];
        let source = self.sources.text_from(node.pos);
        let words = source.split(SEPARATORS).filter(|word| !word.is_empty());
        // `node.pos` points at the key, if there is one, so the value is the first or second word.
        words.take(2).any(|word| word == text)
    }

    fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }
}

/// The finding for a value that is not of the type `shape`, or is too large for it.
pub fn mistyped(node: &Node, shape: &Shape, name: &str) -> Finding {
    let is_scalar = !node.is_map() && !node.is_seq();
    let finding = misfit::wrong_type(node, name, describe(shape));
    match shape {
        Shape::String if is_scalar => finding.help("put it in quotes"),
        Shape::Int | Shape::IntOrString if node.int().is_some() => misfit::too_wide(node, name),
        _ => finding,
    }
}

fn miscased_field(node: &Node, key: &str, meant: &str) -> Finding {
    Code::UnknownField
        .at(node, format!("`{key}` is read as `{meant}`"))
        .help(format!("write `{meant}`"))
}

fn unknown_field(node: &Node, key: &str, kind: &Type) -> Finding {
    let finding = misfit::unknown_field(node, key, kind.short_name());
    match nearest(key, kind.fields.iter().map(|field| field.name)) {
        Some(meant) => finding.help(format!("did you mean `{meant}`?")),
        None => finding,
    }
}

pub fn needs_no_change(value: &Value, shape: &Shape) -> bool {
    match shape {
        Shape::Any => true,
        Shape::String => matches!(value, Value::Str(_)),
        Shape::Bool => matches!(value, Value::Bool(_)),
        Shape::Int => is_int32(value),
        Shape::Int64 => matches!(value, Value::Int(_)),
        Shape::IntOrString => is_int32(value) || matches!(value, Value::Str(_)),
        _ => false,
    }
}

fn is_int32(value: &Value) -> bool {
    matches!(value, Value::Int(number) if i32::try_from(*number).is_ok())
}

/// Whether Go's `omitempty` leaves this value out.
fn is_empty_in_go(node: &Node) -> bool {
    node.is_empty() || matches!(node.value, Value::Bool(false) | Value::Int(0))
}

fn canonical_quantity(text: &str) -> Option<Value> {
    quantity::canonical(text).map(text_value)
}

fn canonical_time(text: &str) -> Option<Value> {
    // Go accepts a one-digit hour, but jiff does not.
    let padded = match text.split_once('T') {
        Some((date, clock)) if clock.find(':') == Some(1) => &format!("{date}T0{clock}"),
        _ => text,
    };
    let time: jiff::Timestamp = padded.parse().ok()?;
    Some(text_value(time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()))
}

/// Whether a time has the separators and the capital `T` and `Z` that Go needs and jiff does not.
fn is_spelt_as_go_time(text: &str) -> bool {
    let marks: String = text
        .chars()
        .filter(|c| !c.is_ascii_digit() && !".,".contains(*c))
        .collect();
    matches!(marks.as_str(), "--T::Z" | "--T::+:" | "--T::-:")
}

fn canonical_version(text: &str) -> Option<Value> {
    let version = semver::Version::parse(text).ok()?;
    Some(text_value(version.to_string()))
}

fn canonical_bytes(node: &Node) -> Option<Value> {
    Some(text_value(GO_BASE64.encode(go_bytes(node)?)))
}

/// Decodes a `[]byte` as Go does: from base64, which may have line breaks, or a list of numbers.
pub fn go_bytes(node: &Node) -> Option<Vec<u8>> {
    if let Some(text) = node.as_str() {
        let as_one_line = |_| GO_BASE64.decode(text.replace(['\r', '\n'], ""));
        return GO_BASE64.decode(text).or_else(as_one_line).ok();
    }

    let mut bytes = Vec::new();
    for item in node.items() {
        let number = if item.is_null() { 0 } else { item.int()? };
        bytes.push(u8::try_from(number).ok()?);
    }
    Some(bytes)
}

/// Adds the fields that Go writes even when they are absent.
fn add_constants(map: &mut Map, kind: &Type) {
    if !kind.has_constants {
        return;
    }
    for field in &kind.fields {
        if field.is_constant() && map.get(field.name).is_none() {
            map.slot(field.name).value = match field.written {
                Written::Always => zero(&field.shape),
                _ => Value::Null,
            };
        }
    }
}

fn zero(shape: &Shape) -> Value {
    match shape {
        Shape::String => text_value(""),
        Shape::Bool => Value::Bool(false),
        Shape::Int | Shape::Int64 | Shape::Float | Shape::IntOrString => Value::Int(0),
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
        Shape::Int | Shape::Int64 => "an integer",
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

/// Removes `creationTimestamp` at every level. The canonical form adds it to all metadata as
/// `null`, but a CSV never has it.
pub fn drop_timestamps(node: &mut Node, shape: &Shape) {
    match (shape, &mut node.value) {
        (Shape::List(inner), Value::Seq(items)) => {
            for item in items {
                drop_timestamps(item, inner);
            }
        }
        (Shape::Struct(id), Value::Map(map)) => map.retain(|key, child| {
            if let Some(field) = id.get().field(key) {
                drop_timestamps(child, &field.shape);
            }
            key != "creationTimestamp"
        }),
        _ => {}
    }
}
