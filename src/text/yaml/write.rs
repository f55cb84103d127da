//! Trees to text, byte for byte as `sigs.k8s.io/yaml` lays them out.

use std::fmt::Write;

use super::map::Entry;
use super::scalar::float_text;
use super::style::{self, Style, is_break, is_printable};
use super::{Node, Value, order};

/// Text folds at the first space after this column.
const WIDTH: usize = 80;
/// A longer key is written in the `? key` form.
const LONGEST_SIMPLE_KEY: usize = 128;

/// One document.
pub fn write(node: &Node) -> String {
    write_sized(node, 0)
}

/// `size` is about how long the text will be, which saves copying it as it grows.
pub fn write_sized(node: &Node, size: usize) -> String {
    let mut writer = Writer {
        out: String::with_capacity(size + size / 8),
        column: 0,
    };
    writer.item(node, 0);
    writer.new_line(0);
    writer.out
}

/// A map or list for a text that is already at `column`, without the last line's end.
pub fn nested(node: &Node, column: usize) -> String {
    let mut writer = Writer {
        out: String::new(),
        column,
    };
    writer.item(node, column);
    writer
        .out
        .strip_suffix('\n')
        .unwrap_or(&writer.out)
        .to_owned()
}

/// A string as a scalar on one line.
pub fn inline(text: &str) -> String {
    let mut writer = Writer::default();
    writer.string(
        text,
        if text.contains(is_break) {
            Style::Double
        } else {
            style::choose(text)
        },
        None,
    );
    writer.out
}

#[derive(Default)]
struct Writer {
    out: String,
    /// Characters, not bytes, on the current line.
    column: usize,
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
        self.column += if text.is_ascii() {
            text.len()
        } else {
            text.chars().count()
        };
    }

    fn new_line(&mut self, indent: usize) {
        const SPACES: &str = "                                                                ";
        if self.column > 0 {
            self.out.push('\n');
        }
        self.column = indent;
        (0..indent / SPACES.len()).for_each(|_| self.out.push_str(SPACES));
        self.out.push_str(&SPACES[..indent % SPACES.len()]);
    }

    /// A node that starts on the current line, as after `- `; its later lines start at `indent`.
    fn item(&mut self, node: &Node, indent: usize) {
        match &node.value {
            Value::Null => self.put("null"),
            Value::Bool(flag) => self.put(if *flag { "true" } else { "false" }),
            Value::Int(number) => self.put(&number.to_string()),
            Value::Uint(number) => self.put(&number.to_string()),
            Value::Float(number) => self.put(&float_text(*number)),
            Value::Str(text) => self.string(text, style::choose(text), Some(indent.max(2))),
            Value::Seq(items) if items.is_empty() => self.put("[]"),
            Value::Seq(items) => {
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        self.new_line(indent);
                    }
                    self.put("- ");
                    self.item(item, indent + 2);
                }
            }
            Value::Map(map) if map.entries().is_empty() => self.put("{}"),
            Value::Map(map) => match order::natural(map.entries()) {
                Some(sorted) => self.entries(sorted.into_iter(), indent),
                None => self.entries(map.entries().iter(), indent),
            },
        }
    }

    fn entries<'a>(&mut self, entries: impl Iterator<Item = &'a Entry>, indent: usize) {
        for (index, (key, node)) in entries.enumerate() {
            if index > 0 {
                self.new_line(indent);
            }
            // Unquoted, `<<` would be read back as a merge.
            let style = if key == "<<" {
                Style::Double
            } else {
                style::choose(key)
            };
            if key.len() > LONGEST_SIMPLE_KEY || (style != Style::Plain && key.contains(is_break)) {
                self.put("? ");
                self.string(key, style, Some(indent + 2));
                self.new_line(indent);
                self.put(": ");
                self.item(node, indent + 2);
                continue;
            }
            self.string(key, style, None);
            self.put(":");
            let nested = !node.is_empty() && (node.is_seq() || node.is_map());
            let indent = if node.is_seq() { indent } else { indent + 2 };
            if nested {
                self.new_line(indent)
            } else {
                self.put(" ")
            }
            self.item(node, indent);
        }
    }

    /// Without an indent the string stays on one line.
    fn string(&mut self, text: &str, style: Style, indent: Option<usize>) {
        match style {
            Style::Plain => self.folded(text, indent),
            Style::Single => self.single_quoted(text, indent),
            Style::Double => self.double_quoted(text, indent),
            Style::Literal => self.literal(text, indent.unwrap_or_default()),
        }
    }

    /// Breaks only at a lone space, since a reader turns each break into exactly one.
    fn folded(&mut self, text: &str, indent: Option<usize>) {
        let Some(indent) = indent.filter(|_| self.column + text.len() > WIDTH) else {
            return self.put(text);
        };
        let bytes = text.as_bytes();
        let mut written = 0;
        for space in memchr::memchr_iter(b' ', bytes) {
            let is_lone = space > 0
                && bytes[space - 1] != b' '
                && bytes.get(space + 1).is_some_and(|&next| next != b' ');
            if is_lone && self.column + (space - written) > WIDTH {
                self.put(&text[written..space]);
                written = space;
                if self.column > WIDTH {
                    self.new_line(indent);
                    written += 1;
                }
            }
        }
        self.put(&text[written..]);
    }

    fn single_quoted(&mut self, text: &str, indent: Option<usize>) {
        self.put("'");
        for (index, line) in text
            .replace('\'', "''")
            .split_inclusive(is_break)
            .enumerate()
        {
            if index > 0 && !line.starts_with(is_break) {
                self.new_line(indent.unwrap_or_default());
            }
            self.folded(line, indent);
            if line.ends_with(is_break) {
                self.column = 0;
            }
        }
        self.put("'");
    }

    fn double_quoted(&mut self, text: &str, indent: Option<usize>) {
        // Go escapes every character of a string that starts with a byte-order mark.
        let escape_all = text.starts_with('\u{feff}');
        self.put("\"");
        for (at, c) in text.char_indices() {
            if escape_all || !is_printable(c) || is_break(c) || c == '"' || c == '\\' {
                self.escape(c);
            } else if let Some(indent) = indent
                && c == ' '
                && self.column > WIDTH
                && (1..text.len() - 1).contains(&at)
                && !text[..at].ends_with(' ')
            {
                self.new_line(indent);
                if text[at + 1..].starts_with(' ') {
                    self.put("\\");
                }
            } else {
                self.out.push(c);
                self.column += 1;
            }
        }
        self.put("\"");
    }

    fn escape(&mut self, c: char) {
        const NAMED: &str = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{a0}\u{2028}\u{2029}";
        const NAMES: &str = "0abtnvfre\"\\N_LP";
        let before = self.out.len();
        // Writing to a String cannot fail.
        let _ = match (
            NAMED
                .chars()
                .zip(NAMES.chars())
                .find(|(named, _)| *named == c),
            c as u32,
        ) {
            (Some((_, name)), _) => write!(self.out, "\\{name}"),
            (None, code @ ..=0xff) => write!(self.out, "\\x{code:02X}"),
            (None, code @ ..=0xffff) => write!(self.out, "\\u{code:04X}"),
            (None, code) => write!(self.out, "\\U{code:08X}"),
        };
        self.column += self.out.len() - before;
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.put(if text.starts_with(|c| c == ' ' || is_break(c)) {
            "|2"
        } else {
            "|"
        });
        self.put(match text.strip_suffix(is_break) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
            Some(_) => "",
        });
        self.new_line(0);
        let put_line = |line: &str| {
            if !line.starts_with(is_break) {
                self.new_line(indent);
            }
            self.out.push_str(line);
            self.column = usize::from(!line.ends_with(is_break));
        };
        // Looking for one byte is many times quicker, and most of a CRD is such text.
        if text.is_ascii() {
            text.split_inclusive('\n').for_each(put_line)
        } else {
            text.split_inclusive(is_break).for_each(put_line)
        }
    }
}
