//! A file's blobs, as opm finds them. It is stricter about a stream than YAML is.

use std::ops::Range;

use memchr::memmem;
use serde::de::IgnoredAny;

use crate::finding::{Code, Finding};
use crate::model::kube::{misfit, syntax_finding};
use crate::text::source::{BYTE_ORDER_MARK, Pos};
use crate::text::yaml::{self, Node};

const SEPARATOR: &str = "---";

/// The text of one blob.
#[derive(Debug)]
pub struct Piece<'a> {
    pub text: &'a str,
    start: Pos,
    is_json: bool,
}

pub fn starts_as_json(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"{")
}

/// opm reads JSON values, and changes to YAML only if the first or the second is not one.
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

/// 0 if the first line is not blank.
fn blank_line_length(text: &str) -> usize {
    let line = text.split_inclusive('\n').next().unwrap_or_default();
    if line.trim().is_empty() {
        line.len()
    } else {
        0
    }
}

/// A `---` line ends a document only if there is text above it. Any other starts one.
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

        let parts = yaml::split(self.text);
        let length = parts.first().map_or(0, |first| first.end);
        let rest = self.text[length..].trim_start();
        let rest_start = self.start + (self.text.len() - rest.len());
        if rest.starts_with(BYTE_ORDER_MARK) {
            return Err(inner_mark(rest_start));
        }

        let parsed = yaml::parse(&self.text[..length], self.start).map_err(syntax_finding)?;
        if let Some(second) = parsed.documents.get(1) {
            warnings.push(unread(second.pos));
        } else if !rest.is_empty() {
            warnings.push(unread(rest_start));
        }
        self.first_of(parsed, warnings)
    }

    fn parse_json(&self, warnings: &mut Vec<Finding>) -> Result<Node, Finding> {
        let text = self.text.trim_start();
        let start = self.start + (self.text.len() - text.len());
        match yaml::parse(text, start) {
            Ok(parsed) => self.first_of(parsed, warnings),
            // A little JSON is no YAML, and does without positions of its own.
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

/// The offset of the first character that YAML does not allow.
fn unprintable_in(text: &str) -> Option<usize> {
    // Without an early exit, the compiler checks many bytes at once.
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

fn unprintable(pos: Pos) -> Finding {
    Code::YamlSyntax
        .at(pos, "this is not valid YAML: there is a control character")
        .help("remove it, or write it as an escape in double quotes")
}

fn inner_mark(pos: Pos) -> Finding {
    let cause = "opm cannot read past this byte-order mark, which joining two files may have left";
    Code::YamlSyntax.at(pos, cause).help("remove it")
}

fn not_json(text: &str, start: Pos, error: &serde_json::Error) -> Finding {
    let above = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let line_start: usize = above.map(str::len).sum();
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let cause = format!("opm reads this file as JSON, and this is not valid JSON: {error}");
    Code::YamlSyntax
        .at(start + offset, cause)
        .help("write JSON objects one after another, with no comma, comment or `---`")
}

fn text_after_separator(pos: Pos) -> Finding {
    Code::YamlSyntax
        .at(
            pos,
            "opm takes nothing but a comment after `---` on its line",
        )
        .help("move the rest to the next line")
}

fn empty_document(pos: Pos) -> Finding {
    let cause = "opm takes this empty document for an entry without a `schema`";
    Code::CatalogInvalid.at(pos, cause).help(
        "remove its blank lines and spare `---`, and put a comment below the `---` of an entry",
    )
}

fn unread(pos: Pos) -> Finding {
    let cause = "opm reads nothing from here to the next `---` line";
    Code::CatalogInvalid
        .at(pos, cause)
        .help("put `---` between entries, or save the file as JSON without a byte-order mark")
        .tolerated()
}
