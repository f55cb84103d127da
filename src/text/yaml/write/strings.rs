//! Writes a string as a plain, single-quoted, double-quoted or literal (`|`) YAML scalar.

use std::fmt::Write;

use super::{Layout, Writer};
use crate::text::yaml::style::{Style, is_break, is_printable};

/// A long string is wrapped at the first space after this column.
const WIDTH: usize = 80;

impl Writer {
    /// Writes a string in `style`. Extra lines start at `indent`; `None` turns wrapping off.
    pub(super) fn string(&mut self, text: &str, style: Style, indent: Option<usize>) {
        match style {
            Style::Plain => self.folded(text, indent),
            Style::Single => self.single_quoted(text, indent),
            Style::Double => self.double_quoted(text, indent),
            Style::Literal => self.literal(text, indent.unwrap_or_default()),
        }
    }

    /// Writes `text`, wrapping it only at single spaces, since YAML reads a wrap as one space.
    fn folded(&mut self, text: &str, indent: Option<usize>) {
        let indent = indent.filter(|_| self.layout == Layout::Kubernetes);
        let Some(indent) = indent.filter(|_| self.column + text.len() > WIDTH) else {
            self.put(text);
            return;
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
        let escaped = text.replace('\'', "''");
        for (index, line) in escaped.split_inclusive(is_break).enumerate() {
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
        let indent = indent.filter(|_| self.layout == Layout::Kubernetes);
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
        let before = self.out.len();
        let code = u32::from(c);
        let written = match escape_letter(c) {
            Some(letter) => write!(self.out, "\\{letter}"),
            None if code <= 0xff => write!(self.out, "\\x{code:02X}"),
            None if code <= 0xffff => write!(self.out, "\\u{code:04X}"),
            None => write!(self.out, "\\U{code:08X}"),
        };
        written.expect("a String takes any write");
        self.column += self.out.len() - before;
    }

    fn literal(&mut self, text: &str, indent: usize) {
        let hides_indent = text.starts_with(|c| c == ' ' || is_break(c));
        self.put(if hides_indent { "|2" } else { "|" });
        self.put(chomping_indicator(text));
        self.new_line(0);

        // Most of a CRD is ASCII text, and splitting that on `\n` alone is many times faster.
        if text.is_ascii() {
            self.literal_lines(text.split_inclusive('\n'), indent);
        } else {
            self.literal_lines(text.split_inclusive(is_break), indent);
        }
    }

    fn literal_lines<'a>(&mut self, lines: impl Iterator<Item = &'a str>, indent: usize) {
        for line in lines {
            if !line.starts_with(is_break) {
                self.new_line(indent);
            }
            self.out.push_str(line);
            // The exact column is not needed here: nonzero just means that the line is unfinished.
            self.column = if line.ends_with(is_break) { 0 } else { 1 };
        }
    }
}

/// Returns the YAML chomping indicator (`-`, `+` or none) that preserves `text`'s final newlines.
fn chomping_indicator(text: &str) -> &'static str {
    match text.strip_suffix(is_break) {
        None => "-",
        Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
        Some(_) => "",
    }
}

/// Returns the letter of a character's short escape sequence, such as `n` for a newline.
fn escape_letter(c: char) -> Option<char> {
    let letter = match c {
        '\0' => '0',
        '\x07' => 'a',
        '\x08' => 'b',
        '\t' => 't',
        '\n' => 'n',
        '\x0b' => 'v',
        '\x0c' => 'f',
        '\r' => 'r',
        '\x1b' => 'e',
        '"' | '\\' => c,
        '\u{85}' => 'N',
        '\u{a0}' => '_',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        _ => return None,
    };
    Some(letter)
}
