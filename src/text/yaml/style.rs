//! Chooses the YAML style in which to write a string: plain, quoted, or a literal `|` block.

use super::scalar::is_ambiguous;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

pub fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub fn is_separator(c: char) -> bool {
    matches!(c, '\u{2028}' | '\u{2029}')
}

/// Whether a Unicode line separator (U+2028 or U+2029) is anywhere but between two words. In a `|`
/// block, our reader could not tell the whitespace next to it from indentation.
fn has_loose_separator(text: &str) -> bool {
    let is_word = |c: char| c != ' ' && !is_break(c);
    text.match_indices(is_separator).any(|(at, separator)| {
        let before = &text[..at];
        let after = &text[at + separator.len()..];
        !before.ends_with(is_word) || !after.starts_with(is_word)
    })
}

/// Whether Go's YAML writer leaves `c` unescaped. It escapes tabs and all above U+FFFF, like emoji.
pub fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{d7ff}' | '\u{e000}'..='\u{fffd}')
        && c != '\u{feff}'
}

/// The features of a string that restrict which YAML quoting styles can represent it.
#[derive(Default)]
struct StringFeatures {
    unprintable: bool,
    newline: bool,
    any_break: bool,
    space_before_break: bool,
    space_after_break: bool,
    /// Whether the string contains `: ` or ` #`, either of which would end an unquoted scalar.
    separator: bool,
}

impl StringFeatures {
    /// Finds the features of ASCII text. It is branchless, so that the compiler vectorizes it.
    fn of_ascii(bytes: &[u8]) -> StringFeatures {
        const UNPRINTABLE: u8 = 1;
        const NEWLINE: u8 = 2;
        const SPACE_BEFORE_BREAK: u8 = 4;
        const SPACE_AFTER_BREAK: u8 = 8;
        const SEPARATOR: u8 = 16;

        let flag_if = |condition: bool, flag: u8| u8::from(condition) * flag;
        let flags_of_pair = |previous: u8, byte: u8| {
            let is_unprintable = ((byte < b' ') & (byte != b'\n')) | (byte == 0x7f);
            flag_if(is_unprintable, UNPRINTABLE)
                | flag_if(byte == b'\n', NEWLINE)
                | flag_if((previous == b' ') & (byte == b'\n'), SPACE_BEFORE_BREAK)
                | flag_if((previous == b'\n') & (byte == b' '), SPACE_AFTER_BREAK)
                | flag_if((previous == b':') & (byte == b' '), SEPARATOR)
                | flag_if((previous == b' ') & (byte == b'#'), SEPARATOR)
        };

        let Some((&first, rest)) = bytes.split_first() else {
            return StringFeatures::default();
        };
        let mut found = flags_of_pair(0, first);
        for (&previous, &byte) in bytes.iter().zip(rest) {
            found |= flags_of_pair(previous, byte);
        }

        StringFeatures {
            unprintable: found & UNPRINTABLE != 0,
            newline: found & NEWLINE != 0,
            any_break: found & NEWLINE != 0,
            space_before_break: found & SPACE_BEFORE_BREAK != 0,
            space_after_break: found & SPACE_AFTER_BREAK != 0,
            separator: found & SEPARATOR != 0,
        }
    }

    fn of(text: &str) -> StringFeatures {
        let mut features = StringFeatures::default();
        let mut previous = '\0';
        for c in text.chars() {
            if c == ' ' {
                features.separator |= previous == ':';
                features.space_after_break |= is_break(previous);
            } else if is_break(c) {
                features.any_break = true;
                features.newline |= c == '\n';
                features.space_before_break |= previous == ' ';
            }
            features.separator |= c == '#' && previous == ' ';
            features.unprintable |= !is_printable(c);
            previous = c;
        }
        features
    }
}

pub fn choose(text: &str) -> Style {
    let features = if text.is_ascii() {
        StringFeatures::of_ascii(text.as_bytes())
    } else {
        StringFeatures::of(text)
    };
    if features.unprintable || features.space_before_break {
        Style::Double
    } else if features.newline {
        if text.ends_with(' ') || (!text.is_ascii() && has_loose_separator(text)) {
            Style::Double
        } else {
            Style::Literal
        }
    } else if features.space_after_break || is_ambiguous(text) {
        Style::Double
    } else if features.any_break
        || features.separator
        || text.ends_with([' ', ':'])
        || starts_like_syntax(text)
    {
        Style::Single
    } else {
        Style::Plain
    }
}

fn starts_like_syntax(text: &str) -> bool {
    match text.as_bytes() {
        [b'-' | b'?']
        | [b'-' | b'?', b' ', ..]
        | [b'-', b'-', b'-', ..]
        | [b'.', b'.', b'.', ..] => true,
        [first, ..] => b" #,[]{}&*!|>'\"%@`".contains(first),
        [] => false,
    }
}
