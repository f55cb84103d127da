//! Reads a file or a stream, enforcing the limit on input size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::cannot_read;
use crate::finding::common::limit_exceeded;
use crate::finding::{Code, Finding};
use crate::text::source::{INPUT_LIMIT, Pos, ReadError, Sources, decode};

/// Reads a text file into `sources`, and returns the position of its first byte.
pub fn read(path: &Path, sources: &mut Sources) -> Result<Pos, Finding> {
    let file = File::open(path).map_err(|error| cannot_read(path, error))?;
    read_stream(&path.to_string_lossy(), &file, size_of(&file), sources)
}

/// Reads a stream into `sources` and returns its start position. `size` is its estimated length.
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

/// Returns a file's text. `None` if it is missing, unreadable, too large, binary or a special file.
pub fn text(path: &Path) -> Option<String> {
    // Read only regular files, because opening a FIFO would block until it has a writer.
    if !path.is_file() {
        return None;
    }
    let file = File::open(path).ok()?;
    decode(&file, size_of(&file)).ok()
}

/// Returns a file's text, or `None` if there is no such file. No finding can quote the text.
pub fn text_if_present(path: &Path) -> Result<Option<String>, ReadError> {
    match File::open(path) {
        Ok(file) => decode(&file, size_of(&file)).map(Some),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}

/// Reads a file as bytes, and fails if it is larger than `room` bytes.
pub fn read_bytes(path: &Path, room: usize) -> Result<Vec<u8>, Finding> {
    let content = first_bytes(path, room + 1).map_err(|error| cannot_read(path, error))?;
    if content.len() > room {
        return Err(limit_exceeded(Pos::NONE, ReadError::TooLarge));
    }
    Ok(content)
}

/// Reads up to `count` bytes of a file. They are not added to `Sources`, so no finding quotes them.
fn first_bytes(path: &Path, count: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut content = Vec::with_capacity(count.min(size_of(&file) + 1));
    file.take(count as u64).read_to_end(&mut content)?;
    Ok(content)
}

/// Opens a file of any size, to be read a piece at a time.
pub fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    Ok(BufReader::with_capacity(1 << 16, File::open(path)?))
}

/// Returns a file's size in bytes, or 0 if its metadata cannot be read.
pub fn length(path: &Path) -> usize {
    path.metadata()
        .map_or(0, |metadata| metadata.len() as usize)
}

fn size_of(file: &File) -> usize {
    file.metadata()
        .map_or(0, |metadata| metadata.len() as usize)
}

/// A file that was read for editing, with its original bytes for detecting concurrent changes.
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

    /// Returns the file's byte-order mark (empty if it has none), or `None` if it is not UTF-8.
    pub fn prefix(&self, sources: &Sources) -> Option<&[u8]> {
        let text = sources.text_from(self.start);
        self.bytes.strip_suffix(text.as_bytes())
    }
}
