//! Creates the settings file, and never replaces one.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use crate::disk::{self, Changes};
use crate::finding::{Code, Finding};
use crate::text::source::Pos;

/// Fails if anything has the file's name, even a dangling symlink.
pub fn check_absent(file: &Path) -> Result<(), Finding> {
    if !disk::exists(file) && !disk::is_link(file) {
        return Ok(());
    }
    let cause = format!("`{}` exists, and is never replaced", file.display());
    let fix = "pass `--dry-run` to print the settings, or `--config FILE` to write another file";
    Err(Code::Io.at(Pos::NONE, cause).help(fix))
}

pub fn write(file: &Path, text: &str) -> Result<(), Finding> {
    // Check again, because `Changes` would follow a symlink that appeared while kustomize ran.
    check_absent(file)?;
    let mut changes = Changes::default();
    changes.edit(file.to_owned(), None, text.as_bytes());
    changes.commit()?;
    Ok(())
}

/// Returns `path` as a setting must spell it: relative to the folder of the settings `file`.
pub fn setting_for(path: &Path, file: &Path) -> String {
    let folder = Path::new(".").join(file).with_file_name("");
    let way = if path.is_relative() && disk::is_same_path(&folder, Path::new(".")) {
        plain(path)
    } else {
        way_between(&folder, path).unwrap_or(path.to_owned())
    };
    way.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Drops each `.` and a final slash from a path, so that two spellings compare equal.
pub fn plain(path: &Path) -> PathBuf {
    let steps = path.components().filter(|it| *it != Component::CurDir);
    let plain: PathBuf = steps.collect();
    if plain.as_os_str().is_empty() {
        return ".".into();
    }
    plain
}

fn way_between(folder: &Path, path: &Path) -> Option<PathBuf> {
    let mut way_up = PathBuf::new();
    for ancestor in disk::real_path(folder).ok()?.ancestors() {
        if let Some(way_down) = disk::path_from(ancestor, path) {
            return Some(plain(&way_up.join(way_down)));
        }
        way_up.push("..");
    }
    None
}

/// Lists the folders directly inside `folder`, in name order.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let mut inner = disk::entries(folder);
    inner.retain(|path| disk::is_folder(path));
    inner.sort();
    inner
}
