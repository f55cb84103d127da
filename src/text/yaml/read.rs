//! Text to trees.

use std::collections::HashMap;

use base64::Engine;
use compact_str::CompactString;
use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::map::Entry;
use super::scalar::{resolve, scalar_text};
use super::style::is_separator;
use super::{Map, Node, Value};
use crate::text::source::Pos;

const MAX_DEPTH: usize = 256;
const MAX_EXPANSION: usize = 100;

#[derive(Debug)]
pub struct Error {
    pub pos: Pos,
    pub problem: Problem,
}

/// No message quotes the input, which may be a Secret.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Syntax(String),
    #[error("values are nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("aliases expand to more than the limit of {MAX_EXPANSION} times the document's size")]
    TooManyAliases,
}

/// The trees of one piece of a stream, and the keys that a map gave twice.
#[derive(Debug, Default)]
pub struct Parsed {
    pub documents: Vec<Node>,
    pub repeated_keys: Vec<(String, Pos)>,
}

/// The reader of all YAML, and the one that words every error.
pub fn parse_any(text: &str, start: Pos) -> Result<Parsed, Error> {
    if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        return Err(syntax(
            start + offset,
            "there is a NUL byte, as in a binary file or UTF-16 without a byte-order mark",
        ));
    }
    let mut builder = Builder {
        events: parser(text),
        start,
        anchors: HashMap::new(),
        allowance: text.len() * MAX_EXPANSION,
        pending: Vec::new(),
        parsed: Parsed::default(),
    };
    loop {
        match builder.next()? {
            (Event::StreamEnd { .. }, _) => return Ok(builder.parsed),
            (event, pos) if event.is_node() => {
                let node = builder.node(event, pos, 0)?;
                builder
                    .parsed
                    .documents
                    .extend((!node.is_null()).then_some(node));
            }
            _ => {}
        }
    }
}

pub fn parser(text: &str) -> Parser<'_, StrInput<'_>> {
    let options = granit_parser::options! { flow_nesting_limit: MAX_DEPTH + 1, block_nesting_limit: MAX_DEPTH + 1 };
    Parser::new_from_str_with_options(text, options)
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    start: Pos,
    anchors: HashMap<usize, Node>,
    /// Bytes that copies of anchored values may still take.
    allowance: usize,
    /// The entries of all open maps, so that each map is allocated once, at its final size.
    pending: Vec<Entry>,
    parsed: Parsed,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Pos), Error> {
        match self.events.next_event() {
            Some(Ok((event, span))) => Ok((event, self.pos(&span.start))),
            Some(Err(error)) => Err(self.scan_error(&error)),
            None => Err(syntax(self.start, "the document ends too early")),
        }
    }

    fn pos(&self, marker: &Marker) -> Pos {
        self.start + marker.byte_offset().unwrap_or_default()
    }

    fn scan_error(&self, error: &ScanError) -> Error {
        let problem = match error.kind() {
            ErrorKind::RecursionLimitExceeded => Problem::TooDeep,
            _ => Problem::Syntax(error.info()),
        };
        Error {
            pos: self.pos(error.marker()),
            problem,
        }
    }

    fn node(&mut self, event: Event<'a>, pos: Pos, depth: usize) -> Result<Node, Error> {
        let (value, anchor) = match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => (
                scalar(value, style, tag.as_deref()).map_err(|why| syntax(pos, why))?,
                anchor_id,
            ),
            Event::Alias { anchor_id, .. } => {
                let target = self
                    .anchors
                    .get(&anchor_id)
                    .ok_or_else(|| syntax(pos, "an alias is used inside its own anchor"))?;
                spend(&mut self.allowance, target, depth)
                    .map_err(|problem| Error { pos, problem })?;
                (target.value.clone(), 0)
            }
            _ if depth >= MAX_DEPTH => {
                return Err(Error {
                    pos,
                    problem: Problem::TooDeep,
                });
            }
            Event::SequenceStart { anchor_id, .. } => (self.sequence(depth + 1)?, anchor_id),
            Event::MappingStart { anchor_id, .. } => (self.mapping(depth + 1)?, anchor_id),
            _ => return Err(syntax(pos, "a value is missing")),
        };
        let node = Node::new(value, pos);
        if anchor != 0 {
            spend(&mut self.allowance, &node, depth).map_err(|problem| Error { pos, problem })?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn sequence(&mut self, depth: usize) -> Result<Value, Error> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => break,
                (event, pos) => items.push(self.node(event, pos, depth)?),
            }
        }
        items.shrink_to_fit();
        Ok(Value::Seq(items))
    }

    fn mapping(&mut self, depth: usize) -> Result<Value, Error> {
        let first = self.pending.len();
        let mut merged = false;
        loop {
            let (event, pos) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                break;
            }
            let is_merge = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let key = match self.node(event, pos, depth)?.value {
                Value::Str(text) => text,
                other => scalar_text(&other)
                    .ok_or_else(|| syntax(pos, KEY_IS_NO_TEXT))?
                    .into(),
            };
            let (event, value_pos) = self.next()?;
            let value = self.node(event, value_pos, depth)?.placed(pos);
            if is_merge {
                merged = true;
                self.merge(value)?;
            } else {
                self.pending.push((key, value));
            }
        }
        let repeated = &mut self.parsed.repeated_keys;
        Ok(Value::Map(Map::new(
            self.pending.drain(first..).collect(),
            |key, node| {
                repeated.extend((!merged).then(|| (key.to_owned(), node.pos)));
            },
        )))
    }

    /// As in Kubernetes, a merge overrides the keys above it, and the first of several sources wins.
    fn merge(&mut self, source: Node) -> Result<(), Error> {
        let pos = source.pos;
        let sources = if let Value::Seq(items) = source.value {
            items
        } else {
            vec![source]
        };
        for source in sources.into_iter().rev() {
            let Value::Map(map) = source.value else {
                return Err(syntax(pos, "`<<` needs a map or a list of maps"));
            };
            self.pending.extend(map.into_entries());
        }
        Ok(())
    }
}

const KEY_IS_NO_TEXT: &str =
    "a key is null, a list or a map, as in a template that was not rendered";

fn syntax(pos: Pos, message: &str) -> Error {
    Error {
        pos,
        problem: Problem::Syntax(message.to_owned()),
    }
}

/// Charges one copy of a tree, placed at `depth`, to the allowance.
fn spend(allowance: &mut usize, node: &Node, depth: usize) -> Result<(), Problem> {
    let size = size_of::<Node>()
        + node.str().len()
        + node.entries().map(|(key, _)| key.len()).sum::<usize>();
    *allowance = allowance.checked_sub(size).ok_or(Problem::TooManyAliases)?;
    if depth >= MAX_DEPTH && (node.is_map() || node.is_seq()) {
        return Err(Problem::TooDeep);
    }
    let mut children = node
        .items()
        .iter()
        .chain(node.entries().map(|(_, child)| child));
    children.try_for_each(|child| spend(allowance, child, depth + 1))
}

fn scalar(
    text: std::borrow::Cow<str>,
    style: ScalarStyle,
    tag: Option<&Tag>,
) -> Result<Value, &'static str> {
    let resolved = match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:")) {
        None if matches!(style, ScalarStyle::Plain { .. }) => resolve(&text),
        Some(Some(name)) => tagged(&name, &text)?,
        _ => None,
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

/// YAML 1.1 has two more line breaks than our parser knows. Go's writer indents after them, and its reader undoes that.
fn unindented(text: &str) -> CompactString {
    let mut lines = text.split_inclusive(is_separator);
    lines
        .next()
        .into_iter()
        .chain(lines.map(|line| line.trim_start_matches(' ')))
        .collect()
}

fn tagged(name: &str, text: &str) -> Result<Option<Value>, &'static str> {
    match (name, resolve(text)) {
        ("binary", _) => {
            let bytes = base64::prelude::BASE64_STANDARD
                .decode(text.split_whitespace().collect::<String>());
            Ok(Some(Value::Str(CompactString::from_utf8_lossy(
                &bytes.map_err(|_| "a `!!binary` value is not base64")?,
            ))))
        }
        ("null", value @ Some(Value::Null))
        | ("bool", value @ Some(Value::Bool(_)))
        | ("int" | "float", value @ Some(Value::Int(_) | Value::Uint(_)))
        | ("float", value @ Some(Value::Float(_))) => Ok(value),
        ("null" | "bool" | "int" | "float", _) => Err("a value does not fit its tag"),
        _ => Ok(None),
    }
}
