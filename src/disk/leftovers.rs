//! Recognises backup, swap and temporary files by name, so that they are not treated as input.

/// The suffixes that editors, `patch` and merge tools add to the names of backup and swap files.
const ENDINGS: [&str; 7] = ["~", ".bak", ".orig", ".rej", ".swo", ".swp", ".tmp"];

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// If `name` is a backup, lock or swap file, returns the name of the original file.
pub fn original_of(name: &str) -> Option<&str> {
    // Emacs names its autosave files `#name#` and its lock files `.#name`.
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
    // Vim names its swap files `.name.swp`, so remove the leading dot too.
    if name.ends_with(".swp") || name.ends_with(".swo") {
        return Some(original.strip_prefix('.').unwrap_or(original));
    }
    Some(original)
}

/// Whether `name` is an editor's backup or swap file, or a temporary file from a killed run.
pub fn is_leftover(name: &str) -> bool {
    original_of(name).is_some()
}
