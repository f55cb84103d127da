//! The file system: reading files into a run's sources, and changing them safely.

mod leftovers;
mod paths;
mod probe;
mod temporary;
mod turn;
mod write;

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::finding::{Finding, Report, say};
use crate::text::source::{INPUT_LIMIT, Pos, ReadError, Sources, decode};
use crate::text::yaml;

pub use leftovers::{is_hidden, is_leftover, name_of, original_of};
pub use paths::{real_path, shown};
pub use probe::{entries, exists, holds, is_file, is_folder, is_program, resolved};
pub use temporary::{is_temporary, sweep};
pub use turn::{Turn, take_turn};
pub use write::Changes;

/// Adds a stream's text to the sources and returns where it starts. `size` is a guess at its length.
pub fn read_stream(
    name: &str,
    reader: impl Read,
    size: usize,
    sources: &mut Sources,
) -> Result<Pos, Finding> {
    decode(reader, size)
        .and_then(|text| sources.add(name, text))
        .map_err(|error| match error {
            ReadError::TooLarge => say::limit_exceeded(sources.mention(name), error),
            ReadError::Io(error) if error.kind() == ErrorKind::InvalidData => {
                say::not_text(sources.mention(name), name)
            }
            ReadError::Io(error) => say::cannot_read(Pos::NONE, name, error),
        })
}

pub fn read(path: &Path, sources: &mut Sources) -> Result<Pos, Finding> {
    let file = File::open(path).map_err(|error| cannot_read(path, error))?;
    read_stream(&path.to_string_lossy(), &file, size_of(&file), sources)
}

fn size_of(file: &File) -> usize {
    file.metadata()
        .map_or(0, |metadata| metadata.len() as usize)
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
    if size > room {
        Err(say::limit_exceeded(Pos::NONE, ReadError::TooLarge))
    } else {
        Ok(content)
    }
}

/// A file that may be edited, with the bytes that it had.
#[derive(Debug)]
pub struct Original {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub start: Pos,
}

impl Original {
    pub fn read(path: &Path, sources: &mut Sources) -> Result<Original, Finding> {
        let bytes = read_bytes(path, INPUT_LIMIT)?;
        let start = read_stream(&path.to_string_lossy(), &bytes[..], bytes.len(), sources)?;
        Ok(Original {
            path: path.to_owned(),
            bytes,
            start,
        })
    }

    /// What stands before its text, which is a byte-order mark or nothing. `None` if it is not in UTF-8.
    pub fn prefix(&self, sources: &Sources) -> Option<&[u8]> {
        self.bytes
            .strip_suffix(sources.text_from(self.start).as_bytes())
    }
}

pub fn read_if_present(path: &Path, sources: &mut Sources) -> Result<Option<Pos>, Finding> {
    path.exists().then(|| read(path, sources)).transpose()
}

pub fn cannot_write(path: &Path, error: impl std::fmt::Display) -> Finding {
    crate::finding::Code::Io
        .at(
            Pos::NONE,
            format!("cannot write `{}`: {error}", path.display()),
        )
        .help("check the folder's permissions and the disk's free space")
}

pub fn cannot_read(path: &Path, error: io::Error) -> Finding {
    say::cannot_read(Pos::NONE, path.display(), error)
}

/// The files under a folder in name order, following links into the entries that are wanted.
pub fn files_under(
    folder: &Path,
    mut is_wanted: impl FnMut(&Path) -> bool,
) -> Result<Vec<PathBuf>, Finding> {
    let mut files = Vec::new();
    let mut walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if entry.depth() > 0 && !is_wanted(entry.path()) => {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            }
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // A link that leads nowhere is no fault if it is not wanted.
            Err(error)
                if error.depth() > 0 && error.path().is_some_and(|path| !is_wanted(path)) => {}
            Err(error) => {
                let cause = error.io_error().map_or(
                    "it is a symbolic link that makes a loop".to_owned(),
                    ToString::to_string,
                );
                return Err(say::cannot_read(
                    Pos::NONE,
                    error.path().unwrap_or(folder).display(),
                    cause,
                ));
            }
        }
    }
    Ok(files)
}

/// Reads the files under a folder that may hold manifests. Hidden entries and the folder `skip` are left out.
pub fn read_folder(folder: &Path, skip: &Path, report: &mut Report) -> Result<Vec<Pos>, Finding> {
    let skip = skip.canonicalize().ok();
    let is_wanted = |path: &Path| {
        let name = name_of(path);
        let is_output = skip.is_some() && path.is_dir() && path.canonicalize().ok() == skip;
        let is_dead_link = !has_yaml_name(path) && !path.exists();
        !is_hidden(&name) && !is_output && !is_dead_link
    };
    let mut starts = Vec::new();
    for path in files_under(folder, is_wanted)? {
        if has_yaml_name(&path) || (!is_leftover(&name_of(&path)) && parses_as_yaml(&path)) {
            starts.push(read(&path, &mut report.sources)?);
        } else {
            let pos = report.sources.mention(path.to_string_lossy());
            report.add(say::passed_over(pos, "this file"));
        }
    }
    Ok(starts)
}

pub fn has_yaml_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["yaml", "yml", "json"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// operator-sdk reads manifests from files of any name.
fn parses_as_yaml(path: &Path) -> bool {
    text(path).is_some_and(|text| {
        yaml::split(&text)
            .into_iter()
            .all(|range| yaml::parse(&text[range], Pos::NONE).is_ok())
    })
}
