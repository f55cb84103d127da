//! Finds the byte range of each value and each comment in YAML text, for editing it in place.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle};

use super::Value;
use super::scalar::resolve;
use super::stream::{body_offset, split};

#[derive(Debug)]
pub struct Outline {
    pub range: Range<usize>,
    pub shape: Shape,
}

#[derive(Debug)]
pub enum Shape {
    /// A value with no children to edit, such as a scalar or an alias.
    Leaf,
    /// A block-style map or list. `lead` is its start offset, including the comments above it.
    Block {
        lead: usize,
        parts: Vec<Part>,
    },
    Flow {
        parts: Vec<Part>,
    },
}

/// The location of one map entry or one list item in the text.
#[derive(Debug)]
pub struct Part {
    pub key: Option<String>,
    /// The offset of the entry's key or the item's dash. For an item in `[...]`, of its value.
    pub start: usize,
    pub value: Outline,
}

impl Part {
    fn item(start: usize, value: Outline) -> Part {
        Part {
            key: None,
            start,
            value,
        }
    }
}

#[derive(Clone, Copy)]
enum Collection {
    Map,
    List,
}

impl Outline {
    fn leaf(range: Range<usize>) -> Outline {
        Outline {
            range,
            shape: Shape::Leaf,
        }
    }

    /// Outlines the map or list that starts at `offset`, in the document whose range is `piece`.
    pub fn at(text: &str, piece: Range<usize>, offset: usize) -> Option<Outline> {
        let mut reader = Reader::new(text, piece);
        loop {
            let (event, range) = reader.next()?;
            if event.is_node() {
                let from = range.start;
                if let Some(found) = reader.node(event, range, from)?.find(offset) {
                    return Some(found);
                }
            }
        }
    }

    fn find(self, offset: usize) -> Option<Outline> {
        if self.range.start == offset {
            return Some(self);
        }
        let (Shape::Block { parts, .. } | Shape::Flow { parts }) = self.shape else {
            return None;
        };
        let mut values = parts.into_iter().map(|part| part.value);
        let around = values.find(|value| value.range.contains(&offset))?;
        around.find(offset)
    }
}

/// Returns the offset and text of each comment in `text`, which must be valid YAML.
pub fn comments(text: &str) -> Vec<(usize, &str)> {
    let mut found = Vec::new();
    for piece in split(text) {
        if !text[piece.clone()].contains('#') {
            continue;
        }

        let mut from = piece.start;
        let mut reader = Reader::new(text, piece.clone());
        while let Some((event, range)) = reader.next() {
            if matches!(event, Event::Scalar { .. }) && range.start >= from {
                collect_comments(text, from..range.start, &mut found);
                from = range.end;
            }
        }
        collect_comments(text, from..piece.end, &mut found);
    }
    found
}

/// Returns the byte range of each explicit null, such as `~` or `null`, in a YAML document.
pub fn written_nulls(document: &str) -> Vec<Range<usize>> {
    let mut nulls = Vec::new();
    let mut reader = Reader::new(document, 0..document.len());
    while let Some((event, range)) = reader.next() {
        if let Event::Scalar {
            style, tag: None, ..
        } = event
            && matches!(style, ScalarStyle::Plain { .. })
            && !range.is_empty()
            && resolve(&document[range.clone()]) == Some(Value::Null)
        {
            nulls.push(range);
        }
    }
    nulls
}

/// Adds the comments in `gap` to `found`. `gap` has no scalars, so every `#` starts a comment.
fn collect_comments<'a>(text: &'a str, gap: Range<usize>, found: &mut Vec<(usize, &'a str)>) {
    let mut start = gap.start;
    for line in text[gap].split_inclusive('\n') {
        if let Some(sign) = line.find('#') {
            found.push((start + sign, line[sign..].trim_end()));
        }
        start += line.len();
    }
}

struct Reader<'a> {
    text: &'a str,
    /// The offset in `text` at which parsing began. The parser's offsets are relative to it.
    origin: usize,
    events: Parser<'a, StrInput<'a>>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, piece: Range<usize>) -> Reader<'a> {
        let origin = piece.start + body_offset(&text[piece.clone()]);
        Reader {
            text,
            origin,
            events: super::read::parser(&text[origin..piece.end]),
        }
    }

    fn next(&mut self) -> Option<(Event<'a>, Range<usize>)> {
        let (event, span) = self.events.next_event()?.ok()?;
        let start = self.origin + span.start.byte_offset()?;
        let end = self.origin + span.end.byte_offset()?;
        let written = self
            .text
            .get(start..end)?
            .trim_end_matches([' ', '\t', '\r', '\n']);
        Some((event, start..start + written.len()))
    }

    /// Outlines the value that `event` starts. `from` is the offset after its colon or dash.
    fn node(&mut self, event: Event<'a>, range: Range<usize>, from: usize) -> Option<Outline> {
        let (style, collection) = match event {
            Event::MappingStart { style, .. } => (style, Collection::Map),
            Event::SequenceStart { style, .. } => (style, Collection::List),
            _ if self.is_implied(&event, &range) => return Some(Outline::leaf(from..from)),
            _ => return Some(Outline::leaf(range)),
        };
        if style == StructureStyle::Block {
            self.block(collection, from)
        } else {
            self.flow(collection, range.start)
        }
    }

    /// Whether the event is an implicit null, as in `key:` with no value after it.
    fn is_implied(&self, event: &Event, range: &Range<usize>) -> bool {
        let is_unwritten = event
            .scalar()
            .is_some_and(|(value, _)| value == "~" && !self.text[range.clone()].contains('~'));
        range.is_empty() || is_unwritten
    }

    fn block(&mut self, collection: Collection, from: usize) -> Option<Outline> {
        let first = self.skip_blank(from, &['&', '!']);
        let lead = self.text[from..first]
            .find('\n')
            .map_or(first, |newline| from + newline + 1);
        let mut parts = Vec::new();
        let mut end = first;
        loop {
            let (event, range) = self.next()?;
            if !event.is_node() {
                return Some(Outline {
                    range: first..end,
                    shape: Shape::Block { lead, parts },
                });
            }
            let start = self.skip_blank(end, &[]);
            let part = match collection {
                Collection::Map => self.entry(event, range, start)?,
                Collection::List => {
                    let value = self.node(event, range, self.past(start, '-')?)?;
                    Part::item(start, value)
                }
            };
            end = part.value.range.end.max(start);
            parts.push(part);
        }
    }

    fn flow(&mut self, collection: Collection, opener: usize) -> Option<Outline> {
        let mut parts = Vec::new();
        let mut end = opener;
        loop {
            let (event, range) = self.next()?;
            if !event.is_node() {
                return Some(self.close_flow(collection, opener..end, parts));
            }
            let start = range.start;
            let part = match collection {
                Collection::Map => self.entry(event, range, start)?,
                Collection::List => Part::item(start, self.node(event, range, start)?),
            };
            end = part.value.range.end;
            parts.push(part);
        }
    }

    /// Outlines a `[...]` or `{...}`. `read` runs from the opening bracket to the last item's end.
    fn close_flow(&self, collection: Collection, read: Range<usize>, parts: Vec<Part>) -> Outline {
        let bracket = match collection {
            Collection::Map => '{',
            Collection::List => '[',
        };
        // The map in `[a: 1]` has no braces to add entries in, so treat it as a leaf.
        let Some(inside) = self.past(read.start, bracket) else {
            return Outline::leaf(read);
        };
        if parts.is_empty() {
            let closer = self.skip_blank(inside, &[]);
            return Outline::leaf(read.start..closer + 1);
        }

        let past_comma = self.past(self.skip_blank(read.end, &[]), ',');
        let closer = self.skip_blank(past_comma.unwrap_or(read.end), &[]);
        Outline {
            range: read.start..closer + 1,
            shape: Shape::Flow { parts },
        }
    }

    fn entry(&mut self, key: Event<'a>, key_range: Range<usize>, start: usize) -> Option<Part> {
        let name = key.scalar().map(|(name, _)| name.to_owned());
        let key_end = self.node(key, key_range, start)?.range.end;
        let from = self
            .past(self.skip_blank(key_end, &[]), ':')
            .unwrap_or(key_end);
        let (event, range) = self.next()?;
        Some(Part {
            key: name,
            start,
            value: self.node(event, range, from)?,
        })
    }

    /// Returns the offset after the character `sign` if the text has it at offset `at`.
    fn past(&self, at: usize, sign: char) -> Option<usize> {
        self.text.get(at..)?.starts_with(sign).then_some(at + 1)
    }

    /// Returns the offset after any whitespace, comments and words starting with one of `signs`.
    fn skip_blank(&self, from: usize, signs: &[char]) -> usize {
        let mut rest = self.text.get(from..).unwrap_or_default();
        loop {
            rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
            if rest.starts_with('#') {
                rest = rest.trim_start_matches(|c| c != '\n');
            } else if rest.starts_with(signs) {
                rest = rest.trim_start_matches(|c: char| !c.is_whitespace());
            } else {
                return self.text.len() - rest.len();
            }
        }
    }
}
