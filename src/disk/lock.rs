//! Makes runs on one target take turns.
//!
//! The lock is a file of ours outside the user's folders, since their scripts may lock those
//! themselves.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressFinish;
use sha2::{Digest, Sha256};

use super::paths::{real_path, still_names};

/// No other run has its turn on the same target until this is dropped.
#[derive(Debug)]
pub struct TargetLock {
    path: PathBuf,
    _locked: File,
}

/// Waits for the turn. `None` where no lock can be had: a write still notices a file that changed
/// meanwhile.
pub fn lock_target(target: &Path) -> Option<TargetLock> {
    let target = real_path(target).ok()?;
    let path = lock_path(&target);
    loop {
        let file = create_or_open(&path).ok()?;
        wait_for_lock(&file).ok()?;
        // The run before us removes the file when it is done.
        if still_names(&path, &file) {
            return Some(TargetLock {
                path,
                _locked: file,
            });
        }
    }
}

fn lock_path(target: &Path) -> PathBuf {
    let digest = Sha256::digest(target.as_os_str().as_encoded_bytes());
    let hex: String = digest[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    lock_folder().join(format!("bundlesmith-{hex}.lock"))
}

fn lock_folder() -> PathBuf {
    match std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from) {
        Some(folder) if folder.is_absolute() && folder.is_dir() => folder,
        _ => std::env::temp_dir(),
    }
}

fn create_or_open(path: &Path) -> io::Result<File> {
    loop {
        match File::create_new(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return created,
        }
        match open_existing(path) {
            // Its run has just ended.
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            opened => return opened,
        }
    }
}

/// Anyone can put a link or a pipe into a shared temporary folder.
fn open_existing(path: &Path) -> io::Result<File> {
    if !path.symlink_metadata()?.is_file() {
        return Err(ErrorKind::InvalidInput.into());
    }
    File::open(path)
}

fn wait_for_lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Ok(()) => return Ok(()),
        Err(TryLockError::Error(error)) => return Err(error),
        Err(TryLockError::WouldBlock) => {}
    }

    let spinner = crate::finding::progress::spinner().with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner.set_message("Waiting for another run of bundlesmith");
    file.lock()
}

impl Drop for TargetLock {
    fn drop(&mut self) {
        // One that stays behind does no harm.
        let _ = fs::remove_file(&self.path);
    }
}
