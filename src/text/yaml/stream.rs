//! Splits a YAML stream into documents, and parses each with the fast reader or else the full one.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::read::{Error, Parsed, parse_any};
use crate::text::source::{BYTE_ORDER_MARK, Pos, document_ranges};

/// Returns the byte range of each YAML document, or concatenated JSON object, in a stream.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    for Range { mut start, end } in document_ranges(text) {
        while let Some(length) = json_before_another(&text[start..end]) {
            pieces.push(start..start + length);
            start += length;
        }
        pieces.push(start..end);
    }
    pieces
}

/// Returns the offset where the first JSON object in `text` ends, if a second object follows it.
fn json_before_another(text: &str) -> Option<usize> {
    let is_blank = |c: char| c.is_whitespace() || c == BYTE_ORDER_MARK;
    let first = text
        .strip_prefix("---")
        .unwrap_or(text)
        .trim_start_matches(is_blank);
    if !first.starts_with('{') {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(first).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let rest = &first[values.byte_offset()..];
    let has_another = rest.trim_start_matches(is_blank).starts_with('{');
    has_another.then_some(text.len() - rest.len())
}

/// Parses one document from `split`, whose first byte is at `start`. An empty one yields no tree.
pub fn parse(text: &str, start: Pos) -> Result<Parsed, Error> {
    let skipped = body_offset(text);
    let text = &text[skipped..];
    let start = start + skipped;
    match super::block::parse(text, start) {
        Some(node) => Ok(Parsed {
            documents: vec![node],
            repeated_keys: Vec::new(),
        }),
        None => parse_any(text, start),
    }
}

/// Parses all the documents in a stream, one after another. Meant for small inputs.
pub fn parse_stream(text: &str, start: Pos) -> Result<Parsed, Error> {
    let mut all = Parsed::default();
    for range in split(text) {
        let parsed = parse(&text[range.clone()], start + range.start)?;
        all.documents.extend(parsed.documents);
        all.repeated_keys.extend(parsed.repeated_keys);
    }
    Ok(all)
}

/// Returns the offset at which to start parsing a document. This skips leading byte-order marks and
/// separator lines such as `---#comment`, which Kubernetes accepts but YAML parsers reject.
pub fn body_offset(piece: &str) -> usize {
    let mut body = 0;
    let mut end = 0;
    for whole_line in piece.split_inclusive('\n') {
        end += whole_line.len();
        let line = whole_line.trim_start_matches(BYTE_ORDER_MARK);
        if line.len() < whole_line.len() {
            body = end - line.len();
        }
        let after_marker = line.strip_prefix("---");
        let content = after_marker.unwrap_or(line).trim_start();
        if !content.is_empty() && !content.starts_with('#') {
            break;
        }
        if after_marker.is_some_and(|rest| !rest.starts_with([' ', '\r', '\n'])) {
            body = end;
        }
    }
    body
}
