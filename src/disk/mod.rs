//! The file system: reading files into a run's sources, and changing them safely.

mod paths;
mod temporary;
mod turn;
mod write;

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::finding::{Finding, Report, say};
use crate::source::{Pos, ReadError, Sources, decode};
use crate::yaml;

pub use paths::{real_path, shown};
pub use temporary::{is_temporary, sweep};
pub use turn::{Turn, take_turn};
pub use write::Changes;

/// Adds a stream's text to the sources and returns where it starts. `size` is a guess at its length.
pub fn read_stream(name: &str, reader: impl Read, size: usize, sources: &mut Sources) -> Result<Pos, Finding> {
    decode(reader, size).and_then(|text| sources.add(name, text)).map_err(|error| match error {
        ReadError::TooLarge => say::limit_exceeded(sources.mention(name), error),
        ReadError::Io(error) if error.kind() == ErrorKind::InvalidData => say::not_text(sources.mention(name), name),
        ReadError::Io(error) => say::cannot_read(Pos::NONE, name, error),
    })
}

pub fn read(path: &Path, sources: &mut Sources) -> Result<Pos, Finding> {
    let file = File::open(path).map_err(|error| cannot_read(path, error))?;
    read_stream(&path.to_string_lossy(), &file, size_of(&file), sources)
}

fn size_of(file: &File) -> usize {
    file.metadata().map_or(0, |metadata| metadata.len() as usize)
}

/// A file's text, for where a file that cannot be read counts as absent.
pub fn text(path: &Path) -> Option<String> {
    // Opening a pipe would wait for a writer.
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    decode(&file, size_of(&file)).ok()
}

/// A file that need not be text, of at most `room` bytes.
pub fn read_bytes(path: &Path, room: usize) -> Result<Vec<u8>, Finding> {
    let mut content = Vec::new();
    let read = File::open(path).and_then(|file| {
        content.reserve(room.min(size_of(&file)) + 1);
        file.take(room as u64 + 1).read_to_end(&mut content)
    });
    let size = read.map_err(|error| cannot_read(path, error))?;
    if size > room { Err(say::limit_exceeded(Pos::NONE, ReadError::TooLarge)) } else { Ok(content) }
}

pub fn read_if_present(path: &Path, sources: &mut Sources) -> Result<Option<Pos>, Finding> {
    path.exists().then(|| read(path, sources)).transpose()
}

pub fn cannot_read(path: &Path, error: io::Error) -> Finding {
    say::cannot_read(Pos::NONE, path.display(), error)
}

/// The files under a folder in name order, following links into the entries that are wanted.
pub fn files_under(folder: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Result<Vec<PathBuf>, Finding> {
    let is_wanted = |entry: &DirEntry| entry.depth() == 0 || is_wanted(entry);
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| {
            let cause =
                error.io_error().map_or("it is a symbolic link that makes a loop".to_owned(), ToString::to_string);
            say::cannot_read(Pos::NONE, error.path().unwrap_or(folder).display(), cause)
        })?;
        files.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    Ok(files)
}

pub fn is_visible(entry: &DirEntry) -> bool {
    !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// Reads the files under a folder that may hold manifests. Hidden entries and the folder `skip` are left out.
pub fn read_folder(folder: &Path, skip: &Path, report: &mut Report) -> Result<Vec<Pos>, Finding> {
    let skip = skip.canonicalize().ok();
    let is_skipped =
        |entry: &DirEntry| entry.file_type().is_dir() && skip.is_some() && entry.path().canonicalize().ok() == skip;
    let mut starts = Vec::new();
    for path in files_under(folder, |entry| is_visible(entry) && !is_skipped(entry))? {
        if has_yaml_name(&path) || parses_as_yaml(&path) {
            starts.push(read(&path, &mut report.sources)?);
        } else {
            let pos = report.sources.mention(path.to_string_lossy());
            report.add(say::passed_over(pos, "this file"));
        }
    }
    Ok(starts)
}

pub fn has_yaml_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// operator-sdk reads manifests from files of any name.
fn parses_as_yaml(path: &Path) -> bool {
    text(path)
        .is_some_and(|text| yaml::split(&text).into_iter().all(|range| yaml::parse(&text[range], Pos::NONE).is_ok()))
}
