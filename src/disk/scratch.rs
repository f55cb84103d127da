//! A folder of our own, for files that another program must read or that memory cannot hold.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use tempfile::TempDir;

use super::cannot_write;
use crate::finding::Finding;

/// It is removed, with all that it holds, when this is dropped.
#[derive(Debug)]
pub struct ScratchFolder(TempDir);

impl ScratchFolder {
    pub fn create() -> Result<ScratchFolder, Finding> {
        match tempfile::tempdir() {
            Ok(folder) => Ok(ScratchFolder(folder)),
            Err(error) => Err(cannot_write(&std::env::temp_dir(), error)),
        }
    }

    /// Writes a file, and the folders above it. `inner` must be relative and have no `..`.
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
