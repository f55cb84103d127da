//! The smallest conditions that a schema can put on a value, such as one bound or one pattern.

use std::collections::HashMap;
use std::rc::Rc;

use super::formats::StringFormat;
use super::numbers::{Limit, is_multiple};
use crate::model::kube::crd::schema::Schema;
use crate::text::re2::Regex;
use crate::text::yaml::{Node, Value};

/// The type of a JSON value. A number is a `Float` only if it is not an `Integer`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Null,
    Boolean,
    Integer,
    Float,
    String,
    List,
    Object,
}

impl Type {
    pub const ALL: &[Type] = &[
        Type::Null,
        Type::Boolean,
        Type::Integer,
        Type::Float,
        Type::String,
        Type::List,
        Type::Object,
    ];

    pub fn of(value: &Node) -> Type {
        match value.value {
            Value::Null => Type::Null,
            Value::Bool(_) => Type::Boolean,
            Value::Int(_) => Type::Integer,
            Value::Float(it) if it.fract() == 0.0 && it.abs() < i64::MAX as f64 => Type::Integer,
            Value::Uint(_) | Value::Float(_) => Type::Float,
            Value::Str(_) => Type::String,
            Value::Seq(_) => Type::List,
            Value::Map(_) => Type::Object,
        }
    }

    /// The types that a schema's `type` allows. Null is among them, as `nullable` decides on that.
    pub fn allowed_by(schema: Schema) -> &'static [Type] {
        match schema.type_name().or_empty() {
            _ if schema.int_or_string().is_true() => &[Type::Null, Type::Integer, Type::String],
            "boolean" => &[Type::Null, Type::Boolean],
            "integer" => &[Type::Null, Type::Integer],
            "number" => &[Type::Null, Type::Integer, Type::Float],
            "string" => &[Type::Null, Type::String],
            "array" => &[Type::Null, Type::List],
            "object" => &[Type::Null, Type::Object],
            _ => Type::ALL,
        }
    }
}

/// The values of an `enum`, by their JSON.
pub type Choices<'a> = HashMap<String, &'a Node>;

/// One condition on a value. As in JSON Schema, a value meets any condition meant for other types.
#[derive(Clone)]
pub enum Constraint<'a> {
    Types(&'static [Type]),
    Enum(Rc<Choices<'a>>),
    Minimum(Limit),
    Maximum(Limit),
    MultipleOf(f64),
    /// A limit on the characters of a string, the items of a list or the fields of an object.
    MinSize(Type, i64),
    MaxSize(Type, i64),
    Pattern(Regex),
    Format(StringFormat),
    Required(&'a str),
    /// Each item of a list fits this schema from a branch.
    Items(Schema<'a>),
}

impl Constraint<'_> {
    /// Whether all values of a type meet the constraint, or none does. `None` if it depends.
    pub fn verdict_on_type(&self, of_value: Type) -> Option<bool> {
        let applies = match self {
            Constraint::Types(types) => return Some(types.contains(&of_value)),
            Constraint::Enum(_) => true,
            Constraint::Minimum(_) | Constraint::Maximum(_) | Constraint::MultipleOf(_) => {
                matches!(of_value, Type::Integer | Type::Float)
            }
            Constraint::MinSize(sized, _) | Constraint::MaxSize(sized, _) => of_value == *sized,
            Constraint::Pattern(_) | Constraint::Format(_) => of_value == Type::String,
            Constraint::Required(_) => of_value == Type::Object,
            Constraint::Items(_) => of_value == Type::List,
        };
        (!applies).then_some(true)
    }

    /// Whether a value meets the constraint. `None` if that takes more than one look at it.
    pub fn verdict_on(&self, value: &Node) -> Option<bool> {
        if let Some(verdict) = self.verdict_on_type(Type::of(value)) {
            return Some(verdict);
        }
        Some(match self {
            // The API server refuses a null even if the `enum` lists it.
            Constraint::Enum(choices) => !value.is_null() && choices.contains_key(&value.to_json()),
            Constraint::Minimum(limit) => limit.allows_as_minimum(value)?,
            Constraint::Maximum(limit) => limit.allows_as_maximum(value)?,
            Constraint::MultipleOf(factor) => is_multiple(value, *factor)?,
            Constraint::MinSize(_, least) => size_of(value) >= *least,
            Constraint::MaxSize(_, most) => size_of(value) <= *most,
            Constraint::Pattern(regex) => regex.is_match(value.str()),
            Constraint::Format(format) => format.allows(value.str()),
            Constraint::Required(name) => value.get(name).is_some(),
            Constraint::Types(_) | Constraint::Items(_) => return None,
        })
    }
}

fn size_of(value: &Node) -> i64 {
    let size = match &value.value {
        Value::Str(text) => text.chars().count(),
        Value::Seq(items) => items.len(),
        _ => value.entries().count(),
    };
    size as i64
}
