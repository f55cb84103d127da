//! Chooses how a string is quoted.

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

/// Go's writer escapes tabs and everything beyond the basic plane, emoji included.
pub fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{d7ff}' | '\u{e000}'..='\u{fffd}') && c != '\u{feff}'
}

/// What a string contains that limits its styles.
#[derive(Default)]
struct Traits {
    unprintable: bool,
    newline: bool,
    any_break: bool,
    space_before_break: bool,
    space_after_break: bool,
    /// `: ` or ` #`, which would end a plain scalar.
    separator: bool,
}

impl Traits {
    fn of(text: &str) -> Traits {
        let mut traits = Traits::default();
        let mut previous = '\0';
        for c in text.chars() {
            if c == ' ' {
                traits.separator |= previous == ':';
                traits.space_after_break |= is_break(previous);
            } else if is_break(c) {
                traits.any_break = true;
                traits.newline |= c == '\n';
                traits.space_before_break |= previous == ' ';
            }
            traits.separator |= c == '#' && previous == ' ';
            traits.unprintable |= !is_printable(c);
            previous = c;
        }
        traits
    }
}

pub fn choose(text: &str) -> Style {
    let traits = Traits::of(text);
    if traits.unprintable || traits.space_before_break {
        Style::Double
    } else if traits.newline {
        if text.ends_with(' ') { Style::Double } else { Style::Literal }
    } else if traits.space_after_break || is_ambiguous(text) {
        Style::Double
    } else if traits.any_break || traits.separator || text.ends_with([' ', ':']) || starts_like_syntax(text) {
        Style::Single
    } else {
        Style::Plain
    }
}

fn starts_like_syntax(text: &str) -> bool {
    match text.as_bytes() {
        [b'-' | b'?'] | [b'-' | b'?', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => true,
        [first, ..] => b" #,[]{}&*!|>'\"%@`".contains(first),
        [] => false,
    }
}
