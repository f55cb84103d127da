//! What a scalar means to the full reader, given its quotes and its tag.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use compact_str::CompactString;
use granit_parser::{ScalarStyle, Tag};

use super::Value;
use super::scalar::resolve;
use super::style::is_separator;

/// What `!!` stands for.
const STANDARD_TAGS: &str = "tag:yaml.org,2002:";

/// The value, or why it cannot be read.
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

/// YAML 1.1 has two more line breaks than our parser knows. Go's writer indents after them, and
/// its reader undoes that.
fn unindented(text: &str) -> CompactString {
    let mut lines = text.split_inclusive(is_separator);
    let mut joined = CompactString::new(lines.next().unwrap_or_default());
    for line in lines {
        joined.push_str(line.trim_start_matches(' '));
    }
    joined
}

/// `None` if the tag leaves the text a string.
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
