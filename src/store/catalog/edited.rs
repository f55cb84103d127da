//! The files that an edit of a catalog changes, from when they are planned until they are written.

use std::path::{Path, PathBuf};

use crate::disk::Changes;
use crate::finding::Finding;

#[derive(Debug, Default)]
pub struct EditedFiles(Vec<EditedFile>);

#[derive(Debug)]
struct EditedFile {
    path: PathBuf,
    /// The content that was read, or `None` for a new file.
    old: Option<Vec<u8>>,
    new: Vec<u8>,
}

impl EditedFiles {
    pub(super) fn add(&mut self, path: PathBuf, old: Option<Vec<u8>>, new: Vec<u8>) {
        if old.as_ref() != Some(&new) {
            self.0.push(EditedFile { path, old, new });
        }
    }

    /// Each file's path and new content.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.0.iter().map(|it| (it.path.as_path(), &it.new[..]))
    }

    /// Writes the files in order, unless one has changed since it was read. Returns their number.
    pub fn write(&self) -> Result<usize, Finding> {
        let mut changes = Changes::default();
        for file in &self.0 {
            changes.edit(file.path.clone(), file.old.as_deref(), &file.new);
        }
        changes.commit()
    }
}
