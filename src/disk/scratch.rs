//! A temporary folder, for files that another program must read or that do not fit in memory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use tempfile::TempDir;

use super::cannot_write;
use crate::finding::Finding;

/// A temporary folder that is deleted, with all its contents, when this value is dropped.
#[derive(Debug)]
pub struct ScratchFolder(TempDir);

impl ScratchFolder {
    pub fn create() -> Result<ScratchFolder, Finding> {
        match tempfile::tempdir() {
            Ok(folder) => Ok(ScratchFolder(folder)),
            Err(error) => Err(cannot_write(&std::env::temp_dir(), error)),
        }
    }

    /// Writes a file and its parent folders. The path `inner` must be relative, with no `..`.
    pub fn fill(&self, inner: &str, content: &mut impl Read) -> io::Result<()> {
        let path = self.path().join(inner);
        fs::create_dir_all(path.parent().unwrap_or(self.path()))?;
        io::copy(content, &mut File::create(path)?)?;
        Ok(())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}
