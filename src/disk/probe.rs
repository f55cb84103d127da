//! Read-only queries about paths, such as whether a file exists. Symlinks are followed.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub fn exists(path: impl AsRef<Path>) -> bool {
    path.as_ref().exists()
}

pub fn is_file(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_file()
}

pub fn is_folder(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_dir()
}

/// Returns the absolute path with symlinks resolved, or `None` if the path does not exist.
pub fn resolved(path: impl AsRef<Path>) -> Option<PathBuf> {
    path.as_ref().canonicalize().ok()
}

/// Returns every executable called `name` on the `PATH`, in search order.
pub fn programs_named(name: &OsStr) -> Vec<PathBuf> {
    which::which_all(name).into_iter().flatten().collect()
}

/// Whether the file at `path` can be read and its bytes equal `content`.
pub fn holds(path: &Path, content: &[u8]) -> bool {
    std::fs::read(path).is_ok_and(|old| old == content)
}

/// Lists a folder's direct children, unsorted. An unreadable folder gives an empty list.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir(folder) else {
        return Vec::new();
    };
    entries.flatten().map(|entry| entry.path()).collect()
}

/// Whether the path is a symlink, even a dangling one.
pub fn is_link(path: &Path) -> bool {
    path.is_symlink()
}

pub fn is_empty_file(path: &Path) -> bool {
    let metadata = path.metadata();
    metadata.is_ok_and(|it| it.is_file() && it.len() == 0)
}
