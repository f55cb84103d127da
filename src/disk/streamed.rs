//! Writes files that are too large for memory. As with `Changes`, each is written beside its
//! target, and a failure before the first rename changes nothing.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::cannot_write;
use super::paths::real_path;
use super::staging::{ContentOrigin, Staging};
use super::temporary::Temporary;
use crate::finding::Finding;

#[derive(Default)]
pub struct StreamedFiles {
    // The files must be dropped first, so that `staging` finds its new folders empty.
    finished: Vec<(Temporary, PathBuf)>,
    staging: Staging,
}

/// A file that is being written. It is deleted when dropped, unless it was passed to `keep`.
pub struct StreamedFile {
    file: File,
    temporary: Temporary,
    target: PathBuf,
}

impl StreamedFiles {
    pub fn create(&mut self, path: &Path) -> io::Result<StreamedFile> {
        let target = real_path(&Path::new(".").join(path))?;
        let (temporary, file) = self.staging.create_for(&target, ContentOrigin::Generated)?;
        Ok(StreamedFile {
            file,
            temporary,
            target,
        })
    }

    pub fn keep(&mut self, file: StreamedFile) {
        self.finished.push((file.temporary, file.target));
    }

    pub fn commit(mut self) -> Result<(), Finding> {
        for (temporary, target) in self.finished.drain(..) {
            let renamed = temporary.rename_to(&target);
            renamed.map_err(|error| cannot_write(&target, error))?;
        }
        self.staging.keep_new_folders();
        Ok(())
    }
}

impl StreamedFile {
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)
    }
}
