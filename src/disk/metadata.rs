//! Asks how something is stored.

use std::path::Path;

/// Also a link that leads nowhere.
pub fn is_link(path: &Path) -> bool {
    path.is_symlink()
}

pub fn is_empty_file(path: &Path) -> bool {
    let metadata = path.metadata();
    metadata.is_ok_and(|it| it.is_file() && it.len() == 0)
}
