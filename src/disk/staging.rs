//! Writes new content beside its target, ready to be renamed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::temporary::{Series, Temporary};

/// What new content was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis<'a> {
    /// Not from the old file, which may hold anything.
    Generated,
    /// From these bytes of the old file, or from there being none.
    Edited(Option<&'a [u8]>),
}

/// A write that would change its file.
pub struct Replacement<'a> {
    /// The path that was asked for, which findings name.
    pub path: &'a Path,
    /// The file behind any links.
    pub target: PathBuf,
    pub old: Option<Metadata>,
    pub content: &'a [u8],
    pub basis: Basis<'a>,
}

/// What a commit makes on its way, and takes away again if it fails.
#[derive(Default)]
pub struct Staging {
    series: HashMap<PathBuf, Series>,
    new_folders: Vec<PathBuf>,
}

impl Staging {
    pub fn stage(&mut self, replacement: &Replacement) -> io::Result<Temporary> {
        let folder = replacement.target.parent().ok_or(ErrorKind::IsADirectory)?;
        if !self.series.contains_key(folder) {
            self.make_folder(folder)?;
        }

        let (temporary, mut file) = self.create_in(folder, replacement.basis)?;
        if let Some(old) = &replacement.old {
            copy_owner_and_mode(old, &file)?;
        }
        file.write_all(replacement.content)?;

        // What people wrote cannot be generated again after a power cut.
        if replacement.basis != Basis::Generated && replacement.old.is_some() {
            file.sync_all()?;
        }
        Ok(temporary)
    }

    /// For when the files are in their places.
    pub fn keep_new_folders(&mut self) {
        self.new_folders.clear();
    }

    fn create_in(&mut self, folder: &Path, basis: Basis) -> io::Result<(Temporary, File)> {
        // opm reads hidden files, so an edit gets a name only just before its rename.
        if basis != Basis::Generated
            && let Some(unnamed) = Temporary::unnamed(folder)
        {
            return Ok(unnamed);
        }

        let series = match self.series.entry(folder.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Series::start(folder)?),
        };
        series.create()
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

impl Drop for Staging {
    fn drop(&mut self) {
        self.series.clear();
        // This fails, as it should, for a folder that anyone has put a file into.
        for folder in self.new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

fn copy_owner_and_mode(old: &Metadata, file: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        // Only root may give a file away, and others only to a group of their own.
        if fchown(file, Some(old.uid()), Some(old.gid())).is_err() {
            let _ = fchown(file, None, Some(old.gid()));
        }
    }
    file.set_permissions(old.permissions())
}
