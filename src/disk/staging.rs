//! Writes a file's new content to a temporary file in the same folder, ready to be renamed over it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::temporary::{Temporary, TemporaryGroup};

/// Whether a file's new content was generated from scratch or made by editing the old content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ContentOrigin<'a> {
    /// The new content does not depend on the old file, which is overwritten whatever it holds.
    Generated,
    /// The new content is an edit of these old bytes. `None` means that the file did not exist.
    Edited(Option<&'a [u8]>),
}

/// A pending write whose content differs from the file on disk, or whose file does not exist yet.
pub struct Replacement<'a> {
    /// The path as the caller gave it, which is the one shown in error messages.
    pub path: &'a Path,
    /// The path of the file to replace, with symlinks resolved.
    pub target: PathBuf,
    pub old: Option<Metadata>,
    pub content: &'a [u8],
    pub origin: ContentOrigin<'a>,
}

/// The temporary files and new folders of a write in progress. They are removed if it fails.
#[derive(Default)]
pub struct Staging {
    groups: HashMap<PathBuf, TemporaryGroup>,
    new_folders: Vec<PathBuf>,
}

impl Staging {
    pub fn stage(&mut self, replacement: &Replacement) -> io::Result<Temporary> {
        let (temporary, mut file) = self.create_for(&replacement.target, replacement.origin)?;
        if let Some(old) = &replacement.old {
            copy_owner_and_mode(old, &file)?;
        }
        file.write_all(replacement.content)?;

        // Sync an edited file to disk, because the user's content cannot be regenerated if lost.
        if replacement.origin != ContentOrigin::Generated && replacement.old.is_some() {
            file.sync_all()?;
        }
        Ok(temporary)
    }

    /// Stops `drop` from removing the new folders. Call this once all files have been renamed.
    pub fn keep_new_folders(&mut self) {
        self.new_folders.clear();
    }

    /// Creates an empty temporary file beside `target`, and any folders that are missing.
    pub fn create_for(
        &mut self,
        target: &Path,
        origin: ContentOrigin,
    ) -> io::Result<(Temporary, File)> {
        let folder = target.parent().ok_or(ErrorKind::IsADirectory)?;
        if !self.groups.contains_key(folder) {
            self.make_folder(folder)?;
        }

        // Stage an edit in an unnamed file, since opm would read even a hidden file in a catalog.
        if origin != ContentOrigin::Generated
            && let Some(unnamed) = Temporary::unnamed(folder)
        {
            return Ok(unnamed);
        }

        let group = match self.groups.entry(folder.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(TemporaryGroup::start(folder)?),
        };
        group.create()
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
        self.groups.clear();
        // Remove the folders we created. `remove_dir` leaves any that now has files, as intended.
        for folder in self.new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

fn copy_owner_and_mode(old: &Metadata, file: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        // Only root may change a file's owner, so if that fails, try to set just the group.
        if fchown(file, Some(old.uid()), Some(old.gid())).is_err() {
            let _ = fchown(file, None, Some(old.gid()));
        }
    }
    file.set_permissions(old.permissions())
}
