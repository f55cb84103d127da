//! The only code that changes users' files. Each is written beside its target, and then all are renamed.
//!
//! A failure before the first rename changes nothing, and a kill after it leaves each file whole, old or new.
//! No folder is ever moved or replaced, and a link stays a link.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::paths::{real_path, shown};
use super::temporary::{self, Series, Temporary};
use super::{Turn, take_turn};
use crate::finding::{Code, Finding, say};
use crate::text::source::Pos;

/// Files to write and to remove together. They are renamed in the order in which they were added.
#[derive(Debug, Default)]
pub struct Changes<'a> {
    writes: Vec<Planned<'a>>,
    removals: Vec<PathBuf>,
}

#[derive(Debug)]
struct Planned<'a> {
    path: PathBuf,
    content: &'a [u8],
    basis: Basis<'a>,
}

/// What new content was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Basis<'a> {
    /// Not from the old file, which may hold anything.
    Generated,
    /// From these bytes of the old file, or from there being none.
    Edited(Option<&'a [u8]>),
}

/// A write that would change its file.
struct Needed<'a> {
    plan: &'a Planned<'a>,
    /// The file behind any links.
    target: PathBuf,
    old: Option<Metadata>,
}

impl<'a> Changes<'a> {
    /// A file that we generate whole.
    pub fn write(&mut self, path: PathBuf, content: &'a [u8]) {
        self.writes.push(Planned {
            path,
            content,
            basis: Basis::Generated,
        });
    }

    /// A file that others write too. It is replaced only while it holds `old`, or with `None` is absent.
    pub fn edit(&mut self, path: PathBuf, old: Option<&'a [u8]>, content: &'a [u8]) {
        self.writes.push(Planned {
            path,
            content,
            basis: Basis::Edited(old),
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

    /// Returns how many files changed. One that holds its new content already is not touched.
    pub fn commit(self) -> Result<usize, Finding> {
        let needed = self.needed()?;
        for path in &self.removals {
            check_removable(path).map_err(cannot_write(path))?;
        }
        let mut workspace = Workspace::default();
        let mut staged = Vec::new();
        for write in &needed {
            staged.push(
                workspace
                    .stage(write)
                    .map_err(cannot_write(&write.plan.path))?,
            );
        }
        let _turns = check_unchanged(&needed)?;
        for (write, temporary) in needed.iter().zip(staged) {
            temporary
                .rename_to(&write.target)
                .map_err(cannot_write(&write.plan.path))?;
        }
        workspace.new_folders.clear();
        for path in &self.removals {
            fs::remove_file(path).map_err(cannot_write(path))?;
        }
        Ok(needed.len() + self.removals.len())
    }

    /// Also sweeps the targets' folders, so that a run that changes nothing still clears up after a killed one.
    fn needed(&self) -> Result<Vec<Needed<'_>>, Finding> {
        let mut folders = Folders::default();
        let mut contents = HashMap::new();
        let mut needed = Vec::new();
        for plan in &self.writes {
            let target = folders
                .target_of(&plan.path)
                .map_err(cannot_write(&plan.path))?;
            if let Some(other) = contents.insert(target.clone(), plan) {
                if other.content != plan.content {
                    return Err(one_file_twice(&plan.path, &other.path));
                }
                continue;
            }
            let old = regular_file(&target).map_err(cannot_write(&plan.path))?;
            if old.is_none()
                || !holds(&target, Some(plan.content)).map_err(cannot_write(&plan.path))?
            {
                needed.push(Needed { plan, target, old });
            }
        }
        let parents: BTreeSet<_> = contents
            .keys()
            .filter_map(|target| target.parent())
            .collect();
        parents.into_iter().for_each(temporary::sweep);
        Ok(needed)
    }
}

/// Real paths by folder, since most files share theirs.
#[derive(Default)]
struct Folders<'a>(HashMap<&'a Path, PathBuf>);

impl<'a> Folders<'a> {
    fn target_of(&mut self, path: &'a Path) -> io::Result<PathBuf> {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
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

/// What a commit makes on its way, and takes away again if it fails.
#[derive(Default)]
struct Workspace {
    series: HashMap<PathBuf, Series>,
    new_folders: Vec<PathBuf>,
}

impl Workspace {
    fn stage(&mut self, write: &Needed) -> io::Result<Temporary> {
        let folder = write.target.parent().ok_or(ErrorKind::IsADirectory)?;
        let is_edit = write.plan.basis != Basis::Generated;
        if !self.series.contains_key(folder) {
            self.make_folder(folder)?;
        }
        // opm reads hidden files, so an edit gets a name only just before its rename.
        let unnamed = if is_edit {
            Temporary::unnamed(folder)
        } else {
            None
        };
        let (temporary, mut file) = match unnamed {
            Some(unnamed) => unnamed,
            None => self.series_in(folder)?.create()?,
        };
        if let Some(old) = &write.old {
            take_after(&file, old)?;
        }
        file.write_all(write.plan.content)?;
        // What people wrote cannot be generated again after a power cut.
        if is_edit && write.old.is_some() {
            file.sync_all()?;
        }
        Ok(temporary)
    }

    fn series_in(&mut self, folder: &Path) -> io::Result<&mut Series> {
        Ok(match self.series.entry(folder.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Series::start(folder)?),
        })
    }

    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<_> = folder
            .ancestors()
            .take_while(|above| !above.exists())
            .collect();
        for path in missing.into_iter().rev() {
            match fs::create_dir(path) {
                Ok(()) => self.new_folders.push(path.to_owned()),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.series.clear();
        // This fails, as it should, for a folder that anyone has put a file into.
        for folder in self.new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Two catalogs may share a file, so each edited file has a turn of its own from this check to its rename.
fn check_unchanged(needed: &[Needed]) -> Result<Vec<Turn>, Finding> {
    let mut edits = Vec::new();
    for write in needed {
        if let Basis::Edited(old) = write.plan.basis {
            edits.push((&write.target, old, &write.plan.path));
        }
    }
    // Runs that take turns in one order cannot wait for each other.
    edits.sort_by_key(|(target, ..)| *target);
    let mut turns = Vec::new();
    for (target, old, path) in edits {
        turns.extend(take_turn(target));
        if !holds(target, old).map_err(cannot_write(path))? {
            let cause = format!(
                "`{}` was changed by another program during this run",
                shown(path).display()
            );
            return Err(Code::Io
                .at(Pos::NONE, cause)
                .help("run the command again; nothing was written"));
        }
    }
    Ok(turns)
}

fn holds(path: &Path, content: Option<&[u8]>) -> io::Result<bool> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(content.is_none()),
        opened => opened?,
    };
    let Some(content) = content else {
        return Ok(false);
    };
    Ok(file.metadata()?.len() == content.len() as u64 && fs::read(path)? == content)
}

/// `None` if nothing is there. A folder or a device must not be replaced.
fn regular_file(path: &Path) -> io::Result<Option<Metadata>> {
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => Ok(Some(metadata)),
        Ok(metadata) if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Finds out before the first rename, by making a file there.
fn check_removable(path: &Path) -> io::Result<()> {
    Series::start(&Path::new(".").join(path).with_file_name("")).map(drop)
}

/// Gives a new file the owner and mode of the one that it replaces.
fn take_after(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and others only to a group of their own.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
    }
    file.set_permissions(old.permissions())
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Finding {
    move |error| say::cannot_write(Pos::NONE, shown(path).display(), error)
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
        assert!(
            changes
                .commit()
                .unwrap_err()
                .cause
                .contains("changed by another program")
        );
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
