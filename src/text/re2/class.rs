//! Parses regex character classes, such as `[a-z]`, `\d`, `[[:alpha:]]` and `\p{L}`.

use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};

use super::Error;
use super::cursor::Cursor;

/// The POSIX classes by name. Each pair of characters is an inclusive range: `09AF` is `[0-9A-F]`.
const POSIX: [(&str, &str); 14] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("ascii", "\0\x7f"),
    ("blank", "\t\t  "),
    ("cntrl", "\0\x1f\x7f\x7f"),
    ("digit", DIGIT),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "\t\r  "),
    ("upper", "AZ"),
    ("word", WORD),
    ("xdigit", "09AFaf"),
];
const DIGIT: &str = "09";
const WORD: &str = "09AZ__az";
/// The character ranges that `\s` matches. Unlike `[:space:]`, they exclude the vertical tab.
const SPACE: &str = "\t\n\x0c\r  ";

pub struct Class<'a> {
    pub is_negated: bool,
    pub members: Vec<Member<'a>>,
}

pub enum Member<'a> {
    Range(u32, u32),
    Ascii {
        ends: &'static str,
        is_negated: bool,
    },
    Unicode {
        name: &'a str,
        is_negated: bool,
    },
}

impl<'a> Class<'a> {
    pub fn of(member: Member<'a>) -> Class<'a> {
        Class {
            is_negated: false,
            members: vec![member],
        }
    }

    /// Parses a character class after its `[`. Clears `may_be_posix` once the rest of the pattern
    /// is known to have no `:]`, so that the search for `[:name:]` is not repeated.
    pub fn read(cursor: &mut Cursor<'a>, may_be_posix: &mut bool) -> Result<Class<'a>, Error> {
        let is_negated = cursor.skip("^");
        let mut members = Vec::new();
        // A `]` at the start of the class is a literal character, and does not close the class.
        while members.is_empty() || !cursor.skip("]") {
            if *may_be_posix && let Some(rest) = cursor.rest.strip_prefix("[:") {
                let mut ahead = Cursor { rest };
                if let Some(name) = ahead.take_until(":]") {
                    members.push(posix(name)?);
                    *cursor = ahead;
                    continue;
                }
                *may_be_posix = false;
            }
            match read_shorthand(cursor)? {
                Some(member) => members.push(member),
                None => members.push(read_range(cursor)?),
            }
        }
        Ok(Class {
            is_negated,
            members,
        })
    }

    pub fn characters(&self, ignores_case: bool) -> ClassUnicode {
        let mut ranges = Vec::new();
        for member in &self.members {
            ranges.extend(member.characters(ignores_case).iter());
        }
        let mut set = ClassUnicode::new(ranges);
        if self.is_negated {
            set.negate();
        }
        set
    }
}

impl Member<'_> {
    fn characters(&self, ignores_case: bool) -> ClassUnicode {
        let mut set = match *self {
            Member::Range(first, last) => ClassUnicode::new(without_surrogates(first, last)),
            Member::Ascii { ends, .. } => {
                let (pairs, _) = ends.as_bytes().as_chunks();
                let range =
                    |&[first, last]: &[u8; 2]| ClassUnicodeRange::new(first.into(), last.into());
                ClassUnicode::new(pairs.iter().map(range))
            }
            Member::Unicode { name, .. } => unicode(name).unwrap_or_else(ClassUnicode::empty),
        };
        if ignores_case {
            set.case_fold_simple();
        }
        if let Member::Ascii {
            is_negated: true, ..
        }
        | Member::Unicode {
            is_negated: true, ..
        } = self
        {
            set.negate();
        }
        set
    }
}

/// Parses a shorthand class such as `\d` or `\pL`, if the cursor is at one.
pub fn read_shorthand<'a>(cursor: &mut Cursor<'a>) -> Result<Option<Member<'a>>, Error> {
    let mut ahead = Cursor { rest: cursor.rest };
    if !ahead.skip("\\") {
        return Ok(None);
    }
    let letter = ahead.take().unwrap_or_default();
    let is_negated = letter.is_ascii_uppercase();
    let ascii = |ends| Member::Ascii { ends, is_negated };
    let member = match letter.to_ascii_lowercase() {
        'd' => ascii(DIGIT),
        's' => ascii(SPACE),
        'w' => ascii(WORD),
        'p' => read_unicode(&mut ahead, is_negated)?,
        _ => return Ok(None),
    };
    *cursor = ahead;
    Ok(Some(member))
}

fn read_unicode<'a>(cursor: &mut Cursor<'a>, is_negated: bool) -> Result<Member<'a>, Error> {
    let written = if cursor.skip("{") {
        cursor.take_until("}").ok_or(Error::Unclosed('{'))?
    } else {
        let rest = cursor.rest;
        let letter = cursor.take().ok_or(Error::Escape('p'))?;
        &rest[..letter.len_utf8()]
    };
    let name = written.strip_prefix('^').unwrap_or(written);
    if unicode(name).is_none() {
        return Err(Error::Class(written.to_owned()));
    }
    let is_negated = is_negated != (name != written);
    Ok(Member::Unicode { name, is_negated })
}

/// Looks up a Unicode general category or script by name, ignoring case as newer Go versions do.
fn unicode(name: &str) -> Option<ClassUnicode> {
    if matches!(name, "Cs" | "Surrogate") {
        return Some(ClassUnicode::empty());
    }
    let is_plain = name
        .chars()
        .all(|c| c.is_ascii_alphabetic() || " _-".contains(c));
    if !is_plain || name.to_lowercase().starts_with("is") {
        return None;
    }
    let look_up = |table| regex_syntax::parse(&format!("\\p{{{table}={name}}}")).ok();
    match look_up("gc").or_else(|| look_up("sc"))?.into_kind() {
        HirKind::Class(hir::Class::Unicode(set)) => Some(set),
        HirKind::Literal(literal) => {
            let only = str::from_utf8(&literal.0).ok()?.chars().next()?;
            Some(ClassUnicode::new([ClassUnicodeRange::new(only, only)]))
        }
        _ => None,
    }
}

fn posix(written: &str) -> Result<Member<'static>, Error> {
    let name = written.strip_prefix('^').unwrap_or(written);
    let Some((_, ends)) = POSIX.iter().find(|(known, _)| *known == name) else {
        return Err(Error::Class(written.to_owned()));
    };
    let is_negated = name != written;
    Ok(Member::Ascii { ends, is_negated })
}

fn read_range(cursor: &mut Cursor) -> Result<Member<'static>, Error> {
    let first = read_character(cursor)?;
    if cursor.rest.starts_with("-]") || !cursor.skip("-") {
        return Ok(Member::Range(first, first));
    }
    let last = read_character(cursor)?;
    if last < first {
        return Err(Error::BackwardRange);
    }
    Ok(Member::Range(first, last))
}

fn read_character(cursor: &mut Cursor) -> Result<u32, Error> {
    match cursor.take().ok_or(Error::Unclosed('['))? {
        '\\' => cursor.take_escaped(),
        plain => Ok(plain.into()),
    }
}

fn without_surrogates(first: u32, last: u32) -> Option<ClassUnicodeRange> {
    let first = char::from_u32(first).unwrap_or('\u{e000}');
    let last = char::from_u32(last).unwrap_or('\u{d7ff}');
    (first <= last).then(|| ClassUnicodeRange::new(first, last))
}
