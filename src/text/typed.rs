//! Deserializes small YAML configuration files, such as `bundlesmith.yaml`, into Rust types.

use std::ops::Range;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, Unexpected};

use super::source::{Pos, Sources};
use super::yaml::{self, Node, Value};

/// The position of an error in a configuration file, and its message.
type ParseError = (Pos, String);

/// Deserializes the YAML file that starts at `start`. Returns `None` if it has only comments.
pub fn parse<T: DeserializeOwned>(start: Pos, sources: &Sources) -> Result<Option<T>, ParseError> {
    let text = sources.text_from(start);
    let Some(range) = only_document(text, start)? else {
        return Ok(None);
    };

    let document_start = start + range.start;
    serde_yaml::from_str(&without_nulls(&text[range]))
        .map_err(|error| to_parse_error(&error, document_start))
}

/// Returns the range of the file's only non-empty document, enforcing our YAML reader's limits.
fn only_document(text: &str, start: Pos) -> Result<Option<Range<usize>>, ParseError> {
    let mut filled = Vec::new();
    for range in yaml::split(text) {
        let piece = &text[range.clone()];
        let parsed = yaml::parse(piece, start + range.start)
            .map_err(|error| (error.pos, error.problem.to_string()))?;
        if let Some((key, pos)) = parsed.repeated_keys.first() {
            return Err((*pos, format!("`{key}` is given twice")));
        }
        if let Some(document) = parsed.documents.first() {
            let body = range.start + yaml::body_offset(piece)..range.end;
            filled.push((body, document.pos));
        }
    }

    if let Some((_, second)) = filled.get(1) {
        return Err((*second, "it holds more than one document".to_owned()));
    }
    Ok(filled.pop().map(|(body, _)| body))
}

fn to_parse_error(error: &serde_yaml::Error, document_start: Pos) -> ParseError {
    let offset = error.location().map_or(0, |location| location.index());
    let mut cause = error.to_string();
    if let Some(end) = cause.rfind(" at line ") {
        cause.truncate(end);
    }
    (document_start + offset, without_value(&cause))
}

/// Removes the quoted value from serde's "invalid type" message, because it may contain secrets.
fn without_value(cause: &str) -> String {
    if let Some((before, rest)) = cause.split_once("invalid type: string \"")
        && let Some((_, expected)) = rest.rsplit_once("\", expected ")
    {
        return format!("{before}invalid type: string, expected {expected}");
    }
    cause.to_owned()
}

/// Replaces each `null` and `~` with spaces, so offsets do not change. Without this, serde_yaml
/// would read `labels: {a: ~}` as the string `~`, whereas Kubernetes reads an empty value.
fn without_nulls(document: &str) -> String {
    let mut text = document.to_owned();
    for range in yaml::written_nulls(document) {
        text.replace_range(range.clone(), &" ".repeat(range.len()));
    }
    text
}

/// Deserializes a boolean as Kubernetes does, which also accepts words such as `yes` and `off`.
pub fn boolean<'de, D: Deserializer<'de>, T: From<bool> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    let node = Node::from(serde_json::Value::deserialize(deserializer)?);
    let unquoted = node.as_str().and_then(yaml::resolve);
    match unquoted.as_ref().unwrap_or(&node.value) {
        Value::Bool(flag) => Ok(T::from(*flag)),
        Value::Null => Ok(T::default()),
        _ => Err(de::Error::invalid_type(
            Unexpected::Other(node.type_name()),
            &"`true` or `false`",
        )),
    }
}
