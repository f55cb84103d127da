//! Finds where Go's YAML parser departs from the standard, for files that Go tools read unchanged.

use std::ops::Range;

use granit_parser::{Event, ScalarStyle, Span, StructureStyle};
use memchr::{memchr_iter, memchr2_iter};

use super::read::parser;
use super::stream::body_offset;

/// A construct that is valid YAML but that Go's YAML parser rejects.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum GoRejection {
    #[error("there is a tab in the indentation or after a dash")]
    Tab,
    /// An escape that JSON allows and Go's YAML parser does not: `\/`, or a UTF-16 surrogate.
    #[error("there is an escape that only JSON has")]
    JsonEscape,
    /// A character such as U+2028, which is a line break in YAML 1.1 (Go) but not in YAML 1.2.
    #[error("an invisible character, such as U+2028, breaks the line")]
    LineBreak,
    #[error("an unquoted value in brackets holds `?` or starts with `:`")]
    SignInBrackets,
}

const YAML_1_1_BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

/// Returns the offset where the first document's root map or list ends. Go's parser ignores the
/// text after it, unless that is an unknown `%` directive, in which case this returns `None`.
pub fn first_value_end(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (event, _, range) in events(text) {
        match event {
            Event::MappingStart { .. } | Event::SequenceStart { .. } => depth += 1,
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } if depth == 1 => {
                return (!is_unknown_directive(&text[range.end..])).then_some(range.end);
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => depth -= 1,
            _ => {}
        }
    }
    None
}

fn is_unknown_directive(text: &str) -> bool {
    text.starts_with('%') && !text.starts_with("%YAML ") && !text.starts_with("%TAG ")
}

/// Returns the offset and kind of the first construct in valid YAML that Go's parser rejects.
pub fn find_go_rejection(text: &str) -> Option<(usize, GoRejection)> {
    if !may_have_quirk(text) {
        return None;
    }
    let mut finder = QuirkFinder {
        text,
        checked_to: 0,
        indents: Vec::new(),
        brackets: 0,
    };
    let found = events(text).find_map(|(event, span, range)| finder.step(&event, span, range));
    found.or_else(|| finder.scan_to(text.len(), None))
}

/// A cheap check for text that Go might reject, so that most documents are not parsed twice.
fn may_have_quirk(text: &str) -> bool {
    let bytes = text.as_bytes();
    let opens_brackets = |offset: usize| {
        let above = text[..offset].trim_end_matches(' ');
        let is_empty = matches!(bytes.get(offset + 1), Some(b']' | b'}'));
        !is_empty && (above.is_empty() || above.ends_with([':', '-', '\n']))
    };
    text.contains('\t')
        || memchr_iter(b'\\', bytes).any(|offset| is_json_escape(&text[offset..]))
        || (!text.is_ascii() && text.contains(YAML_1_1_BREAKS))
        || (may_have_sign(text) && memchr2_iter(b'[', b'{', bytes).any(opens_brackets))
}

fn may_have_sign(text: &str) -> bool {
    ["?", "[:", ",:", " :"].iter().any(|it| text.contains(it))
}

/// Iterates over the YAML parser's events and their byte ranges, stopping at the first error.
fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Span, Range<usize>)> {
    let origin = body_offset(text);
    let mut events = parser(&text[origin..]);
    std::iter::from_fn(move || {
        let (event, span) = events.next_event()?.ok()?;
        let range = span.byte_range()?;
        Some((event, span, origin + range.start..origin + range.end))
    })
}

struct QuirkFinder<'a> {
    text: &'a str,
    /// The offset up to which the text has been checked.
    checked_to: usize,
    /// The indentation column of each block-style map or list that encloses the current position.
    indents: Vec<usize>,
    brackets: usize,
}

impl QuirkFinder<'_> {
    fn step(
        &mut self,
        event: &Event,
        span: Span,
        range: Range<usize>,
    ) -> Option<(usize, GoRejection)> {
        match event {
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. }
                if self.brackets > 0 || *style != StructureStyle::Block =>
            {
                let found = self.scan_to(range.start, None);
                self.brackets += 1;
                return found;
            }
            // For a list that is not indented under its key, the event starts after the dash, so
            // take the list's column from the parent map.
            Event::SequenceStart { .. } if !self.text[range.start..].starts_with('-') => {
                self.indents.push(self.indent());
            }
            Event::MappingStart { .. } | Event::SequenceStart { .. } => {
                self.indents.push(span.start.col());
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } if self.brackets > 0 => {
                self.scan_to(range.start, None);
                self.brackets -= 1;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                self.indents.pop();
            }
            Event::Scalar { style, .. } if !range.is_empty() => return self.scalar(*style, range),
            _ => {}
        }
        None
    }

    fn indent(&self) -> usize {
        self.indents.last().copied().unwrap_or_default()
    }

    fn scalar(&mut self, style: ScalarStyle, range: Range<usize>) -> Option<(usize, GoRejection)> {
        let before = self.text.get(self.checked_to..range.start)?;
        let written = self.text.get(range.clone())?;
        if let Some(found) = self.scan_to(range.start, None) {
            return Some(found);
        }

        let (offset, quirk) = match style {
            ScalarStyle::SingleQuoted { .. } => (None, GoRejection::JsonEscape),
            ScalarStyle::DoubleQuoted { .. } => (json_escape_in(written), GoRejection::JsonEscape),
            ScalarStyle::Plain { .. } if self.brackets > 0 => {
                let colon = written.starts_with(':').then_some(0);
                let question = written.rfind('?').filter(|offset| *offset > 0);
                (colon.or(question), GoRejection::SignInBrackets)
            }
            ScalarStyle::Plain { .. } => {
                // Go treats blank lines after a plain scalar as part of it, so scan them too.
                let rest = self.text[range.end..].trim_ascii_start();
                return self.scan_to(self.text.len() - rest.len(), Some(self.indent()));
            }
            _ if written.starts_with('\t') && !has_indent_indicator(before) => {
                (Some(0), GoRejection::Tab)
            }
            _ => return self.scan_to(range.end, Some(self.indent())),
        };
        self.checked_to = range.end;
        offset.map(|offset| (range.start + offset, quirk))
    }

    /// Scans up to `end` for tabs and line breaks that Go rejects. When scanning a scalar, `margin`
    /// is its parent's indentation, and tabs to the right of that column are allowed.
    fn scan_to(&mut self, end: usize, margin: Option<usize>) -> Option<(usize, GoRejection)> {
        let start = self.checked_to;
        let passed = self.text.get(start..end)?;
        self.checked_to = end;
        if self.brackets > 0 {
            return None;
        }

        let above = self.text[..start].trim_end_matches(' ');
        let first_line = (above.is_empty() || above.ends_with('\n')).then_some(above.len());
        let later_lines = memchr_iter(b'\n', passed.as_bytes()).map(|newline| start + newline + 1);
        for line in first_line.into_iter().chain(later_lines) {
            let tab = leading_tab(&self.text[line..end]);
            if let Some(column) = tab.filter(|it| margin.is_none_or(|margin| *it <= margin)) {
                return Some((line + column, GoRejection::Tab));
            }
        }

        for (offset, sign) in passed.match_indices(YAML_1_1_BREAKS) {
            let after = &self.text[start + offset + sign.len()..];
            let rest = after.trim_start_matches(' ');
            let is_blank = rest.is_empty() || rest.starts_with(['\r', '\n', '#']);
            let is_indented = after.len() - rest.len() >= self.indent().max(1);
            if !is_blank && !is_indented && !rest.starts_with(YAML_1_1_BREAKS) {
                return Some((start + offset, GoRejection::LineBreak));
            }
        }
        None
    }
}

/// Returns the column of a tab that follows only spaces, `-`, `?` or `:` on its line.
fn leading_tab(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches([' ', '-', '?', ':']);
    let is_tab = rest.starts_with('\t') && !line.starts_with("---");
    is_tab.then_some(line.len() - rest.len())
}

/// Whether a block scalar's header has an explicit indentation indicator, as in `|2`.
fn has_indent_indicator(before: &str) -> bool {
    let header = before.split_once(['|', '>']).unwrap_or_default().1;
    let header = header.trim_start_matches(['+', '-']);
    header.starts_with(|c: char| c.is_ascii_digit())
}

fn json_escape_in(quoted: &str) -> Option<usize> {
    let mut characters = quoted.char_indices();
    while let Some((offset, _)) = characters.find(|(_, c)| *c == '\\') {
        if is_json_escape(&quoted[offset..]) {
            return Some(offset);
        }
        characters.next();
    }
    None
}

fn is_json_escape(escape: &str) -> bool {
    let digits = escape.strip_prefix("\\u").and_then(|rest| rest.get(..4));
    let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    escape.starts_with("\\/") || code.is_some_and(|code| char::from_u32(code).is_none())
}
