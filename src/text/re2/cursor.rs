//! A cursor for parsing a regex pattern, which also decodes single-character escapes such as `\n`.

use super::Error;

pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn take(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let first = chars.next()?;
        self.rest = chars.as_str();
        Some(first)
    }

    /// Consumes `text` if the pattern continues with it, and returns whether it did.
    pub fn skip(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// Consumes the pattern up to and including `end`, and returns the text before `end`.
    pub fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    pub fn take_digits(&mut self, radix: u32, most: usize) -> &'a str {
        let chars = self.rest.chars().take(most);
        let count = chars.take_while(|c| c.is_digit(radix)).count();
        let (digits, rest) = self.rest.split_at(count);
        self.rest = rest;
        digits
    }

    /// Parses the escape after a backslash, and returns its code point, which may be a surrogate.
    pub fn take_escaped(&mut self) -> Result<u32, Error> {
        let octal = self.take_digits(8, 3);
        if !octal.is_empty() {
            let is_reference = octal.len() == 1 && octal != "0";
            let code = u32::from_str_radix(octal, 8).ok();
            return code.filter(|_| !is_reference).ok_or(Error::Backreference);
        }
        let meant = match self.take().ok_or(Error::TrailingBackslash)? {
            'x' => return self.take_hexadecimal().ok_or(Error::Escape('x')),
            'a' => '\x07',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            mark if mark.is_ascii() && !mark.is_ascii_alphanumeric() => mark,
            other => return Err(Error::Escape(other)),
        };
        Ok(meant.into())
    }

    fn take_hexadecimal(&mut self) -> Option<u32> {
        let is_braced = self.skip("{");
        let digits = self.take_digits(16, if is_braced { usize::MAX } else { 2 });
        let is_whole = if is_braced {
            self.skip("}")
        } else {
            digits.len() == 2
        };
        let code = u32::from_str_radix(digits, 16).ok()?;
        (is_whole && code <= char::MAX.into()).then_some(code)
    }
}
