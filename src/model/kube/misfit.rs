//! Findings for a field that is absent, or not what its type asks for.

use std::fmt::Display;

use crate::finding::{Code, Finding};
use crate::text::source::Placed;
use crate::text::yaml::Node;

pub fn missing_field(place: impl Placed, owner: impl Display, field: &str) -> Finding {
    Code::MissingField
        .at(place, format!("{owner} has no `{field}`"))
        .help(format!("add `{field}`"))
}

pub fn wrong_type(value: &Node, field: &str, wanted: &str) -> Finding {
    let got = value.type_name();
    Code::WrongType
        .at(value, format!("`{field}` must be {wanted}, but is {got}"))
        .help(format!("write it as {wanted}"))
}
