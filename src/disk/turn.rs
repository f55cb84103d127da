//! Makes runs on one target take turns.
//!
//! The lock is a file of ours outside the user's folders, since their scripts may lock those themselves.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};
use sha2::{Digest, Sha256};

use super::paths::{real_path, still_names};

/// No other run has its turn on the same target until this is dropped.
#[derive(Debug)]
pub struct Turn {
    path: PathBuf,
    _locked: File,
}

/// Waits for the turn. `None` where no lock can be had: a write still notices a file that changed meanwhile.
pub fn take_turn(target: &Path) -> Option<Turn> {
    let path = lock_path(&real_path(target).ok()?);
    loop {
        let opened = match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => open_existing(&path),
            created => Ok(created.ok()?),
        };
        let file = match opened {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            opened => opened.ok()?,
        };
        wait_for(&file)?;
        // The run before us removes the file when it is done.
        if still_names(&path, &file) {
            return Some(Turn {
                path,
                _locked: file,
            });
        }
    }
}

fn lock_path(target: &Path) -> PathBuf {
    let runtime = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
    let folder = runtime
        .filter(|folder| folder.is_absolute() && folder.is_dir())
        .unwrap_or_else(std::env::temp_dir);
    let digest = Sha256::digest(target.as_os_str().as_encoded_bytes());
    let hex: String = digest[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    folder.join(format!("bundlesmith-{hex}.lock"))
}

/// Anyone can put a link or a pipe into a shared temporary folder.
fn open_existing(path: &Path) -> std::io::Result<File> {
    if path.symlink_metadata()?.is_file() {
        File::open(path)
    } else {
        Err(ErrorKind::InvalidInput.into())
    }
}

fn wait_for(file: &File) -> Option<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {}
        tried => return tried.ok(),
    }
    // It draws on a terminal only.
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner.set_message("Waiting for another run of bundlesmith");
    file.lock().ok()
}

impl Drop for Turn {
    fn drop(&mut self) {
        // One that stays behind does no harm.
        let _ = fs::remove_file(&self.path);
    }
}
