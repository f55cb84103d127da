//! Creates the temporary files for atomic writes, and removes those that a killed run left behind.
//!
//! A run names its files in a folder `.bundlesmith-RANDOM-N.tmp`. It locks only file 0 to mark them
//! all as in use, because a bundle may have more files than a process can keep open.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use super::paths::still_refers_to;

const PREFIX: &str = ".bundlesmith-";
const SUFFIX: &str = ".tmp";
const RANDOM_LENGTH: usize = 12;

/// One run's temporary files in one folder. While this lives, its lock protects them from cleanup.
#[derive(Debug)]
pub struct TemporaryGroup {
    folder: PathBuf,
    random: String,
    last: usize,
    _locked: File,
}

impl TemporaryGroup {
    pub fn start(folder: &Path) -> io::Result<TemporaryGroup> {
        loop {
            let random = random_part();
            let path = folder.join(file_name(&random, 0));
            let file = File::create_new(&path)?;
            // Ignore a failure to lock. On a file system without locks, other runs cannot lock the
            // file either, so they will not delete it as abandoned.
            let _ = file.lock();
            // Retry if another run deleted the file as abandoned before we locked it.
            if still_refers_to(&path, &file) {
                return Ok(TemporaryGroup {
                    folder: folder.to_owned(),
                    random,
                    last: 0,
                    _locked: file,
                });
            }
        }
    }

    pub fn create(&mut self) -> io::Result<(Temporary, File)> {
        self.last += 1;
        let path = self.path_of(self.last);
        let file = File::create_new(&path)?;
        Ok((Temporary::Named(NamedFile::new(path)), file))
    }

    fn path_of(&self, number: usize) -> PathBuf {
        self.folder.join(file_name(&self.random, number))
    }
}

impl Drop for TemporaryGroup {
    fn drop(&mut self) {
        try_to_remove(&self.path_of(0));
    }
}

/// A temporary file with new content, which has not yet been renamed to its target path.
#[derive(Debug)]
pub enum Temporary {
    Named(NamedFile),
    /// A file with no name (`O_TMPFILE`), which programs that list the folder cannot see.
    #[cfg(target_os = "linux")]
    Unnamed(File),
}

impl Temporary {
    /// Creates an unnamed file (`O_TMPFILE`) in `folder`, or returns `None` if that is unsupported.
    #[cfg(target_os = "linux")]
    pub fn unnamed(folder: &Path) -> Option<(Temporary, File)> {
        use rustix::fs::{Mode, OFlags};

        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let descriptor = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?;
        let file = File::from(descriptor);
        let _ = file.lock();

        let handle = file.try_clone().ok()?;
        // Naming the file later needs its `/proc/self/fd` path, so give up if `/proc` is missing.
        if !descriptor_path(&handle).exists() {
            return None;
        }
        Some((Temporary::Unnamed(handle), file))
    }

    #[cfg(not(target_os = "linux"))]
    pub fn unnamed(_: &Path) -> Option<(Temporary, File)> {
        None
    }

    pub fn rename_to(self, target: &Path) -> io::Result<()> {
        match self {
            Temporary::Named(file) => file.rename_to(target),
            #[cfg(target_os = "linux")]
            Temporary::Unnamed(file) => name_beside(&file, target)?.rename_to(target),
        }
    }
}

#[cfg(target_os = "linux")]
fn name_beside(file: &File, target: &Path) -> io::Result<NamedFile> {
    use rustix::fs::{AtFlags, CWD, linkat};

    let unnamed = descriptor_path(file);
    let named = target.with_file_name(file_name(&random_part(), 0));
    linkat(CWD, unnamed, CWD, &named, AtFlags::SYMLINK_FOLLOW)?;
    Ok(NamedFile::new(named))
}

#[cfg(target_os = "linux")]
fn descriptor_path(file: &File) -> PathBuf {
    use std::os::fd::AsRawFd;

    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// A temporary file that is deleted when this value is dropped, unless it has been renamed.
#[derive(Debug)]
pub struct NamedFile {
    path: PathBuf,
    is_renamed: bool,
}

impl NamedFile {
    fn new(path: PathBuf) -> NamedFile {
        NamedFile {
            path,
            is_renamed: false,
        }
    }

    fn rename_to(mut self, target: &Path) -> io::Result<()> {
        fs::rename(&self.path, target)?;
        self.is_renamed = true;
        Ok(())
    }
}

impl Drop for NamedFile {
    fn drop(&mut self) {
        if !self.is_renamed {
            try_to_remove(&self.path);
        }
    }
}

/// Deletes a temporary file, ignoring errors, because a later run cleans up any that remain.
fn try_to_remove(path: &Path) {
    let _ = fs::remove_file(path);
}

fn random_part() -> String {
    // fastrand's own seed is the time, which two runs that start together can share. The keys of a
    // `RandomState` come from the system.
    let mut random = fastrand::Rng::with_seed(RandomState::new().hash_one(()));
    (0..RANDOM_LENGTH).map(|_| random.digit(36)).collect()
}

fn file_name(random: &str, number: usize) -> String {
    format!("{PREFIX}{random}-{number}{SUFFIX}")
}

fn random_part_of(name: &str) -> Option<&str> {
    let middle = name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?;
    let (random, number) = middle.split_once('-')?;
    let is_ours = random.len() == RANDOM_LENGTH && number.parse::<usize>().is_ok();
    is_ours.then_some(random)
}

pub fn is_temporary(name: &str) -> bool {
    random_part_of(name).is_some()
}

/// Deletes the temporary files in `folder` that no running bundlesmith process has locked.
pub fn sweep(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        let name = entry.file_name();
        let Some(random) = name.to_str().and_then(random_part_of) else {
            continue;
        };

        // Keep the group's lock file (number 0) open and locked while we delete this entry.
        let first = File::open(folder.join(file_name(random, 0)));
        let is_abandoned = match &first {
            Ok(file) => file.try_lock().is_ok(),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        if is_abandoned {
            try_to_remove(&entry.path());
        }
    }
}

#[test]
fn only_abandoned_files_are_swept() {
    let folder = tempfile::tempdir().unwrap();
    let count = || fs::read_dir(folder.path()).unwrap().count();
    for name in [
        ".bundlesmith-notes.tmp",
        ".bundlesmith-aaaaaaaaaaaa-0.tmp",
        ".bundlesmith-aaaaaaaaaaaa-1.tmp",
    ] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let mut group = TemporaryGroup::start(folder.path()).unwrap();
    let held = group.create().unwrap();
    sweep(folder.path());
    assert_eq!(count(), 3);

    drop(held);
    drop(group);
    assert_eq!(count(), 1);
    assert!(folder.path().join(".bundlesmith-notes.tmp").exists());
}
