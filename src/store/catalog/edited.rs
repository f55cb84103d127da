//! The files that an edit of a catalog changes, from when they are planned until they are written.

use std::path::{Path, PathBuf};

use crate::disk::{self, Changes};
use crate::finding::Finding;
use crate::text::source::{Pos, Sources};

#[derive(Debug, Default)]
pub struct EditedFiles(Vec<EditedFile>);

#[derive(Debug)]
pub struct EditedFile {
    pub path: PathBuf,
    /// The content that was read, or `None` for a new file.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

impl EditedFiles {
    pub(super) fn add(&mut self, path: PathBuf, old: Option<Vec<u8>>, new: Vec<u8>) {
        if old.as_ref() != Some(&new) {
            self.0.push(EditedFile { path, old, new });
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &EditedFile> {
        self.0.iter()
    }

    pub fn find(&self, path: &Path) -> Option<&EditedFile> {
        self.iter().find(|file| file.path == path)
    }

    /// Reads a file into `sources` as it will be after the edit, and returns where it starts.
    pub fn read(&self, path: &Path, sources: &mut Sources) -> Result<Pos, Finding> {
        let Some(file) = self.find(path) else {
            return disk::read(path, sources);
        };
        disk::read_stream(
            &path.to_string_lossy(),
            &file.new[..],
            file.new.len(),
            sources,
        )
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
