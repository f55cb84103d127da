//! The API server's size estimates for schema fields. An unbounded field may fill a 3 MiB request.

use std::collections::{HashMap, HashSet};

use super::estimate::{CostDriver, Estimate};
use super::field::{Field, FieldId, Form, Role};
use super::types::Simple;
use crate::model::view::{Int, Text};

const REQUEST_BYTES: u64 = 3 * 1024 * 1024;
/// The largest content of a string, list or map: a whole request, minus two quotes or brackets.
pub const CONTENT_BYTES: u64 = REQUEST_BYTES - 2;
const BYTES_IN_A_CHARACTER: u64 = 4;
const DATE_BYTES: u64 = 12;
const LONGEST_TIME: u64 = 32;

/// Estimates field sizes, and caches them, because many rules may read one large object or enum.
#[derive(Default)]
pub struct Sizes {
    largest: HashMap<FieldId, u64>,
    least_bytes: HashMap<FieldId, u64>,
}

impl Sizes {
    /// Returns a field's maximum size: items for a list, entries for a map, or bytes for a string.
    pub fn largest<'a>(&mut self, field: Field<'a>) -> Estimate<'a> {
        let known = self.largest.get(&field.id()).copied();
        let most = known.unwrap_or_else(|| self.compute_largest(field));
        self.largest.insert(field.id(), most);
        Estimate::driven(most, CostDriver::Field(field))
    }

    /// Returns how many values of this field can fit into one request to the API server.
    pub fn most_copies(&mut self, field: Field) -> u64 {
        REQUEST_BYTES / (self.least_bytes(field) + 1)
    }

    fn compute_largest(&mut self, field: Field) -> u64 {
        let bound = Bound::of(field).and_then(|it| it.value);
        let text_bytes = bound.map(|it| it.saturating_mul(BYTES_IN_A_CHARACTER));
        match field.form() {
            Form::List(item) => bound.unwrap_or(CONTENT_BYTES / (self.least_bytes(item) + 1)),
            Form::Map(value) => bound.unwrap_or(CONTENT_BYTES / (self.least_bytes(value) + 6)),
            Form::IntOrString => text_bytes.unwrap_or(CONTENT_BYTES),
            Form::Simple(Simple::Text) => {
                let longest = text_bytes.or_else(|| longest_choice(field));
                longest.unwrap_or(CONTENT_BYTES)
            }
            Form::Simple(Simple::Bytes) => bound.unwrap_or(CONTENT_BYTES),
            Form::Simple(_) if is_date(field) => DATE_BYTES,
            Form::Simple(Simple::Duration | Simple::Timestamp) => LONGEST_TIME,
            _ => 0,
        }
    }

    /// Returns the length in bytes of the field's shortest possible JSON value.
    fn least_bytes(&mut self, field: Field) -> u64 {
        match field.form() {
            Form::Simple(Simple::Int | Simple::Double) | Form::IntOrString => 1,
            Form::Simple(Simple::Duration) => 3,
            Form::Simple(Simple::Bool) => 4,
            Form::Simple(Simple::Timestamp) if is_date(field) => DATE_BYTES,
            Form::Simple(Simple::Timestamp) => 21,
            Form::Object if field.role != Role::ImpliedMetadata => 2 + self.required_bytes(field),
            _ => 2,
        }
    }

    fn required_bytes(&mut self, object: Field) -> u64 {
        if let Some(known) = self.least_bytes.get(&object.id()) {
            return *known;
        }

        let required: HashSet<_> = object.schema.required().strs().collect();
        let mut bytes = 0;
        for name in required {
            if let Some(field) = object.property(name)
                && !field.schema.default().is_set()
                && field.cel_type().is_some()
            {
                // The 4 extra bytes are the key's two quotes, a colon and a comma.
                bytes += name.len() as u64 + 4 + self.least_bytes(field);
            }
        }
        self.least_bytes.insert(object.id(), bytes);
        bytes
    }
}

fn is_date(field: Field) -> bool {
    field.schema.type_name() == "string" && field.schema.format() == "date"
}

fn longest_choice(field: Field) -> Option<u64> {
    let choices = field.schema.choices().iter();
    let lengths = choices.map(|it| it.read_as::<Text>().or_empty().len() as u64);
    lengths.max().filter(|_| field.role != Role::ImpliedText)
}

/// The schema keyword that limits a field's size, such as `maxItems`, and its value if it is set.
pub struct Bound {
    pub keyword: &'static str,
    pub value: Option<u64>,
}

impl Bound {
    pub fn of(field: Field) -> Option<Bound> {
        let schema = field.schema;
        match field.form() {
            _ if field.role == Role::ImpliedText => None,
            Form::List(_) => Some(Bound::new("maxItems", schema.max_items())),
            Form::Map(_) | Form::Object if schema.additional_properties().is_set() => {
                Some(Bound::new("maxProperties", schema.max_properties()))
            }
            Form::Simple(Simple::Text | Simple::Bytes) | Form::IntOrString => {
                Some(Bound::new("maxLength", schema.max_length()))
            }
            _ => None,
        }
    }

    fn new(keyword: &'static str, number: Int) -> Bound {
        let value = number.get().map(|it| u64::try_from(it).unwrap_or(0));
        Bound { keyword, value }
    }
}
