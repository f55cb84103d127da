//! Changes a folder all at once or not at all, and leaves unchanged files alone.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::finding::{Finding, say};
use crate::source::Pos;

/// Names what is being written, so that the next run can clear away what a killed one left.
const STAGED: &str = ".bundlesmith-staged";

#[derive(Debug, Default)]
pub struct Update<'a> {
    /// Paths within the folder, and their contents.
    pub files: Vec<(&'a str, &'a [u8])>,
    pub removed: Vec<&'a str>,
    /// A file that belongs with the folder but lies outside it. It is replaced last.
    pub companion: Option<(&'a Path, &'a [u8])>,
}

/// Returns how many files changed.
pub fn update(folder: &Path, mut update: Update) -> Result<usize, Finding> {
    let folder = resolved(folder).map_err(failed(folder))?;
    let _lock = lock(folder.parent().unwrap_or(&folder));
    clear(&staged_beside(&folder));
    let differs = |path: &Path, content: &[u8]| !fs::read(path).is_ok_and(|old| old == content);
    let exists = folder.exists();
    update.files.retain(|(path, content)| !exists || differs(&folder.join(path), content));
    update.removed.retain(|path| folder.join(path).symlink_metadata().is_ok());
    update.companion = update.companion.filter(|(path, content)| differs(path, content));

    // A link stays one, and its target is written.
    let behind = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let companion = update.companion.map(|(path, content)| Staged::file(&behind(path), content)).transpose()?;
    let touched = update.files.iter().map(|(path, _)| path).chain(&update.removed);
    // Where there is no folder yet, what holds for one file holds for all.
    touched
        .clone()
        .take(if exists { usize::MAX } else { 1 })
        .try_for_each(|path| check_replaceable(&folder.join(path)))?;
    let changes = touched.count();
    if changes > 0 && !swap(&folder, &update)? {
        one_by_one(&folder, &update)?;
    }
    let total = changes + usize::from(companion.is_some());
    companion.map_or(Ok(()), Staged::commit).map(|()| total)
}

/// An absolute path without links, whose parent exists.
fn resolved(folder: &Path) -> io::Result<PathBuf> {
    folder.canonicalize().or_else(|error| {
        let absolute = std::path::absolute(folder)?;
        let (Some(parent), Some(name)) = (absolute.parent(), absolute.file_name()) else { return Err(error) };
        fs::create_dir_all(parent)?;
        Ok(parent.canonicalize()?.join(name))
    })
}

/// For a run that reads a folder before it updates it, so that no other run's change comes between.
pub fn take_turn(folder: &Path) -> Option<File> {
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder)).ok()?;
    // The folder itself is exchanged, and its parent is locked for the update, so lock one above that.
    lock(folder.ancestors().skip(2).find(|above| above.exists())?)
}

/// Makes runs take turns. Windows and some network file systems cannot lock a folder.
fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|file| file.lock().is_ok())
}

fn check_replaceable(path: &Path) -> Result<(), Finding> {
    let problem = match path.ancestors().skip(1).find(|parent| parent.exists()) {
        _ if path.is_dir() => ErrorKind::IsADirectory,
        Some(parent) if !parent.is_dir() => ErrorKind::NotADirectory,
        // Exchanging folders would get round a folder that its owner made read-only.
        Some(parent) if is_read_only(parent) => ErrorKind::PermissionDenied,
        _ => return Ok(()),
    };
    Err(failed(path)(problem.into()))
}

/// Builds the new folder beside the old one and exchanges them in one step. `false` if that cannot be done here.
fn swap(folder: &Path, update: &Update) -> Result<bool, Finding> {
    // A shell whose working folder is inside would be left in the old one.
    let holds_us = std::env::current_dir().is_ok_and(|current| current.starts_with(folder));
    let staged = Staged { path: staged_beside(folder), target: folder.to_owned() };
    if holds_us || link_tree(folder, &staged.path).is_err() {
        return Ok(false);
    }
    for path in &update.removed {
        fs::remove_file(staged.path.join(path)).map_err(failed(&folder.join(path)))?;
    }
    for (path, content) in &update.files {
        let target = folder.join(path);
        write_like(&staged.path.join(path), content, &target).map_err(failed(&target))?;
    }
    Ok(if folder.exists() { exchange(&staged.path, folder) } else { fs::rename(&staged.path, folder) }.is_ok())
}

/// Hard links keep each untouched file as it is, modification time included.
fn link_tree(from: &Path, to: &Path) -> io::Result<()> {
    if !from.exists() {
        return fs::create_dir(to);
    }
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir(&copy)?;
            fs::set_permissions(&copy, entry.path().metadata()?.permissions())?;
        } else if entry.path().is_dir() {
            // Writing through a linked folder would change the old tree.
            return Err(ErrorKind::Unsupported.into());
        } else {
            fs::hard_link(entry.path(), &copy)?;
        }
    }
    Ok(())
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn is_read_only(folder: &Path) -> bool {
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_err()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn is_read_only(_: &Path) -> bool {
    false
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// Writes every file before it renames any, so that only a kill between two renames can leave a mix.
fn one_by_one(folder: &Path, update: &Update) -> Result<(), Finding> {
    let staged = update.files.iter().map(|(path, content)| Staged::file(&folder.join(path), content));
    staged.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(Staged::commit)?;
    update
        .removed
        .iter()
        .map(|path| folder.join(path))
        .try_for_each(|path| fs::remove_file(&path).map_err(failed(&path)))
}

/// Writes a new file with the permissions of `like`, never through a link at its path.
fn write_like(path: &Path, content: &[u8], like: &Path) -> io::Result<()> {
    let mut file = File::create_new(path).or_else(|error| {
        match path.parent() {
            Some(parent) if error.kind() == ErrorKind::NotFound => fs::create_dir_all(parent)?,
            _ => fs::remove_file(path).map_err(|_| error)?,
        }
        File::create_new(path)
    })?;
    file.write_all(content)?;
    like.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()))
}

/// A file or folder that waits beside its target, and is removed unless it is committed.
struct Staged {
    path: PathBuf,
    target: PathBuf,
}

impl Staged {
    fn file(target: &Path, content: &[u8]) -> Result<Staged, Finding> {
        check_replaceable(target)?;
        let staged = Staged { path: staged_beside(target), target: target.to_owned() };
        write_like(&staged.path, content, target).map_err(failed(target))?;
        Ok(staged)
    }

    fn commit(self) -> Result<(), Finding> {
        fs::rename(&self.path, &self.target).map_err(failed(&self.target))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        clear(&self.path);
    }
}

/// The name is a hash, since the target's own may already be as long as a name can be.
fn staged_beside(target: &Path) -> PathBuf {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(target.file_name());
    target.with_file_name(format!("{STAGED}-{:08x}", hash as u32))
}

fn clear(path: &Path) {
    // What cannot be removed now is tried again by the next run.
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> Finding {
    move |error| {
        let current = std::env::current_dir().unwrap_or_default();
        say::cannot_write(Pos::NONE, path.strip_prefix(current).unwrap_or(path).display(), error)
    }
}
