//! The static facts about a CEL expression: its type, and its estimated cost and size.

use cel::common::ast::LiteralValue;

use super::estimate::{CostDriver, Estimate};
use super::field::Field;
use super::types::Type;

#[derive(Clone)]
pub struct Value<'a> {
    pub cel_type: Type<'a>,
    /// The estimated cost of evaluating the expression once.
    pub cost: Estimate<'a>,
    pub size: Estimate<'a>,
    /// The size of the largest element, if the value is a list or map that the rule itself builds.
    pub element_size: Option<Estimate<'a>>,
    /// The type of each item, if the value is a list literal passed to `format`.
    pub item_types: Option<Vec<Type<'a>>>,
    pub origin: Origin<'a>,
}

/// Where a value comes from, which decides how the API server estimates its size.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Literal(&'a LiteralValue),
    Computed,
    Field(Field<'a>),
    /// A map key, whose size the API server estimates as zero.
    Key,
    /// A value inside a field, for which the API server cannot find a schema and so a size limit.
    Untraced,
}

impl<'a> Value<'a> {
    /// Creates a computed value. If its size is unbounded, `driver` is recorded as the cause.
    pub fn computed(cel_type: Type<'a>, cost: Estimate<'a>, driver: CostDriver<'a>) -> Value<'a> {
        let size = match cel_type.has_fixed_size() {
            true => 1.into(),
            false => Estimate::unbounded(driver),
        };
        Value::sized(cel_type, cost, size)
    }

    pub fn sized(cel_type: Type<'a>, cost: Estimate<'a>, size: Estimate<'a>) -> Value<'a> {
        Value {
            cel_type,
            cost,
            size,
            element_size: None,
            item_types: None,
            origin: Origin::Computed,
        }
    }

    pub fn literal_text(&self) -> Option<&'a str> {
        match self.origin {
            Origin::Literal(LiteralValue::String(text)) => Some(text.inner()),
            _ => None,
        }
    }

    pub fn literal_int(&self) -> Option<i64> {
        match self.origin {
            Origin::Literal(LiteralValue::Int(number)) => Some(*number.inner()),
            _ => None,
        }
    }
}
