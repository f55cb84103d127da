//! Lists the files under a folder, recursively.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::cannot_read;
use crate::finding::Finding;

/// Lists the files under `folder` in name order, following symlinks. `is_wanted` filters entries.
pub fn files_under(
    folder: &Path,
    mut is_wanted: impl FnMut(&Path) -> bool,
) -> Result<Vec<PathBuf>, Finding> {
    let mut files = Vec::new();
    let mut walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                // Ignore an error, such as a broken symlink, on an entry that the caller excludes.
                if error.depth() > 0 && error.path().is_some_and(|path| !is_wanted(path)) {
                    continue;
                }
                return Err(cannot_walk(folder, &error));
            }
        };

        if entry.depth() > 0 && !is_wanted(entry.path()) {
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
        } else if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn cannot_walk(folder: &Path, error: &walkdir::Error) -> Finding {
    let path = error.path().unwrap_or(folder);
    match error.io_error() {
        Some(cause) => cannot_read(path, cause),
        None => cannot_read(path, "it is a symbolic link that makes a loop"),
    }
}
