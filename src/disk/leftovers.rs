//! Files that lie beside a user's own and are no part of their work.

use std::path::Path;

/// What editors, `patch` and merge tools append to the name of a copy.
const ENDINGS: [&str; 7] = ["~", ".bak", ".orig", ".rej", ".swo", ".swp", ".tmp"];

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// The name of the file that this one is a backup, a lock or a swap file of.
pub fn original_of(name: &str) -> Option<&str> {
    let autosaved = name
        .strip_prefix('#')
        .and_then(|rest| rest.strip_suffix('#'));
    let locked = name.strip_prefix(".#");
    let copied = ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
    let swapped = copied.filter(|_| name.ends_with(".swp") || name.ends_with(".swo"));
    let swapped = swapped.and_then(|rest| rest.strip_prefix('.'));
    autosaved.or(locked).or(swapped).or(copied)
}

/// Whether an editor, or a killed run of ours, left it.
pub fn is_leftover(name: &str) -> bool {
    original_of(name).is_some()
}

pub fn name_of(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
