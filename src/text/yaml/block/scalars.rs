//! Scalar parsing for the fast YAML reader. `parent` is the column of the scalar's key or dash.

use memchr::{memchr2, memchr3_iter};

use super::Reader;
use crate::text::source::Pos;
use crate::text::yaml::read::parse_any;
use crate::text::yaml::{Map, Value, resolve};

/// YAML's special characters. The fast reader gives up on an unquoted scalar that starts with one.
const INDICATORS: &[u8] = b"\n?:,[]{}#&*!|>%@`";

struct PlainLine<'a> {
    text: &'a str,
    /// The offset of the newline that ends this line.
    end: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn scalar(&mut self, parent: usize) -> Option<Value> {
        match self.rest() {
            [b'[', b']', ..] => {
                self.end_line(self.at + 2)?;
                Some(Value::Seq(Vec::new()))
            }
            [b'{', b'}', ..] => {
                self.end_line(self.at + 2)?;
                Some(Value::Map(Map::default()))
            }
            [quote @ (b'"' | b'\''), ..] => self.quoted(*quote, parent),
            rest if self.is_item() || INDICATORS.contains(&rest[0]) => None,
            _ => self.plain(parent),
        }
    }

    fn plain(&mut self, parent: usize) -> Option<Value> {
        let mut line = self.plain_line()?;
        self.next_content(line.end + 1);
        if self.column <= Some(parent) {
            return match resolve(line.text) {
                Some(Value::Float(number)) if !number.is_finite() => None,
                Some(value) => Some(value),
                None => Some(Value::Str(line.text.into())),
            };
        }

        let mut text = line.text.to_owned();
        while self.column > Some(parent) {
            // Fall back to the full reader if a blank line or a comment interrupts the scalar.
            let follows_directly = self.column == Some(self.at - line.end - 1);
            if !follows_directly {
                return None;
            }
            line = self.plain_line()?;
            text.push(' ');
            text.push_str(line.text);
            self.next_content(line.end + 1);
        }
        Some(Value::Str(text.into()))
    }

    /// Returns the rest of the current line, or `None` if it contains a map key or a comment.
    fn plain_line(&self) -> Option<PlainLine<'a>> {
        let rest = self.rest();
        for at in memchr3_iter(b'\n', b':', b'#', rest) {
            match rest[at] {
                b':' if matches!(rest[at + 1], b' ' | b'\n') => return None,
                b'#' if at == 0 || rest[at - 1] == b' ' => return None,
                b'\n' => {
                    let end = self.at + at;
                    let text = self.text[self.at..end].trim_end_matches(' ');
                    return Some(PlainLine { text, end });
                }
                _ => {}
            }
        }
        None
    }

    fn quoted(&mut self, quote: u8, parent: usize) -> Option<Value> {
        let rest = self.rest();
        let escape = if quote == b'"' { b'\\' } else { quote };
        let mut close = 1;
        let mut has_escapes = false;
        loop {
            close += memchr2(quote, escape, rest.get(close..)?)?;
            let is_escape = rest[close] == b'\\' || rest[close..].starts_with(b"''");
            if !is_escape {
                break;
            }
            close += 2;
            has_escapes = true;
        }

        let whole = &self.text[self.at..=self.at + close];
        let value = if has_escapes || whole.contains('\n') {
            parse_with_full_reader(whole, parent)?
        } else {
            Value::Str(whole[1..close].into())
        };
        self.end_line(self.at + close + 1)?;
        Some(value)
    }

    pub(super) fn literal(&mut self, parent: usize) -> Option<Value> {
        let (ending, mut line) = match self.rest() {
            [b'|', b'\n', ..] => ("\n", self.at + 2),
            [b'|', b'-', b'\n', ..] => ("", self.at + 3),
            _ => return None,
        };
        let indent = self.spaces(line);
        if indent <= parent || self.text.as_bytes()[line + indent] == b'\n' {
            return None;
        }

        let mut text = String::new();
        // Count newlines and add them only when more text follows, so trailing ones are dropped.
        let mut breaks = 0;
        while line < self.text.len() {
            let spaces = self.spaces(line);
            let end = self.line_end(line + spaces);
            let is_blank = end == line + spaces;
            if spaces < indent && !is_blank {
                break;
            }
            if end > line + indent {
                text.extend(std::iter::repeat_n('\n', breaks));
                text.push_str(&self.text[line + indent..end]);
                breaks = 0;
            }
            line = end + 1;
            breaks += 1;
        }

        self.next_content(line);
        text.push_str(ending);
        text.shrink_to_fit();
        Some(Value::Str(text.into()))
    }
}

/// Parses one quoted scalar with the full reader, which handles escapes and line folding.
fn parse_with_full_reader(quoted: &str, parent: usize) -> Option<Value> {
    for line in quoted.lines().skip(1) {
        let indent = line.bytes().take_while(|byte| *byte == b' ').count();
        if !line.is_empty() && indent <= parent {
            return None;
        }
    }

    let mut parsed = parse_any(quoted, Pos::NONE).ok()?;
    Some(parsed.documents.pop()?.value)
}
