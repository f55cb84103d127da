//! Files that lie beside a user's own and are no part of their work.

/// What editors, `patch` and merge tools append to the name of a copy.
const ENDINGS: [&str; 7] = ["~", ".bak", ".orig", ".rej", ".swo", ".swp", ".tmp"];

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// The name of the file that this one is a backup, a lock or a swap file of.
pub fn original_of(name: &str) -> Option<&str> {
    // Emacs writes `#name#` and `.#name`.
    if let Some(rest) = name.strip_prefix('#')
        && let Some(original) = rest.strip_suffix('#')
    {
        return Some(original);
    }
    if let Some(original) = name.strip_prefix(".#") {
        return Some(original);
    }

    let original = ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(ending))?;
    // Vim hides its swap files.
    if name.ends_with(".swp") || name.ends_with(".swo") {
        return Some(original.strip_prefix('.').unwrap_or(original));
    }
    Some(original)
}

/// Whether an editor, or a killed run of ours, left it.
pub fn is_leftover(name: &str) -> bool {
    original_of(name).is_some()
}
