//! Converts a parsed YAML scalar to a value, according to its quoting and its tag, such as `!!int`.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use compact_str::CompactString;
use granit_parser::{ScalarStyle, Tag};

use super::Value;
use super::scalar::resolve;
use super::style::is_separator;

/// The namespace that the YAML tag prefix `!!` is short for.
const STANDARD_TAGS: &str = "tag:yaml.org,2002:";

/// Converts a scalar's text, quoting style and tag to a value, or returns an error message.
pub fn scalar_value(
    text: Cow<str>,
    style: ScalarStyle,
    tag: Option<&Tag>,
) -> Result<Value, &'static str> {
    let resolved = match tag {
        Some(tag) => tagged_value(tag, &text)?,
        None if matches!(style, ScalarStyle::Plain { .. }) => resolve(&text),
        None => None,
    };
    match resolved {
        Some(Value::Float(number)) if !number.is_finite() => {
            Err("JSON, and so Kubernetes, has no infinity and no NaN")
        }
        Some(value) => Ok(value),
        None if !text.is_ascii() && !matches!(style, ScalarStyle::DoubleQuoted { .. }) => {
            Ok(Value::Str(unindented(&text)))
        }
        None => Ok(Value::Str(CompactString::new(text))),
    }
}

/// Removes the spaces after each U+2028 and U+2029. Go treats these characters as line breaks, so
/// its writer indents after them, but our parser would keep that indentation as text.
fn unindented(text: &str) -> CompactString {
    let mut lines = text.split_inclusive(is_separator);
    let mut joined = CompactString::new(lines.next().unwrap_or_default());
    for line in lines {
        joined.push_str(line.trim_start_matches(' '));
    }
    joined
}

/// Converts a scalar that has a tag such as `!!int`. Returns `None` if the value is a string.
fn tagged_value(tag: &Tag, text: &str) -> Result<Option<Value>, &'static str> {
    let Some(name) = tag.suffix_in_namespace(STANDARD_TAGS) else {
        return Ok(None);
    };

    let value = resolve(text);
    let fits = match &*name {
        "null" => matches!(value, Some(Value::Null)),
        "bool" => matches!(value, Some(Value::Bool(_))),
        "int" => matches!(value, Some(Value::Int(_) | Value::Uint(_))),
        "float" => matches!(
            value,
            Some(Value::Int(_) | Value::Uint(_) | Value::Float(_))
        ),
        "binary" => return binary_value(text).map(Some),
        _ => return Ok(None),
    };
    if !fits {
        return Err("a value does not fit its tag");
    }
    Ok(value)
}

fn binary_value(text: &str) -> Result<Value, &'static str> {
    let encoded: String = text.split_whitespace().collect();
    let Ok(bytes) = BASE64_STANDARD.decode(encoded) else {
        return Err("a `!!binary` value is not base64");
    };
    Ok(Value::Str(CompactString::from_utf8_lossy(&bytes)))
}
