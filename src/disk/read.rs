//! Reads one file or stream, within the limit on input.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::cannot_read;
use crate::finding::common::limit_exceeded;
use crate::finding::{Code, Finding};
use crate::text::source::{INPUT_LIMIT, Pos, ReadError, Sources, decode};

/// Adds a file's text to the sources and returns where it starts.
pub fn read(path: &Path, sources: &mut Sources) -> Result<Pos, Finding> {
    let file = File::open(path).map_err(|error| cannot_read(path, error))?;
    read_stream(&path.to_string_lossy(), &file, size_of(&file), sources)
}

pub fn read_if_present(path: &Path, sources: &mut Sources) -> Result<Option<Pos>, Finding> {
    if !path.exists() {
        return Ok(None);
    }
    read(path, sources).map(Some)
}

/// Adds a stream's text to the sources and returns where it starts. `size` is a guess at its
/// length.
pub fn read_stream(
    name: &str,
    reader: impl Read,
    size: usize,
    sources: &mut Sources,
) -> Result<Pos, Finding> {
    let start = decode(reader, size).and_then(|text| sources.add(name, text));
    start.map_err(|error| match error {
        ReadError::TooLarge | ReadError::CatalogTooLarge => {
            limit_exceeded(sources.mention(name), error)
        }
        ReadError::Io(error) if error.kind() == ErrorKind::InvalidData => {
            not_text(sources.mention(name), name)
        }
        ReadError::Io(error) => cannot_read(Path::new(name), error),
    })
}

fn not_text(place: Pos, name: &str) -> Finding {
    let cause = format!("`{name}` is not text in UTF-8, or in UTF-16 with a byte-order mark");
    Code::Io.at(place, cause).help("save it as UTF-8")
}

/// A file's text, for where a file that cannot be read counts as absent.
pub fn text(path: &Path) -> Option<String> {
    // Opening a pipe would wait for a writer.
    if !path.is_file() {
        return None;
    }
    let file = File::open(path).ok()?;
    decode(&file, size_of(&file)).ok()
}

/// A file for another crate to parse. Its text stays out of the sources, so no finding quotes it.
pub fn open(path: &Path) -> io::Result<impl Read + use<>> {
    File::open(path).map(BufReader::new)
}

/// A file that need not be text, of at most `room` bytes.
pub fn read_bytes(path: &Path, room: usize) -> Result<Vec<u8>, Finding> {
    let content = first_bytes(path, room + 1).map_err(|error| cannot_read(path, error))?;
    if content.len() > room {
        return Err(limit_exceeded(Pos::NONE, ReadError::TooLarge));
    }
    Ok(content)
}

fn first_bytes(path: &Path, count: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut content = Vec::with_capacity(count.min(size_of(&file) + 1));
    file.take(count as u64).read_to_end(&mut content)?;
    Ok(content)
}

/// 0 for a file that cannot be read.
pub fn length(path: &Path) -> usize {
    path.metadata()
        .map_or(0, |metadata| metadata.len() as usize)
}

fn size_of(file: &File) -> usize {
    file.metadata()
        .map_or(0, |metadata| metadata.len() as usize)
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

    /// What stands before its text, which is a byte-order mark or nothing. `None` if it is not in
    /// UTF-8.
    pub fn prefix(&self, sources: &Sources) -> Option<&[u8]> {
        let text = sources.text_from(self.start);
        self.bytes.strip_suffix(text.as_bytes())
    }
}
