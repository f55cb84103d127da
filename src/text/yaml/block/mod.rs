//! A fast YAML reader for the block style that kustomize and controller-gen write, which covers
//! nearly all real input.
//!
//! On any other syntax, or on an error, it returns `None` and the caller falls back to the full
//! reader in `read.rs`. The fuzzer checks that both readers produce the same trees.

mod scalars;

use compact_str::CompactString;
use memchr::memchr;

use super::map::Entry;
use super::scalar::resolve;
use super::style::{is_break, is_printable};
use super::{Map, Node, Value};
use crate::text::source::Pos;

/// The fast reader gives up beyond this depth or key length, well before the full reader's limits.
const MAX_DEPTH: usize = 100;
const MAX_KEY: usize = 512;

/// Parses one document whose root is a block map. Returns `None` if the full reader is needed.
pub fn parse(text: &str, start: Pos) -> Option<Node> {
    if !text.ends_with('\n') || !has_only_supported_characters(text) {
        return None;
    }
    let mut reader = Reader {
        text,
        start,
        at: 0,
        column: None,
        pending: Vec::new(),
    };
    let first_line = if text.starts_with("---\n") { 4 } else { 0 };
    reader.next_content(first_line);

    let key = reader.key_at(0)?;
    let pos = key.pos;
    let value = reader.map(0, key, 0)?;
    let is_at_end = reader.column.is_none();
    is_at_end.then(|| Node::new(value, pos))
}

/// Whether `text` has no tab, no control character, and no line break other than `\n`.
fn has_only_supported_characters(text: &str) -> bool {
    const CHUNK: usize = 256;

    for (index, chunk) in text.as_bytes().chunks(CHUNK).enumerate() {
        if has_special_byte(chunk) {
            let start = text.floor_char_boundary(index * CHUNK);
            let end = text.ceil_char_boundary(index * CHUNK + chunk.len());
            if !text[start..end].chars().all(is_supported_character) {
                return false;
            }
        }
    }
    true
}

/// Whether any byte is neither `\n` nor printable ASCII. The loop is branchless, so it vectorizes.
fn has_special_byte(bytes: &[u8]) -> bool {
    let mut found = false;
    for &byte in bytes {
        found |= ((byte < b' ') & (byte != b'\n')) | (byte >= 0x7f);
    }
    found
}

fn is_supported_character(c: char) -> bool {
    c == '\n' || c > '\u{ffff}' || (is_printable(c) && !is_break(c))
}

struct Key {
    name: CompactString,
    pos: Pos,
}

/// The fast reader's state. `text` always ends in a newline, so searching for one cannot fail.
struct Reader<'a> {
    text: &'a str,
    start: Pos,
    at: usize,
    /// The column at which the next node starts, or `None` at the end of the text.
    column: Option<usize>,
    /// A stack of the entries of all unfinished maps, so that each map is allocated only once.
    pending: Vec<Entry>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn line_end(&self, from: usize) -> usize {
        match memchr(b'\n', &self.text.as_bytes()[from..]) {
            Some(length) => from + length,
            None => self.text.len(),
        }
    }

    /// Counts the spaces at `from`, eight bytes at a time, because half of a CRD is indentation.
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

    /// Skips blank and comment lines, starting at offset `line`, and stops at the next content.
    fn next_content(&mut self, mut line: usize) {
        loop {
            self.at = line + self.spaces(line);
            match self.rest().first() {
                Some(b'\n' | b'#') => line = self.line_end(self.at) + 1,
                first => {
                    self.column = first.is_some().then_some(self.at - line);
                    return;
                }
            }
        }
    }

    /// Skips the rest of the line after a value. Returns `None` unless it is blank or a comment.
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

    /// Consumes a map key and its colon. If no key comes next, consumes nothing and returns `None`.
    fn key(&mut self) -> Option<Key> {
        let (name, length) = match self.rest().first()? {
            b'"' => self.quoted_key()?,
            _ => self.plain_key()?,
        };
        let has_colon = matches!(self.rest()[length..], [b':', b' ' | b'\n', ..]);
        if !has_colon || length >= MAX_KEY {
            return None;
        }

        let pos = self.start + self.at;
        self.at += length + 1;
        Some(Key {
            name: name.into(),
            pos,
        })
    }

    fn key_at(&mut self, column: usize) -> Option<Key> {
        if self.column != Some(column) {
            return None;
        }
        self.key()
    }

    /// Returns the next double-quoted key and its length with quotes, or `None` if it has escapes.
    fn quoted_key(&self) -> Option<(&'a str, usize)> {
        let inside = &self.rest()[1..];
        let length = inside
            .iter()
            .position(|byte| matches!(byte, b'"' | b'\\' | b'\n'))?;
        if inside[length] != b'"' {
            return None;
        }
        Some((&self.text[self.at + 1..][..length], length + 2))
    }

    /// Returns the next unquoted key and its length, if the key is one word that means a string.
    fn plain_key(&self) -> Option<(&'a str, usize)> {
        let rest = self.rest();
        let length = rest
            .iter()
            .position(|byte| matches!(byte, b':' | b' ' | b'\n'))?;
        let name = &self.text[self.at..][..length];
        let starts_like_text =
            rest[0].is_ascii_alphanumeric() || matches!(rest[0], b'_' | b'$' | b'/');
        if !starts_like_text || resolve(name).is_some() {
            return None;
        }
        Some((name, length))
    }

    /// Parses the rest of a block map at `column`, whose first key, `key`, is already consumed.
    fn map(&mut self, column: usize, mut key: Key, depth: usize) -> Option<Value> {
        let first = self.pending.len();
        loop {
            let value = self.value(column, depth + 1)?;
            self.pending.push((key.name, Node::new(value, key.pos)));
            if self.column < Some(column) {
                break;
            }
            key = self.key_at(column)?;
        }

        let mut repeats_a_key = false;
        let map = Map::new(self.pending.split_off(first), |_, _| repeats_a_key = true);
        if repeats_a_key {
            return None;
        }
        Some(Value::Map(map))
    }

    /// Parses the value after a map key's colon. `parent` is the column of that key.
    fn value(&mut self, parent: usize, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }

        self.at += self.spaces(self.at);
        match self.rest()[0] {
            b'\n' => self.next_content(self.at + 1),
            b'#' => self.next_content(self.line_end(self.at) + 1),
            b'|' => return self.literal(parent),
            _ => return self.scalar(parent),
        }
        match self.column {
            Some(column) if column >= parent && self.is_item() => self.list(column, depth),
            Some(column) if column > parent => {
                let key = self.key()?;
                self.map(column, key, depth)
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
        if self.column > Some(column) {
            return None;
        }

        items.shrink_to_fit();
        Some(Value::Seq(items))
    }
}
