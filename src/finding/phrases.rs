//! Parts of sentences that many findings need.

use std::fmt::Display;

use super::printable;

/// The most items that `list` and `choices` name. The rest are only counted.
const LONGEST_LIST: usize = 20;
/// `nearest` ignores a word longer than this, which is slow to compare and is not a typo.
const LONGEST_WORD: usize = 100;

/// Formats items as "`a`, `b` and `c`". A long list ends in "and 5 more".
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "and")
}

/// Formats items as "`a`, `b` or `c`".
pub fn choices<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "or")
}

fn joined<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items = items.into_iter();
    let mut names = Vec::new();
    for item in items.by_ref().take(LONGEST_LIST) {
        names.push(format!("`{item}`"));
    }

    let more = match items.size_hint() {
        (least, Some(most)) if least == most => least,
        _ => items.count(),
    };
    sentence(names, more, conjunction)
}

/// The part of `joined` that is not generic, and so is compiled once and not for each caller.
#[inline(never)]
fn sentence(mut names: Vec<String>, more: usize, conjunction: &str) -> String {
    if more > 0 {
        names.push(format!("{more} more"));
    }

    match names.as_slice() {
        [] => "none".to_owned(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// Formats a number with its noun, as in "1 error" or "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// Quotes `text`, where necessary, so that a POSIX shell reads it as one argument.
pub fn shell_quoted(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./+".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", printable(text).replace('\'', r"'\''"))
}

/// Returns the known word that `word` is most likely a typo of, if any is close enough.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }

    let word = word.to_lowercase();
    let mut close = Vec::new();
    for name in known {
        let distance = strsim::damerau_levenshtein(&word, &name.to_lowercase());
        if distance * 3 <= name.len().max(word.len()) {
            close.push((distance, name));
        }
    }

    let (_, closest) = close.into_iter().min()?;
    Some(closest)
}
