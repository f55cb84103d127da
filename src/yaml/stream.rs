//! A stream to pieces, and each piece to the reader that suits it.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::read::{Error, Parsed, parse_any};
use crate::source::{Pos, document_ranges};

/// Cuts a stream into pieces that parse independently: YAML documents, or JSON values one after another.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    for Range { mut start, end } in document_ranges(text) {
        if text[start..end].trim_start().starts_with('{') {
            let origin = start;
            let mut values = serde_json::Deserializer::from_str(&text[start..end]).into_iter::<IgnoredAny>();
            while let Some(Ok(_)) = values.next() {
                let cut = origin + values.byte_offset();
                if text[cut..end].trim_start().starts_with('{') {
                    pieces.push(start..cut);
                    start = cut;
                }
            }
        }
        pieces.push(start..end);
    }
    pieces
}

/// Parses one piece, whose first byte is at `start`. Empty documents are left out.
pub fn parse(text: &str, start: Pos) -> Result<Parsed, Error> {
    match super::block::parse(text, start) {
        Some(node) => Ok(Parsed { documents: vec![node], repeated_keys: Vec::new() }),
        None => parse_any(text, start),
    }
}

/// The offset of the first comment. A `#` may also be part of a string, and then the tree shows it.
pub fn comment_in(text: &str) -> Option<usize> {
    let mut strings = String::new();
    let documents = parse(text, Pos::NONE).ok()?.documents;
    documents.iter().for_each(|document| document.walk(&mut |node| strings.extend([node.str(), "\n"])));
    let marks =
        text.match_indices('#').map(|(at, _)| at).filter(|&at| at == 0 || text[..at].ends_with(char::is_whitespace));
    marks.into_iter().find(|&at| {
        !strings.contains(text[at..].split(['\r', '\n', '"', '\'', '\\']).next().unwrap_or_default().trim_end())
    })
}
