//! Translates a parsed Go regex into a pattern for `regex-lite`. That crate compiles quickly but
//! has no Unicode classes or case folding, so both are expanded into explicit character ranges.

use regex_syntax::hir::ClassUnicode;

use super::read::Token;

/// The most bytes in a translated pattern. Expanding a Unicode class can make it 1000 times longer.
const LONGEST: usize = 1 << 20;

pub fn translate(tokens: &[Token]) -> Option<String> {
    let mut pattern = String::new();
    for token in tokens {
        match token {
            Token::Syntax(text) => pattern.push_str(text),
            Token::Class {
                class,
                ignores_case,
            } => {
                push_class(&mut pattern, &class.characters(*ignores_case));
            }
            Token::Repeat { count, is_lazy } => {
                let most = count.most.map(|most| most.to_string()).unwrap_or_default();
                pattern.push_str(&format!("{{{},{most}}}", count.least));
                if *is_lazy {
                    pattern.push('?');
                }
            }
        }
        if pattern.len() > LONGEST {
            return None;
        }
    }
    Some(pattern)
}

fn push_class(pattern: &mut String, set: &ClassUnicode) {
    pattern.push('[');
    if set.ranges().is_empty() {
        pattern.push_str(r"^\s\S");
    }
    for range in set.iter() {
        push_character(pattern, range.start());
        pattern.push('-');
        push_character(pattern, range.end());
    }
    pattern.push(']');
}

fn push_character(pattern: &mut String, character: char) {
    if regex_syntax::is_meta_character(character) {
        pattern.push('\\');
    }
    pattern.push(character);
}
