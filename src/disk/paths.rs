//! Resolves symlinks in paths, compares paths, and formats them for messages.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

/// Makes `path` absolute and resolves its symlinks. Unlike `canonicalize`, this also works when the
/// file, or a symlink's target, does not exist.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    // Recurse only on `NotFound`. A symlink loop gives a different error, so the recursion ends.
    let missing = match path.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => error,
        found => return found,
    };
    let Some(parent) = path.parent() else {
        return Err(missing);
    };

    let mut folder = real_path(parent)?;
    if let Ok(target) = fs::read_link(&path) {
        return real_path(&folder.join(target));
    }
    match path.components().next_back() {
        Some(Component::ParentDir) => {
            folder.pop();
        }
        Some(last) => folder.push(last),
        None => {}
    }
    Ok(folder)
}

/// Whether `path` is `folder` or is inside it, after resolving symlinks. Neither has to exist.
pub fn lies_within(path: &Path, folder: &Path) -> bool {
    match (real_path(path), real_path(folder)) {
        (Ok(path), Ok(folder)) => path.starts_with(folder),
        _ => false,
    }
}

/// Whether two paths are equal after resolving symlinks. Neither has to exist.
pub fn is_same_path(one: &Path, other: &Path) -> bool {
    match (real_path(one), real_path(other)) {
        (Ok(one), Ok(other)) => one == other,
        _ => false,
    }
}

/// Returns `path` relative to `folder`, after resolving symlinks, or `None` if it is outside.
pub fn path_from(folder: &Path, path: &Path) -> Option<PathBuf> {
    let path = real_path(path).ok()?;
    let way = path.strip_prefix(real_path(folder).ok()?).ok()?;
    let is_folder_itself = way.as_os_str().is_empty();
    Some(if is_folder_itself {
        ".".into()
    } else {
        way.to_owned()
    })
}

/// Whether `path` still refers to the open `file`, which may have been deleted or replaced since.
#[cfg(unix)]
pub fn still_refers_to(path: &Path, file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;

    let Ok(named) = path.metadata() else {
        return false;
    };
    let Ok(opened) = file.metadata() else {
        return false;
    };
    named.dev() == opened.dev() && named.ino() == opened.ino()
}

#[cfg(not(unix))]
pub fn still_refers_to(path: &Path, _: &File) -> bool {
    path.exists()
}

/// Returns the path to show in a message: relative to the working directory, if it is inside it.
pub fn shown(path: &Path) -> PathBuf {
    let current = Path::new(".").canonicalize().unwrap_or_default();
    path.strip_prefix(current).unwrap_or(path).to_owned()
}

/// Returns the last component of `path` as a string, or an empty string if it has none.
pub fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
