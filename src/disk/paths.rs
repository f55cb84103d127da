//! Where a path really leads, and what to call it.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

/// An absolute path without links. The file need not exist, and nor need the target of a link to
/// it.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    // A loop of links is another error than this one, so the recursion ends.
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

/// Whether a path, behind any links, is a folder or is in it. Neither need exist.
pub fn lies_within(path: &Path, folder: &Path) -> bool {
    match (real_path(path), real_path(folder)) {
        (Ok(path), Ok(folder)) => path.starts_with(folder),
        _ => false,
    }
}

/// Whether two paths lead to one place. Neither need exist.
pub fn is_same_path(one: &Path, other: &Path) -> bool {
    match (real_path(one), real_path(other)) {
        (Ok(one), Ok(other)) => one == other,
        _ => false,
    }
}

/// The way from a folder to a path within it, behind any links.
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

/// Whether a path still names the file that was opened by it.
#[cfg(unix)]
pub fn still_names(path: &Path, file: &File) -> bool {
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
pub fn still_names(path: &Path, _: &File) -> bool {
    path.exists()
}

/// The path as a finding names it: from the working folder, if it lies there.
pub fn shown(path: &Path) -> PathBuf {
    let current = Path::new(".").canonicalize().unwrap_or_default();
    path.strip_prefix(current).unwrap_or(path).to_owned()
}

/// The last part of a path.
pub fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
