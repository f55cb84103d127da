//! Parses a Go regex into tokens, or returns the reason why Go would reject it.

use super::Error;
use super::class::{Class, Member, read_shorthand};
use super::cursor::Cursor;

/// Go's limit on a repetition count such as `{1000}`, and on the product of nested counts.
const MOST_REPEATS: u32 = 1000;

pub enum Token<'a> {
    Class {
        class: Class<'a>,
        ignores_case: bool,
    },
    Repeat {
        count: Count,
        is_lazy: bool,
    },
    /// An anchor, a parenthesis, `|` or `.`, already written in `regex-lite` syntax.
    Syntax(&'static str),
}

#[derive(Clone, Copy)]
pub struct Count {
    pub least: u32,
    pub most: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multiline: bool,
    dot_is_any: bool,
    is_lazy: bool,
}

/// The parser's state for one open parenthesized group, or for the pattern's top level.
#[derive(Default)]
struct Group {
    flags: Flags,
    /// The product of the nested repetition counts in the group's latest item, if there is an item.
    last_repeats: Option<u32>,
    /// The largest product of nested repetition counts among the group's earlier items.
    most_repeats: u32,
}

impl Group {
    fn start_item(&mut self, repeats: Option<u32>) {
        self.most_repeats = self.repeats();
        self.last_repeats = repeats;
    }

    fn repeats(&self) -> u32 {
        self.most_repeats.max(self.last_repeats.unwrap_or(1))
    }
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    tokens: Vec<Token<'a>>,
    group: Group,
    outer_groups: Vec<Group>,
    may_be_posix: bool,
}

pub fn tokens(pattern: &str) -> Result<Vec<Token<'_>>, Error> {
    let mut reader = Reader {
        cursor: Cursor { rest: pattern },
        tokens: Vec::new(),
        group: Group::default(),
        outer_groups: Vec::new(),
        may_be_posix: true,
    };
    while !reader.cursor.rest.is_empty() {
        match read_count(&mut reader.cursor) {
            Some(count) => reader.repeat(count)?,
            None => reader.read_item()?,
        }
    }
    if !reader.outer_groups.is_empty() {
        return Err(Error::Unclosed('('));
    }
    Ok(reader.tokens)
}

impl<'a> Reader<'a> {
    fn read_item(&mut self) -> Result<(), Error> {
        if let Some(member) = read_shorthand(&mut self.cursor)? {
            self.add_class(Class::of(member));
            return Ok(());
        }
        let flags = self.group.flags;
        match self.cursor.take().unwrap_or_default() {
            '(' => self.open_group()?,
            ')' => self.close_group()?,
            '\\' => self.read_escape()?,
            '[' => {
                let class = Class::read(&mut self.cursor, &mut self.may_be_posix)?;
                self.add_class(class);
            }
            '|' => {
                self.group.start_item(None);
                self.tokens.push(Token::Syntax("|"));
            }
            '^' if flags.is_multiline => self.add(Token::Syntax("(?m:^)")),
            '$' if flags.is_multiline => self.add(Token::Syntax("(?m:$)")),
            '.' if flags.dot_is_any => self.add(Token::Syntax("(?s:.)")),
            '^' => self.add(Token::Syntax("^")),
            '$' => self.add(Token::Syntax("$")),
            '.' => self.add(Token::Syntax(".")),
            plain => self.add_character(plain.into()),
        }
        Ok(())
    }

    fn read_escape(&mut self) -> Result<(), Error> {
        for (letter, anchor) in [("A", "^"), ("z", "$"), ("b", r"(?:\b)"), ("B", r"\B")] {
            if self.cursor.skip(letter) {
                self.add(Token::Syntax(anchor));
                return Ok(());
            }
        }
        if self.cursor.skip("Q") {
            let closed = self.cursor.take_until(r"\E");
            let quoted = closed.unwrap_or_else(|| std::mem::take(&mut self.cursor.rest));
            for plain in quoted.chars() {
                self.add_character(plain.into());
            }
        } else {
            let code = self.cursor.take_escaped()?;
            self.add_character(code);
        }
        Ok(())
    }

    fn open_group(&mut self) -> Result<(), Error> {
        let mut flags = self.group.flags;
        let cursor = &mut self.cursor;
        if ["?=", "?!", "?<=", "?<!"].iter().any(|it| cursor.skip(it)) {
            return Err(Error::Lookaround);
        }
        if cursor.skip("?P<") || cursor.skip("?<") {
            let name = cursor.take_until(">").unwrap_or_default();
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                return Err(Error::GroupName);
            }
        } else if cursor.skip("?") {
            read_flags(cursor, &mut flags)?;
            if cursor.skip(")") {
                self.group.flags = flags;
                return Ok(());
            }
            if !cursor.skip(":") {
                return Err(Error::GroupKind);
            }
        }
        self.outer_groups.push(std::mem::take(&mut self.group));
        self.group.flags = flags;
        self.tokens.push(Token::Syntax("(?:"));
        Ok(())
    }

    fn close_group(&mut self) -> Result<(), Error> {
        let repeats = self.group.repeats();
        self.group = self.outer_groups.pop().ok_or(Error::Unopened)?;
        self.group.start_item(Some(repeats));
        self.tokens.push(Token::Syntax(")"));
        Ok(())
    }

    fn repeat(&mut self, count: Count) -> Result<(), Error> {
        let inner = self.group.last_repeats.ok_or(Error::NothingRepeated)?;
        let times = count.most.unwrap_or(count.least.max(1));
        if times < count.least {
            return Err(Error::BackwardRange);
        }
        let repeats = inner.saturating_mul(times).max(1);
        if repeats > MOST_REPEATS {
            return Err(Error::TooManyRepeats);
        }
        self.group.last_repeats = Some(repeats);

        let is_lazy = self.cursor.skip("?") != self.group.flags.is_lazy;
        self.tokens.push(Token::Repeat { count, is_lazy });
        match read_count(&mut self.cursor) {
            Some(_) => Err(Error::RepeatedTwice),
            None => Ok(()),
        }
    }

    fn add_character(&mut self, code: u32) {
        self.add_class(Class::of(Member::Range(code, code)));
    }

    fn add_class(&mut self, class: Class<'a>) {
        let ignores_case = self.group.flags.ignores_case;
        self.add(Token::Class {
            class,
            ignores_case,
        });
    }

    fn add(&mut self, item: Token<'a>) {
        self.group.start_item(Some(1));
        self.tokens.push(item);
    }
}

/// Parses inline regex flags, such as the `i-s` in `(?i-s)`, into `flags`.
fn read_flags(cursor: &mut Cursor, flags: &mut Flags) -> Result<(), Error> {
    set_flags(cursor, flags, true);
    if cursor.skip("-") && set_flags(cursor, flags, false) == 0 {
        return Err(Error::GroupKind);
    }
    Ok(())
}

/// Consumes flag letters, sets each of those flags to `value`, and returns the number of letters.
fn set_flags(cursor: &mut Cursor, flags: &mut Flags, value: bool) -> usize {
    let mut count = 0;
    loop {
        match cursor.rest.chars().next() {
            Some('i') => flags.ignores_case = value,
            Some('m') => flags.is_multiline = value,
            Some('s') => flags.dot_is_any = value,
            Some('U') => flags.is_lazy = value,
            _ => return count,
        }
        cursor.take();
        count += 1;
    }
}

/// Parses a repetition operator (`*`, `+`, `?` or `{n,m}`), if the cursor is at a valid one.
fn read_count(cursor: &mut Cursor) -> Option<Count> {
    let mut ahead = Cursor { rest: cursor.rest };
    let count = match ahead.take()? {
        '*' => Count {
            least: 0,
            most: None,
        },
        '+' => Count {
            least: 1,
            most: None,
        },
        '?' => Count {
            least: 0,
            most: Some(1),
        },
        '{' => read_bounds(&mut ahead)?,
        _ => return None,
    };
    *cursor = ahead;
    Some(count)
}

fn read_bounds(cursor: &mut Cursor) -> Option<Count> {
    let least = read_number(cursor)?;
    if cursor.skip(",}") {
        return Some(Count { least, most: None });
    }
    let most = if cursor.skip(",") {
        read_number(cursor)?
    } else {
        least
    };
    cursor.skip("}").then_some(Count {
        least,
        most: Some(most),
    })
}

fn read_number(cursor: &mut Cursor) -> Option<u32> {
    let digits = cursor.take_digits(10, usize::MAX);
    let is_padded = digits.len() > 1 && digits.starts_with('0');
    if digits.is_empty() || is_padded {
        return None;
    }
    Some(digits.parse().unwrap_or(u32::MAX))
}
