//! A stream to pieces, and each piece to the reader that suits it.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::read::{Error, Parsed, parse_any};
use crate::text::source::{BYTE_ORDER_MARK, Pos, document_ranges};

/// Cuts a stream into pieces that parse independently: YAML documents, or JSON values one after
/// another.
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

/// Where a text's first JSON object ends, if a second one follows it.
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

/// Parses one piece, whose first byte is at `start`. Empty documents are left out.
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

/// Parses all the pieces of a small stream.
pub fn parse_stream(text: &str, start: Pos) -> Result<Parsed, Error> {
    let mut all = Parsed::default();
    for range in split(text) {
        let parsed = parse(&text[range.clone()], start + range.start)?;
        all.documents.extend(parsed.documents);
        all.repeated_keys.extend(parsed.repeated_keys);
    }
    Ok(all)
}

/// Where a YAML parser must start in a piece: past any marker or byte-order mark that only
/// Kubernetes takes.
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
