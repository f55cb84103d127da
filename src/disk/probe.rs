//! Asks what is at a path. Links are followed.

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

/// The absolute path without links, if something is there.
pub fn resolved(path: impl AsRef<Path>) -> Option<PathBuf> {
    path.as_ref().canonicalize().ok()
}

/// The executables that a shell would try for `name`, in the order of the `PATH`.
pub fn programs_named(name: &OsStr) -> Vec<PathBuf> {
    which::which_all(name).into_iter().flatten().collect()
}

/// Whether a file holds exactly these bytes.
pub fn holds(path: &Path, content: &[u8]) -> bool {
    std::fs::read(path).is_ok_and(|old| old == content)
}

/// What lies directly in a folder, in no order. A folder that cannot be read has nothing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir(folder) else {
        return Vec::new();
    };
    entries.flatten().map(|entry| entry.path()).collect()
}

/// Also a link that leads nowhere.
pub fn is_link(path: &Path) -> bool {
    path.is_symlink()
}

pub fn is_empty_file(path: &Path) -> bool {
    let metadata = path.metadata();
    metadata.is_ok_and(|it| it.is_file() && it.len() == 0)
}
