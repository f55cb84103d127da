//! What is known of an expression before it runs.

use cel::common::ast::LiteralValue;

use super::amount::{Amount, Driver};
use super::field::Field;
use super::types::Type;

#[derive(Clone)]
pub struct Value<'a> {
    pub cel_type: Type<'a>,
    /// Of working it out once.
    pub cost: Amount<'a>,
    pub size: Amount<'a>,
    /// The size of its largest element, if the rule built it.
    pub element_size: Option<Amount<'a>>,
    /// Of each item, if it is a list literal that `format` is given.
    pub item_types: Option<Vec<Type<'a>>>,
    pub origin: Origin<'a>,
}

/// Where the server looks up the size of a value, and of its parts.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Literal(&'a LiteralValue),
    Computed,
    Field(Field<'a>),
    /// The server takes every key of a map to be empty.
    Key,
    /// A part of a field that the server cannot find in the schema.
    Lost,
}

impl<'a> Value<'a> {
    /// `driver` takes the blame if the type does not settle the size.
    pub fn computed(cel_type: Type<'a>, cost: Amount<'a>, driver: Driver<'a>) -> Value<'a> {
        let size = match cel_type.has_fixed_size() {
            true => 1.into(),
            false => Amount::endless(driver),
        };
        Value::sized(cel_type, cost, size)
    }

    pub fn sized(cel_type: Type<'a>, cost: Amount<'a>, size: Amount<'a>) -> Value<'a> {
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
