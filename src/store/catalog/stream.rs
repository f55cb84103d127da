//! Splits a catalog file into blobs and parses them as opm does, which is stricter than YAML.

use std::ops::Range;

use memchr::memmem;
use serde::de::IgnoredAny;

use super::unreadable::{
    comment_touches_separator, empty_document, ignored_text, inner_byte_order_mark, not_json,
    not_yaml, refused_by_go, text_after_separator, unprintable,
};
use crate::finding::Finding;
use crate::model::kube::fields::misfit;
use crate::model::kube::syntax_finding;
use crate::text::source::{BYTE_ORDER_MARK, Pos};
use crate::text::yaml::{self, Node};

const SEPARATOR: &str = "---";
/// How many leading bytes opm searches for a `{` to decide that a file is JSON.
const SNIFFED_BYTES: usize = 4096;

/// The unparsed text of one catalog blob, and its position.
#[derive(Debug)]
pub struct Piece<'a> {
    pub text: &'a str,
    start: Pos,
    is_json: bool,
}

pub fn starts_as_json(bytes: &[u8]) -> bool {
    let sniffed = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    sniffed.trim_ascii_start().starts_with(b"{")
}

/// Splits a file into blobs. Like opm, switches to YAML if the first or second value is not JSON.
pub fn split(text: &str, start: Pos) -> Result<Vec<Piece<'_>>, Finding> {
    let piece = |range: Range<usize>, is_json| Piece {
        start: start + range.start,
        text: &text[range],
        is_json,
    };
    let mut pieces = Vec::new();
    let mut done = 0;
    if starts_as_json(text.as_bytes()) {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        loop {
            match values.next() {
                None => return Ok(pieces),
                Some(Ok(_)) => pieces.push(piece(done..values.byte_offset(), true)),
                Some(Err(error)) if pieces.len() > 1 => return Err(not_json(text, start, &error)),
                Some(Err(_)) => break,
            }
            done = values.byte_offset();
        }
        done += blank_line_length(&text[done..]);
    }

    for range in split_yaml(&text[done..], start + done)? {
        pieces.push(piece(done + range.start..done + range.end, false));
    }
    Ok(pieces)
}

/// The length in bytes of the first line if that line is blank, and otherwise 0.
fn blank_line_length(text: &str) -> usize {
    let line = text.split_inclusive('\n').next().unwrap_or_default();
    if line.trim().is_empty() {
        line.len()
    } else {
        0
    }
}

/// Splits YAML at `---` lines. As in opm, a `---` with no text above it stays in the next document.
fn split_yaml(text: &str, start: Pos) -> Result<Vec<Range<usize>>, Finding> {
    let mut ranges = Vec::new();
    let mut begun = 0;
    let first = text.starts_with(SEPARATOR).then_some(0);
    let later = memmem::find_iter(text.as_bytes(), "\n---").map(|newline| newline + 1);
    for offset in first.into_iter().chain(later) {
        let line = text[offset..]
            .split_inclusive('\n')
            .next()
            .unwrap_or_default();
        let rest = line[SEPARATOR.len()..].trim();
        if !rest.is_empty() && !rest.starts_with('#') {
            return Err(text_after_separator(start + offset));
        }
        if begun < offset {
            ranges.push(begun..offset);
            begun = offset + line.len();
        }
    }
    if begun < text.len() {
        ranges.push(begun..text.len());
    }
    Ok(ranges)
}

impl Piece<'_> {
    pub fn parse(&self, warnings: &mut Vec<Finding>) -> Result<Node, Finding> {
        if self.is_json {
            return self.parse_json(warnings);
        }
        if let Some(offset) = unprintable_in(self.text) {
            return Err(unprintable(self.start + offset));
        }

        if self.text.starts_with("---#") {
            return Err(comment_touches_separator(self.start));
        }
        if starts_with_document_end(self.text) {
            return Err(empty_document(self.start));
        }

        let (parsed, length) = self.parse_first()?;
        if let Some((offset, quirk)) = yaml::find_go_rejection(&self.text[..length]) {
            return Err(refused_by_go(self.start + offset, quirk));
        }
        let rest = self.text[length..].trim_start();
        let rest_start = self.start + (self.text.len() - rest.len());
        if rest.starts_with(BYTE_ORDER_MARK) {
            return Err(inner_byte_order_mark(rest_start));
        }

        if let Some(second) = parsed.documents.get(1) {
            warnings.push(ignored_text(second.pos));
        } else if !rest.is_empty() {
            warnings.push(ignored_text(rest_start));
        }
        self.first_of(parsed, warnings)
    }

    /// Parses the first YAML value, and also returns its length. opm ignores errors after it.
    fn parse_first(&self) -> Result<(yaml::Parsed, usize), Finding> {
        let parse = |length| yaml::parse(&self.text[..length], self.start).map(|it| (it, length));
        let parts = yaml::split(self.text);
        let length = parts.first().map_or(0, |first| first.end);
        parse(length).or_else(|error| {
            let end = yaml::first_value_end(&self.text[..length]);
            let shorter = end.and_then(|end| parse(end).ok());
            shorter.ok_or_else(|| not_yaml(self.text, error))
        })
    }

    fn parse_json(&self, warnings: &mut Vec<Finding>) -> Result<Node, Finding> {
        let text = self.text.trim_start();
        let start = self.start + (self.text.len() - text.len());
        match yaml::parse(text, start) {
            Ok(parsed) => self.first_of(parsed, warnings),
            // Some valid JSON is invalid YAML. Parse it as JSON, with `start` as every position.
            Err(error) => {
                let mut blob = Node::from_json(text).map_err(|_| syntax_finding(error))?;
                blob.place_all(start);
                Ok(blob)
            }
        }
    }

    fn first_of(&self, parsed: yaml::Parsed, warnings: &mut Vec<Finding>) -> Result<Node, Finding> {
        for (key, pos) in &parsed.repeated_keys {
            warnings.push(misfit::duplicate_key(pos, key));
        }
        let first = parsed.documents.into_iter().next();
        first.ok_or_else(|| empty_document(self.start))
    }
}

/// Whether the first line with content is YAML's end marker `...`, which makes the document empty.
fn starts_with_document_end(text: &str) -> bool {
    let is_content = |line: &&str| {
        let content = line.strip_prefix(SEPARATOR).unwrap_or(line).trim_start();
        !content.is_empty() && !content.starts_with('#')
    };
    let first = text.lines().find(is_content).unwrap_or_default();
    first.split([' ', '\t']).next() == Some("...")
}

/// The offset of the first character that YAML does not allow.
fn unprintable_in(text: &str) -> Option<usize> {
    // Fast path for printable ASCII. `fold` has no early exit, so the compiler can vectorise it.
    let is_doubtful = |byte: u8| (byte < b' ' && byte != b'\n') | (byte > b'~');
    if !text
        .bytes()
        .fold(false, |any, byte| any | is_doubtful(byte))
    {
        return None;
    }
    text.find(|c: char| match c {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        _ => c.is_control(),
    })
}
