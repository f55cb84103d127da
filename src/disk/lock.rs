//! A lock that stops two bundlesmith processes from changing the same file or folder at once.
//!
//! The lock file is in the runtime or temp folder. We do not lock the user's folder itself, because
//! the user's scripts may already hold a lock on it.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressFinish;
use sha2::{Digest, Sha256};

use super::paths::{real_path, still_refers_to};

/// An exclusive lock on an output file or folder. Other runs wait until it is dropped.
#[derive(Debug)]
pub struct TargetLock {
    path: PathBuf,
    _locked: File,
}

thread_local! {
    /// The lock files that this run holds. A second wait for one of them would never end.
    static HELD: RefCell<HashSet<PathBuf>> = RefCell::default();
}

/// Locks `target`, waiting for any other run that holds the lock. Returns `None` if this run holds
/// the lock already, or if locking is not possible. Callers may go on, since an edit still detects
/// a file that changed after it was read.
pub fn lock_target(target: &Path) -> Option<TargetLock> {
    let target = real_path(target).ok()?;
    let path = lock_path(&target);
    if HELD.with_borrow(|held| held.contains(&path)) {
        return None;
    }
    loop {
        let file = create_or_open(&path).ok()?;
        wait_for_lock(&file).ok()?;
        // The previous holder deletes the lock file on release, so retry if ours was deleted.
        if still_refers_to(&path, &file) {
            HELD.with_borrow_mut(|held| held.insert(path.clone()));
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
            // The lock's holder has just deleted the file, so try again to create it.
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            opened => return opened,
        }
    }
}

/// Opens an existing lock file, rejecting a symlink or FIFO that another user may have put there.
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
        // Ignore a failure to delete the lock file, because a leftover lock file is harmless.
        let _ = fs::remove_file(&self.path);
        HELD.with_borrow_mut(|held| held.remove(&self.path));
    }
}
