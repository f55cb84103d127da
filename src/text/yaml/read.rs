//! The full YAML reader, which builds trees from `granit_parser` events. `block/` is the fast path.

use std::collections::HashMap;

use compact_str::CompactString;
use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use super::map::Entry;
use super::mistake::Mistake;
use super::scalar::scalar_text;
use super::tags::scalar_value;
use super::{Map, Node, Value};
use crate::text::source::Pos;

pub const MAX_DEPTH: usize = 256;
const MAX_EXPANSION: usize = 100;
/// The anchor id that `granit_parser` gives to a node that has no YAML anchor.
const NO_ANCHOR: usize = 0;

const NUL_BYTE: &str =
    "there is a NUL byte, as in a binary file or UTF-16 without a byte-order mark";
const KEY_IS_NO_TEXT: &str =
    "a key is null, a list or a map, as in a template that was not rendered";

#[derive(Debug)]
pub struct Error {
    pub pos: Pos,
    pub problem: Problem,
    pub(super) mistake: Option<Mistake>,
}

impl Error {
    pub fn fix(&self) -> &'static str {
        self.mistake
            .map_or("correct this line or the one above it", Mistake::fix)
    }

    /// If a common mistake in `text` caused this syntax error, makes the error describe it.
    fn explained(mut self, text: &str, start: Pos) -> Error {
        if let Problem::Syntax(cause) = &mut self.problem
            && let Some(offset) = self.pos.offset_from(start)
            && let Some((mistake, offset)) = Mistake::guess(text, offset)
        {
            if let Some(clearer) = mistake.cause() {
                *cause = clearer.to_owned();
            }
            self.pos = start + offset;
            self.mistake = Some(mistake);
        }
        self
    }
}

/// Why YAML could not be parsed. No message quotes the input, because it may be a Secret.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}")]
    Syntax(String),
    #[error("values are nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("aliases expand to more than the limit of {MAX_EXPANSION} times the document's size")]
    TooManyAliases,
}

impl Problem {
    fn at(self, pos: Pos) -> Error {
        Error {
            pos,
            problem: self,
            mistake: None,
        }
    }
}

/// The result of parsing YAML: each document's tree, and any duplicate map keys with positions.
#[derive(Debug, Default)]
pub struct Parsed {
    pub documents: Vec<Node>,
    pub repeated_keys: Vec<(String, Pos)>,
}

/// Parses any YAML, unlike the fast reader in `block/`. All parse errors come from this function.
pub fn parse_any(text: &str, start: Pos) -> Result<Parsed, Error> {
    if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        return Err(syntax(start + offset, NUL_BYTE));
    }
    build(text, start).map_err(|error| error.explained(text, start))
}

fn build(text: &str, start: Pos) -> Result<Parsed, Error> {
    let mut builder = Builder {
        events: parser(text),
        start,
        anchors: HashMap::new(),
        alias_budget: text.len() * MAX_EXPANSION,
        pending: Vec::new(),
        parsed: Parsed::default(),
    };
    loop {
        let (event, pos) = builder.next()?;
        if matches!(event, Event::StreamEnd { .. }) {
            return Ok(builder.parsed);
        }
        if event.is_node() {
            let document = builder.node(event, pos, 0)?;
            if !document.is_null() {
                builder.parsed.documents.push(document);
            }
        }
    }
}

pub fn parser(text: &str) -> Parser<'_, StrInput<'_>> {
    Parser::new_from_str_with_options(text, options())
}

pub fn options() -> granit_parser::Options {
    granit_parser::options! {
        flow_nesting_limit: MAX_DEPTH + 1,
        block_nesting_limit: MAX_DEPTH + 1
    }
}

struct Builder<'a> {
    events: Parser<'a, StrInput<'a>>,
    start: Pos,
    anchors: HashMap<usize, Node>,
    /// How many more bytes alias expansion may allocate. The limit stops "billion laughs" input.
    alias_budget: usize,
    /// A stack of the entries of all unfinished maps, so that each map is allocated only once.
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
        problem.at(self.pos(error.marker()))
    }

    fn node(&mut self, event: Event<'a>, pos: Pos, depth: usize) -> Result<Node, Error> {
        let (value, anchor) = match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let value = scalar_value(value, style, tag.as_deref());
                (value.map_err(|why| syntax(pos, why))?, anchor_id)
            }
            Event::Alias { anchor_id, .. } => (self.alias(anchor_id, pos, depth)?, NO_ANCHOR),
            _ if depth >= MAX_DEPTH => return Err(Problem::TooDeep.at(pos)),
            Event::SequenceStart { anchor_id, .. } => (self.sequence(depth + 1)?, anchor_id),
            Event::MappingStart { anchor_id, .. } => (self.mapping(depth + 1)?, anchor_id),
            _ => return Err(syntax(pos, "a value is missing")),
        };

        let node = Node::new(value, pos);
        if anchor != NO_ANCHOR {
            charge_copy(&mut self.alias_budget, &node, depth).map_err(|problem| problem.at(pos))?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, pos: Pos, depth: usize) -> Result<Value, Error> {
        let Some(target) = self.anchors.get(&anchor) else {
            return Err(syntax(pos, "an alias is used inside its own anchor"));
        };
        charge_copy(&mut self.alias_budget, target, depth).map_err(|problem| problem.at(pos))?;
        Ok(target.value.clone())
    }

    fn sequence(&mut self, depth: usize) -> Result<Value, Error> {
        let mut items = Vec::new();
        loop {
            let (event, pos) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                break;
            }
            items.push(self.node(event, pos, depth)?);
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
            let key = self.key(event, pos, depth)?;
            let (event, value_pos) = self.next()?;
            let value = self.node(event, value_pos, depth)?.placed(pos);
            if is_merge {
                merged = true;
                self.merge(value)?;
            } else {
                self.pending.push((key, value));
            }
        }

        let entries = self.pending.drain(first..).collect();
        let map = Map::new(entries, |key, node| {
            // A map with a `<<` merge key may override keys, so its duplicates are not reported.
            if !merged {
                self.parsed.repeated_keys.push((key.to_owned(), node.pos));
            }
        });
        Ok(Value::Map(map))
    }

    fn key(&mut self, event: Event<'a>, pos: Pos, depth: usize) -> Result<CompactString, Error> {
        match self.node(event, pos, depth)?.value {
            Value::Str(text) => Ok(text),
            other => match scalar_text(&other) {
                Some(text) => Ok(text.into()),
                None => Err(syntax(pos, KEY_IS_NO_TEXT)),
            },
        }
    }

    /// Applies a `<<` merge key as Kubernetes does: merged keys override the keys written above the
    /// `<<`, and if several maps are merged, the first map wins.
    fn merge(&mut self, source: Node) -> Result<(), Error> {
        let pos = source.pos;
        let sources = match source.value {
            Value::Seq(items) => items,
            _ => vec![source],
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

fn syntax(pos: Pos, message: &str) -> Error {
    Problem::Syntax(message.to_owned()).at(pos)
}

/// Subtracts the size of a copy of `node` from the alias budget, and checks the nesting limit.
fn charge_copy(alias_budget: &mut usize, node: &Node, depth: usize) -> Result<(), Problem> {
    let keys: usize = node.entries().map(|(key, _)| key.len()).sum();
    let size = size_of::<Node>() + node.str().len() + keys;
    *alias_budget = alias_budget
        .checked_sub(size)
        .ok_or(Problem::TooManyAliases)?;
    if depth >= MAX_DEPTH && (node.is_map() || node.is_seq()) {
        return Err(Problem::TooDeep);
    }

    for child in node.children() {
        charge_copy(alias_budget, child, depth + 1)?;
    }
    Ok(())
}
