//! A quick reader for the block style that kustomize and controller-gen write, which is nearly all real input.
//!
//! It gives up at anything else, errors included, and the full reader takes over. The fuzzer holds the two to the same trees.

use compact_str::CompactString;
use memchr::{memchr, memchr2, memchr3_iter};

use super::map::Entry;
use super::read::parse_any;
use super::scalar::resolve;
use super::style::{is_break, is_printable};
use super::{Map, Node, Value};
use crate::text::source::Pos;

/// Well within the full reader's limits on depth and on a key's length.
const MAX_DEPTH: usize = 100;
const MAX_KEY: usize = 512;

/// One document that is a map.
pub fn parse(text: &str, start: Pos) -> Option<Node> {
    if !text.ends_with('\n') || !is_tame(text) {
        return None;
    }
    let mut reader = Reader {
        text,
        start,
        at: 0,
        column: None,
        pending: Vec::new(),
    };
    reader.next_content(if text.starts_with("---\n") { 4 } else { 0 });
    let pos = start + reader.at;
    let key = reader.key().filter(|_| reader.column == Some(0))?;
    let value = reader.map(0, key, 0)?;
    reader.column.is_none().then(|| Node::new(value, pos))
}

/// Whether it has no tab, no control character, and no line break but `\n`.
fn is_tame(text: &str) -> bool {
    let is_odd = |byte: &u8| ((*byte < b' ') & (*byte != b'\n')) | (*byte >= 0x7f);
    text.as_bytes()
        .chunks(256)
        .enumerate()
        .all(|(index, chunk)| {
            let chars = || {
                text[text.floor_char_boundary(index * 256)
                    ..text.ceil_char_boundary(index * 256 + chunk.len())]
                    .chars()
            };
            !chunk.iter().fold(false, |found, byte| found | is_odd(byte))
                || chars().all(|c| c == '\n' || c > '\u{ffff}' || (is_printable(c) && !is_break(c)))
        })
}

/// The text ends in a newline, so every search for one succeeds.
struct Reader<'a> {
    text: &'a str,
    start: Pos,
    at: usize,
    /// The column of `at` when that is where a node starts; `None` at the end.
    column: Option<usize>,
    /// The entries of all open maps, so that each map is allocated once.
    pending: Vec<Entry>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn line_end(&self, from: usize) -> usize {
        memchr(b'\n', &self.text.as_bytes()[from..]).map_or(self.text.len(), |length| from + length)
    }

    /// Half of a CRD is indentation, so it is counted a word at a time.
    fn spaces(&self, from: usize) -> usize {
        let (words, tail) = self.text.as_bytes()[from..].as_chunks::<8>();
        for (index, word) in words.iter().enumerate() {
            let others = u64::from_le_bytes(*word) ^ u64::from_le_bytes([b' '; 8]);
            if others != 0 {
                return index * 8 + others.trailing_zeros() as usize / 8;
            }
        }
        words.len() * 8 + tail.iter().take_while(|byte| **byte == b' ').count()
    }

    /// Moves to the first line from this one on that is neither blank nor a comment.
    fn next_content(&mut self, mut line: usize) {
        loop {
            self.at = line + self.spaces(line);
            match self.rest().first() {
                Some(b'\n' | b'#') => line = self.line_end(self.at) + 1,
                first => return self.column = first.map(|_| self.at - line),
            }
        }
    }

    /// Moves past what may follow a value on its line.
    fn end_line(&mut self, end: usize) -> Option<()> {
        let spaces = self.spaces(end);
        match self.text.as_bytes()[end + spaces] {
            b'\n' => self.next_content(end + spaces + 1),
            b'#' if spaces > 0 => self.next_content(self.line_end(end) + 1),
            _ => return None,
        }
        Some(())
    }

    fn is_item(&self) -> bool {
        matches!(self.rest(), [b'-', b' ' | b'\n', ..])
    }

    /// Reads a key and its colon. It stays where it is if there is none.
    fn key(&mut self) -> Option<(CompactString, Pos)> {
        let rest = self.rest();
        let (name, length) = if *rest.first()? == b'"' {
            let close = rest[1..]
                .iter()
                .position(|byte| matches!(byte, b'"' | b'\\' | b'\n'))
                .filter(|at| rest[at + 1] == b'"')?;
            (&self.text[self.at + 1..][..close], close + 2)
        } else {
            let length = rest
                .iter()
                .position(|byte| matches!(byte, b':' | b' ' | b'\n'))?;
            let name = &self.text[self.at..][..length];
            let is_text = (rest[0].is_ascii_alphanumeric()
                || matches!(rest[0], b'_' | b'$' | b'/'))
                && resolve(name).is_none();
            (is_text.then_some(name)?, length)
        };
        let pos = self.start + self.at;
        (length < MAX_KEY && matches!(rest[length..], [b':', b' ' | b'\n', ..])).then(|| {
            self.at += length + 1;
            (name.into(), pos)
        })
    }

    fn map(&mut self, column: usize, mut key: (CompactString, Pos), depth: usize) -> Option<Value> {
        let first = self.pending.len();
        loop {
            let value = self.value(column, depth + 1)?;
            self.pending.push((key.0, Node::new(value, key.1)));
            if self.column < Some(column) {
                break;
            }
            key = self.key().filter(|_| self.column == Some(column))?;
        }
        let mut is_repeated = false;
        let map = Map::new(self.pending.split_off(first), |_, _| is_repeated = true);
        (!is_repeated).then_some(Value::Map(map))
    }

    /// What follows a key's colon.
    fn value(&mut self, parent: usize, depth: usize) -> Option<Value> {
        self.at += self.spaces(self.at);
        match self.rest()[0] {
            _ if depth > MAX_DEPTH => return None,
            b'\n' => self.next_content(self.at + 1),
            b'#' => self.next_content(self.line_end(self.at) + 1),
            b'|' => return self.literal(parent),
            _ => return self.scalar(parent),
        }
        match self.column {
            Some(column) if column >= parent && self.is_item() => self.list(column, depth),
            Some(column) if column > parent => {
                self.key().and_then(|key| self.map(column, key, depth))
            }
            _ => Some(Value::Null),
        }
    }

    fn list(&mut self, column: usize, depth: usize) -> Option<Value> {
        let mut items = Vec::new();
        while self.column == Some(column) && self.is_item() {
            let gap = 1 + self.spaces(self.at + 1);
            self.at += gap;
            let pos = self.start + self.at;
            let value = match self.key() {
                Some(key) => self.map(column + gap, key, depth + 1)?,
                None => self.scalar(column)?,
            };
            items.push(Node::new(value, pos));
        }
        items.shrink_to_fit();
        (self.column <= Some(column)).then_some(Value::Seq(items))
    }

    fn scalar(&mut self, parent: usize) -> Option<Value> {
        match self.rest() {
            [b'[', b']', ..] => self.end_line(self.at + 2).map(|()| Value::Seq(Vec::new())),
            [b'{', b'}', ..] => self
                .end_line(self.at + 2)
                .map(|()| Value::Map(Map::default())),
            [quote @ (b'"' | b'\''), ..] => self.quoted(*quote, parent),
            _ if self.is_item() || b"\n?:,[]{}#&*!|>%@`".contains(&self.rest()[0]) => None,
            _ => self.plain(parent),
        }
    }

    /// One line of a plain scalar, and where that line ends.
    fn plain_line(&self, from: usize) -> Option<(&'a str, usize)> {
        let bytes = &self.text.as_bytes()[from..];
        for at in memchr3_iter(b'\n', b':', b'#', bytes) {
            match bytes[at] {
                b':' if matches!(bytes[at + 1], b' ' | b'\n') => return None,
                b'\n' => {
                    return Some((self.text[from..from + at].trim_end_matches(' '), from + at));
                }
                b'#' if at == 0 || bytes[at - 1] == b' ' => return None,
                _ => {}
            }
        }
        None
    }

    fn plain(&mut self, parent: usize) -> Option<Value> {
        let (first, mut end) = self.plain_line(self.at)?;
        self.next_content(end + 1);
        if self.column <= Some(parent) {
            let value = resolve(first).unwrap_or_else(|| Value::Str(first.into()));
            return Some(value)
                .filter(|value| !matches!(value, Value::Float(number) if !number.is_finite()));
        }
        let mut text = first.to_owned();
        // A blank line or a comment between two lines is left to the full reader.
        while self.column > Some(parent) {
            let line;
            (line, end) = self
                .plain_line(self.at)
                .filter(|_| Some(self.at - end - 1) == self.column)?;
            text.extend([" ", line]);
            self.next_content(end + 1);
        }
        Some(Value::Str(text.into()))
    }

    fn quoted(&mut self, quote: u8, parent: usize) -> Option<Value> {
        let (rest, mut end, mut is_verbatim) = (self.rest(), 1, true);
        loop {
            end += memchr2(
                quote,
                if quote == b'"' { b'\\' } else { quote },
                rest.get(end..)?,
            )?;
            if rest[end] == quote && (quote == b'"' || rest[end + 1] != quote) {
                break;
            }
            (end, is_verbatim) = (end + 2, false);
        }
        let whole = &self.text[self.at..=self.at + end];
        let value = if is_verbatim && !whole.contains('\n') {
            Value::Str(whole[1..end].into())
        } else {
            // Escapes and folding are the full reader's, which sees this scalar alone.
            let is_inside = |line: &str| {
                line.is_empty() || line.bytes().take_while(|byte| *byte == b' ').count() > parent
            };
            whole
                .lines()
                .skip(1)
                .all(is_inside)
                .then(|| parse_any(whole, Pos::NONE).ok()?.documents.pop())??
                .value
        };
        self.end_line(self.at + end + 1).map(|()| value)
    }

    fn literal(&mut self, parent: usize) -> Option<Value> {
        let (ending, mut line) = match self.rest() {
            [_, b'\n', ..] => ("\n", self.at + 2),
            [_, b'-', b'\n', ..] => ("", self.at + 3),
            _ => return None,
        };
        let indent = self.spaces(line);
        if indent <= parent || self.text.as_bytes()[line + indent] == b'\n' {
            return None;
        }
        let (mut text, mut breaks) = (String::new(), 0);
        while line < self.text.len() {
            let spaces = self.spaces(line);
            let end = self.line_end(line + spaces);
            if spaces < indent && end > line + spaces {
                break;
            } else if end > line + indent {
                text.extend(std::iter::repeat_n('\n', std::mem::take(&mut breaks)));
                text.push_str(&self.text[line + indent..end]);
            }
            (line, breaks) = (end + 1, breaks + 1);
        }
        self.next_content(line);
        text.push_str(ending);
        text.shrink_to_fit();
        Some(Value::Str(text.into()))
    }
}
