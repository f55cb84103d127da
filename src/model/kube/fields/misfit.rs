//! Findings for a field that is absent, unknown, repeated, or of the wrong type.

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

/// The finding for a value of the right YAML type that does not parse, such as a bad quantity.
pub fn wrong_value(place: impl Placed, field: &str, wanted: &str) -> Finding {
    Code::WrongType
        .at(place, format!("`{field}` is not {wanted}"))
        .help(format!("write it as {wanted}"))
}

pub fn too_wide(place: impl Placed, field: &str) -> Finding {
    Code::WrongType
        .at(place, format!("`{field}` does not fit in 32 bits"))
        .help(format!("use a number from {} to {}", i32::MIN, i32::MAX))
}

pub fn unknown_field(place: impl Placed, field: &str, owner: &str) -> Finding {
    let cause = format!("`{field}` is not a field of {owner}, so it is dropped");
    let fix = "remove it, or check its indentation";
    Code::UnknownField.at(place, cause).help(fix)
}

pub fn duplicate_key(place: impl Placed, key: &str) -> Finding {
    let cause = format!("`{key}` is given twice in one map, and only this last value counts");
    let fix = "remove one of them";
    Code::DuplicateKey.at(place, cause).help(fix)
}
