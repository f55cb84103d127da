//! Checks a value against schema keywords that limit a size or a number, such as `maxLength`.

use crate::model::kube::crd::schema::Schema;
use crate::model::view::Int;
use crate::text::yaml::{Node, Value};

/// 2^53, above which an `f64` cannot represent every integer.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

pub fn out_of_bounds(node: &Node, schema: Schema) -> Option<String> {
    match &node.value {
        Value::Str(text) => {
            let length = text.chars().count();
            wrong_size(length, "Length", schema.min_length(), schema.max_length())
        }
        Value::Seq(items) => {
            wrong_size(items.len(), "Items", schema.min_items(), schema.max_items())
        }
        Value::Map(map) => {
            let size = map.entries().len();
            wrong_size(
                size,
                "Properties",
                schema.min_properties(),
                schema.max_properties(),
            )
        }
        _ => wrong_number(node.number()?, schema),
    }
}

/// Checks a size against its limits. `unit` is the keywords' suffix, such as `Items` in `minItems`.
fn wrong_size(size: usize, unit: &str, least: Int, most: Int) -> Option<String> {
    let size = size as i64;
    if let Some(bound) = least.get().filter(|bound| size < *bound) {
        return Some(format!("breaks `min{unit}: {bound}`"));
    }
    let bound = most.get().filter(|bound| size > *bound)?;
    Some(format!("breaks `max{unit}: {bound}`"))
}

fn wrong_number(number: f64, schema: Schema) -> Option<String> {
    // The API server truncates the limit for an integer, so an integer must break that one too.
    let breaks = |keyword: f64, is_broken: &dyn Fn(f64) -> bool| {
        is_broken(keyword) && (number.fract() != 0.0 || is_broken(keyword.trunc()))
    };

    if let Some(bound) = schema.minimum().get() {
        let is_exclusive = schema.exclusive_minimum().is_true();
        if breaks(bound, &|it| number < it || (is_exclusive && number == it)) {
            return Some(format!("breaks `minimum: {bound}`"));
        }
    }
    if let Some(bound) = schema.maximum().get() {
        let is_exclusive = schema.exclusive_maximum().is_true();
        if breaks(bound, &|it| number > it || (is_exclusive && number == it)) {
            return Some(format!("breaks `maximum: {bound}`"));
        }
    }

    let factor = schema.multiple_of().get()?;
    if breaks(factor, &|it| !is_multiple(number, it)) {
        return Some(format!("breaks `multipleOf: {factor}`"));
    }
    if number.fract() == 0.0 && factor < 1.0 {
        return Some(format!(
            "is an integer, and the API server rejects all integers for `multipleOf: {factor}`"
        ));
    }
    None
}

fn is_multiple(number: f64, factor: f64) -> bool {
    if factor <= 0.0 {
        return false;
    }
    if number.fract() == 0.0 && factor.fract() == 0.0 {
        return number.abs() > LARGEST_EXACT || number % factor == 0.0;
    }
    // Allow a small rounding error, because decimal fractions are not exact in binary.
    let times = number / factor;
    (times - times.round()).abs() <= times.abs() * 1e-9
}
