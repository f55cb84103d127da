//! Splits an identifier, such as a flag or an env var's name, into words.

use std::ops::Range;

/// Splits a name into lowercase words: `--cert-dir`, `CERT_DIR` and `certDir` give `cert`, `dir`.
pub fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower = false;
    for c in name.chars() {
        if c.is_uppercase() && follows_lower {
            spaced.push(' ');
        }
        follows_lower = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() {
            c.to_ascii_lowercase()
        } else {
            ' '
        });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether one of a name's words is in `known`.
pub fn has_word(name: &str, known: &[&str]) -> bool {
    let words = words_of(name);
    words.iter().any(|word| known.contains(&word.as_str()))
}

/// Finds each occurrence of `word` in `text` that is not part of a longer name or number.
pub fn whole_word_matches(text: &str, word: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    text.match_indices(word).filter_map(move |(start, _)| {
        let end = start + word.len();
        let continues_before = word.starts_with(is_in_name) && text[..start].ends_with(is_in_name);
        let continues_after = word.ends_with(is_in_name) && text[end..].starts_with(is_in_name);
        (!continues_before && !continues_after).then_some(start..end)
    })
}

/// Returns where `part` lies in `whole`, or `None` unless it is a slice of that very string.
pub fn range_in(whole: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(whole.as_ptr().addr())?;
    let end = start + part.len();
    (end <= whole.len()).then_some(start..end)
}
