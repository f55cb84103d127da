//! A folder of our own, for files that another program must read.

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

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}
