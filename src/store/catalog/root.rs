//! Where a catalog's files are, and what findings call them.

use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Root {
    pub folder: PathBuf,
    pub shown: PathBuf,
}

impl Root {
    pub fn of_folder(folder: &Path) -> Root {
        Root {
            folder: folder.to_owned(),
            shown: folder.to_owned(),
        }
    }

    /// What a finding calls a file in it.
    pub fn name_of(&self, file: &Path) -> String {
        match file.strip_prefix(&self.folder) {
            Ok(inner) if file != self.folder => self.shown.join(inner).display().to_string(),
            _ => file.display().to_string(),
        }
    }
}
