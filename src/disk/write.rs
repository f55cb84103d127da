//! Writes and removes users' files; no other module does. All new content is first written to
//! temporary files, which are then renamed over their targets.
//!
//! A failure before the first rename changes nothing. If the process is killed later, each file is
//! either all old or all new. Folders are never moved or replaced, and symlinks are preserved.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::cannot_write;
use super::lock::{TargetLock, lock_target};
use super::paths::{real_path, shown};
use super::staging::{ContentOrigin, Replacement, Staging};
use super::temporary::{TemporaryGroup, sweep};
use crate::finding::{Code, Finding};
use crate::text::source::Pos;

/// A batch of files to write and remove together. Writes take effect in the order they were added.
#[derive(Debug, Default)]
pub struct Changes<'a> {
    writes: Vec<PlannedWrite<'a>>,
    removals: Vec<PathBuf>,
}

#[derive(Debug)]
struct PlannedWrite<'a> {
    path: PathBuf,
    content: &'a [u8],
    origin: ContentOrigin<'a>,
}

impl<'a> Changes<'a> {
    /// Queues a write of a generated file, which overwrites whatever the file holds.
    pub fn write(&mut self, path: PathBuf, content: &'a [u8]) {
        self.writes.push(PlannedWrite {
            path,
            content,
            origin: ContentOrigin::Generated,
        });
    }

    /// Queues an edit of a file that others may also change. The commit fails unless the file still
    /// contains `old`, or, if `old` is `None`, still does not exist.
    pub fn edit(&mut self, path: PathBuf, old: Option<&'a [u8]>, content: &'a [u8]) {
        self.writes.push(PlannedWrite {
            path,
            content,
            origin: ContentOrigin::Edited(old),
        });
    }

    pub fn remove(&mut self, path: PathBuf) {
        self.removals.push(path);
    }

    pub fn writes(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.writes
            .iter()
            .map(|plan| (plan.path.as_path(), plan.content))
    }

    pub fn removals(&self) -> &[PathBuf] {
        &self.removals
    }

    /// Applies the changes and returns how many files changed. Up-to-date files are not rewritten.
    pub fn commit(self) -> Result<usize, Finding> {
        Ok(self.commit_and_list()?.len())
    }

    /// Applies the changes, and returns the paths of the files that were written or removed.
    pub fn commit_and_list(self) -> Result<Vec<PathBuf>, Finding> {
        let replacements = self.replacements()?;
        for path in &self.removals {
            check_removable(path).map_err(failed_at(path))?;
        }

        let mut staging = Staging::default();
        let mut staged = Vec::new();
        for replacement in &replacements {
            let temporary = staging.stage(replacement);
            staged.push(temporary.map_err(failed_at(replacement.path))?);
        }

        let _locks = lock_and_check_edits(&replacements)?;
        for (replacement, temporary) in replacements.iter().zip(staged) {
            let renamed = temporary.rename_to(&replacement.target);
            renamed.map_err(failed_at(replacement.path))?;
        }
        staging.keep_new_folders();

        for path in &self.removals {
            fs::remove_file(path).map_err(failed_at(path))?;
        }
        let written = replacements.iter().map(|it| it.path.to_owned());
        Ok(written.chain(self.removals.iter().cloned()).collect())
    }

    /// Returns the queued writes that would change a file. Also deletes temporary files that a
    /// killed run left in the target folders, even if no file needs to change.
    fn replacements(&self) -> Result<Vec<Replacement<'_>>, Finding> {
        let mut real_folders = RealPathCache::default();
        let mut plans_by_target = HashMap::new();
        let mut replacements = Vec::new();
        for plan in &self.writes {
            let path = &plan.path;
            let target = real_folders.target_of(path).map_err(failed_at(path))?;
            if let Some(other) = plans_by_target.insert(target.clone(), plan) {
                if other.content != plan.content {
                    return Err(one_file_twice(path, &other.path));
                }
            } else if let Some(replacement) = plan.replacing(target).map_err(failed_at(path))? {
                replacements.push(replacement);
            }
        }

        let targets = plans_by_target.keys();
        let folders: BTreeSet<_> = targets.filter_map(|target| target.parent()).collect();
        for folder in folders {
            sweep(folder);
        }
        Ok(replacements)
    }
}

impl PlannedWrite<'_> {
    /// Prepares this write to `target`, or returns `None` if the file already has the new content.
    fn replacing(&self, target: PathBuf) -> io::Result<Option<Replacement<'_>>> {
        let old = regular_file(&target)?;
        if old.is_some() && has_content(&target, Some(self.content))? {
            return Ok(None);
        }
        Ok(Some(Replacement {
            path: &self.path,
            target,
            old,
            content: self.content,
            origin: self.origin,
        }))
    }
}

/// A cache of folder paths with their symlinks resolved, since many files share a folder.
#[derive(Default)]
struct RealPathCache<'a>(HashMap<&'a Path, PathBuf>);

impl<'a> RealPathCache<'a> {
    fn target_of(&mut self, path: &'a Path) -> io::Result<PathBuf> {
        let Some(parent) = path.parent() else {
            return real_path(path);
        };
        let Some(name) = path.file_name() else {
            return real_path(path);
        };
        if path.is_symlink() {
            return real_path(path);
        }

        let folder = match self.0.entry(parent) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(real_path(&Path::new(".").join(parent))?),
        };
        Ok(folder.join(name))
    }
}

/// Locks each edited file, and checks that it has not changed since it was read. Each file needs
/// its own lock, held until the rename, because two catalogs may share a file.
fn lock_and_check_edits(replacements: &[Replacement]) -> Result<Vec<TargetLock>, Finding> {
    let mut edits = Vec::new();
    for replacement in replacements {
        if let ContentOrigin::Edited(old_content) = replacement.origin {
            edits.push((replacement, old_content));
        }
    }
    // Lock the files in sorted order, so that two runs cannot deadlock.
    edits.sort_by_key(|&(edit, _)| &edit.target);

    let mut locks = Vec::new();
    for (edit, old_content) in edits {
        locks.extend(lock_target(&edit.target));
        if !has_content(&edit.target, old_content).map_err(failed_at(edit.path))? {
            return Err(changed_meanwhile(edit.path));
        }
    }
    Ok(locks)
}

/// Whether the file contains exactly `content`. If `content` is `None`, whether the file is absent.
fn has_content(path: &Path, content: Option<&[u8]>) -> io::Result<bool> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(content.is_none()),
        opened => opened?,
    };
    let Some(content) = content else {
        return Ok(false);
    };
    Ok(file.metadata()?.len() == content.len() as u64 && fs::read(path)? == content)
}

/// Returns a regular file's metadata, `None` if it is absent, or an error for a folder or device.
fn regular_file(path: &Path) -> io::Result<Option<Metadata>> {
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => Ok(Some(metadata)),
        Ok(metadata) if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Checks that `path` can be deleted, by creating a temporary file in its folder.
fn check_removable(path: &Path) -> io::Result<()> {
    let folder = Path::new(".").join(path).with_file_name("");
    TemporaryGroup::start(&folder)?;
    Ok(())
}

fn failed_at(path: &Path) -> impl FnOnce(io::Error) -> Finding {
    move |error| cannot_write(&shown(path), error)
}

fn changed_meanwhile(path: &Path) -> Finding {
    let cause = format!(
        "`{}` was changed by another program during this run",
        shown(path).display()
    );
    Code::Io
        .at(Pos::NONE, cause)
        .help("run the command again; nothing was written")
}

fn one_file_twice(path: &Path, other: &Path) -> Finding {
    let cause = format!(
        "`{}` and `{}` are one file, and need different contents",
        path.display(),
        other.display()
    );
    Code::Io
        .at(Pos::NONE, cause)
        .help("remove the link between them")
}

#[test]
fn a_file_that_changed_since_it_was_read_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("catalog.yaml");
    fs::write(&path, "theirs").unwrap();
    for read in [None, Some(&b"before"[..])] {
        let mut changes = Changes::default();
        changes.write(folder.path().join("new/other.yaml"), b"ours");
        changes.edit(path.clone(), read, b"ours");

        let finding = changes.commit().unwrap_err();
        assert!(finding.cause.contains("changed by another program"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
