//! Parts of sentences that many findings need.

use std::fmt::Display;

/// A longer list would fill a screen.
const LONGEST_LIST: usize = 20;
/// A longer word is no slip, and is slow to compare.
const LONGEST_WORD: usize = 100;

/// "`a`, `b` and `c`", cut short where it is long.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    joined(items, "and")
}

/// "`a`, `b` or `c`".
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
    if more > 0 {
        names.push(format!("{more} more"));
    }

    match names.as_slice() {
        [] => "none".to_owned(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// The known word that an unknown one is most likely a slip for.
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
