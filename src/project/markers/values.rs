//! Parses the arguments of a Go marker, such as `type=spec,xDescriptors={"a","b"}`.

use super::scan::skip;

/// The nesting limit for lists. No supported marker argument is deeper than a list of lists.
const DEPTH: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    List(Vec<Value>),
    /// A list in the older marker syntax with semicolons, `a;b`.
    Joined(Vec<Value>),
}

impl Value {
    /// Returns the value as a string, or an error that names the argument `key` if it is a list.
    pub fn into_text(self, key: &str) -> Result<String, String> {
        match self {
            Value::Text(text) => Ok(text),
            _ => Err(format!("`{key}` has a list where a string belongs")),
        }
    }

    /// Returns the value as a list. A string gives one item, and an empty string gives none.
    pub fn into_items(self) -> Vec<Value> {
        match self {
            Value::List(items) | Value::Joined(items) => items,
            Value::Text(text) if text.is_empty() => Vec::new(),
            text => vec![text],
        }
    }

    pub fn into_texts(self, key: &str) -> Result<Vec<String>, String> {
        let items = self.into_items().into_iter();
        items.map(|item| item.into_text(key)).collect()
    }
}

pub fn parse_pairs(mut rest: &str) -> Result<Vec<(&str, Value)>, String> {
    let mut pairs = Vec::new();
    while !rest.trim().is_empty() {
        let Some((key, after)) = rest.split_once('=') else {
            return Err(format!("`{}` has no `=`", rest.trim()));
        };
        rest = after;
        let value = parse_joined(&mut rest, 0)?;
        pairs.push((key.trim(), value));

        if !skip(&mut rest, ",") && !rest.is_empty() {
            return Err(format!("a comma is missing before `{rest}`"));
        }
    }
    Ok(pairs)
}

/// Parses one value, or a list of values separated by `;`.
fn parse_joined(rest: &mut &str, depth: usize) -> Result<Value, String> {
    let first = parse_value(rest, depth)?;
    if !rest.trim_start().starts_with(';') {
        return Ok(first);
    }

    let mut values = vec![first];
    while skip(rest, ";") && !rest.is_empty() && !rest.starts_with([',', '}']) {
        values.push(parse_value(rest, depth)?);
    }
    Ok(Value::Joined(values))
}

fn parse_value(rest: &mut &str, depth: usize) -> Result<Value, String> {
    if skip(rest, "{") {
        return parse_list(rest, depth);
    }

    let text = if skip(rest, "`") {
        parse_raw_string(rest).ok_or("a string is not closed")?
    } else if skip(rest, "\"") {
        parse_quoted_string(rest).ok_or("a string is not closed, or has an unknown escape")?
    } else {
        parse_bare_string(rest)
    };
    Ok(Value::Text(text))
}

/// Parses the items of a list, starting after its opening `{`.
fn parse_list(rest: &mut &str, depth: usize) -> Result<Value, String> {
    let mut items = Vec::new();
    while !skip(rest, "}") {
        if depth == DEPTH {
            return Err("its lists nest too deeply".to_owned());
        }
        items.push(parse_joined(rest, depth + 1)?);

        if !skip(rest, ",") && !rest.starts_with('}') {
            return Err("a list lacks a comma or its closing `}`".to_owned());
        }
    }
    Ok(Value::List(items))
}

fn parse_bare_string(rest: &mut &str) -> String {
    let end = rest.find([',', ';', '}']).unwrap_or(rest.len());
    let (text, after) = rest.split_at(end);
    *rest = after;
    text.trim().to_owned()
}

/// Parses a Go raw string, starting after its opening backtick.
fn parse_raw_string(rest: &mut &str) -> Option<String> {
    let (text, after) = rest.split_once('`')?;
    *rest = after;
    Some(text.to_owned())
}

/// Parses a double-quoted Go string, starting after its opening quote.
fn parse_quoted_string(rest: &mut &str) -> Option<String> {
    let mut bytes = Vec::new();
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        bytes.extend(plain.bytes());
        *rest = &special[1..];

        if special.starts_with('"') {
            return Some(String::from_utf8_lossy(&bytes).into_owned());
        }
        parse_escape(rest, &mut bytes)?;
    }
}

/// Decodes a Go escape sequence, starting after its backslash, and appends the result to `bytes`.
fn parse_escape(rest: &mut &str, bytes: &mut Vec<u8>) -> Option<()> {
    let letter = *rest.as_bytes().first()?;
    if let Some(byte) = simple_escape(letter) {
        bytes.push(byte);
        *rest = &rest[1..];
        return Some(());
    }

    let (digits, radix) = match letter {
        b'x' => (1..3, 16),
        b'u' => (1..5, 16),
        b'U' => (1..9, 16),
        b'0'..=b'7' => (0..3, 8),
        _ => return None,
    };
    let code = u32::from_str_radix(rest.get(digits.clone())?, radix).ok()?;
    if matches!(letter, b'u' | b'U') {
        bytes.extend(char::from_u32(code)?.to_string().bytes());
    } else {
        bytes.push(code.try_into().ok()?);
    }
    *rest = &rest[digits.end..];
    Some(())
}

fn simple_escape(letter: u8) -> Option<u8> {
    match letter {
        b'a' => Some(0x07),
        b'b' => Some(0x08),
        b'f' => Some(0x0c),
        b'n' => Some(b'\n'),
        b'r' => Some(b'\r'),
        b't' => Some(b'\t'),
        b'v' => Some(0x0b),
        b'\\' | b'"' => Some(letter),
        _ => None,
    }
}
