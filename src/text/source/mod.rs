//! Stores the text of the input files, and maps positions in it to files, lines and columns.

mod layout;
mod saved_place;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::Add;
use std::sync::OnceLock;

use encoding_rs_io::DecodeReaderBytesBuilder;

use layout::Layout;
pub use layout::{BYTE_ORDER_MARK, document_ranges};
use saved_place::SavedPlace;

/// The most bytes of input that one run reads in total. For a catalog, the limit is per file.
pub const INPUT_LIMIT: usize = 256 << 20;
/// The most bytes of a catalog to hold in memory at once, so that offsets fit in a 32-bit `Pos`.
const CATALOG_LIMIT: usize = 3 << 30;

/// A source position: a 32-bit offset into all input files laid end to end. `Sources` resolves it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos(u32);

impl Pos {
    /// The position of anything that was not read from a file.
    pub const NONE: Pos = Pos(0);
    pub const FIRST: Pos = Pos(1);

    /// Returns the number of bytes from `start` to this position, or `None` if `start` is later.
    pub fn offset_from(self, start: Pos) -> Option<usize> {
        self.0.checked_sub(start.0).map(|offset| offset as usize)
    }

    pub fn or(self, fallback: Pos) -> Pos {
        if self == Pos::NONE { fallback } else { self }
    }
}

/// Anything that has a source position, so that a finding can point at it.
pub trait Placed {
    fn pos(&self) -> Pos;
}

impl Placed for Pos {
    fn pos(&self) -> Pos {
        *self
    }
}

impl<T: Placed> Placed for &T {
    fn pos(&self) -> Pos {
        (**self).pos()
    }
}

impl Add<usize> for Pos {
    type Output = Pos;

    fn add(self, offset: usize) -> Pos {
        if self == Pos::NONE {
            self
        } else {
            Pos(self.0 + offset as u32)
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("the input is larger than the limit of 256 MiB")]
    TooLarge,
    #[error("the catalog is larger than the 3 GiB that this command can hold")]
    CatalogTooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Reads a stream of UTF-8, or of UTF-16 with a byte-order mark, preallocating `size` bytes.
pub fn decode(reader: impl Read, size: usize) -> Result<String, ReadError> {
    let mut text = String::with_capacity(size.min(INPUT_LIMIT));
    let decoder = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader);
    decoder.take(INPUT_LIMIT as u64).read_to_string(&mut text)?;
    if text.len() >= INPUT_LIMIT {
        Err(ReadError::TooLarge)
    } else {
        Ok(text)
    }
}

/// Which YAML documents of a file a finding may quote. Likely secrets are never quoted.
#[derive(Clone, Copy, Debug)]
pub enum Quoting {
    Any,
    /// Quote only documents with this word in any case, such as `kind`. Others might hold secrets.
    With(&'static str),
    Nothing,
}

#[derive(Debug)]
struct File {
    name: String,
    text: String,
    start: Pos,
    layout: OnceLock<Layout>,
    quoting: Quoting,
    /// Set if this entry is not a whole file, but one location saved from a file that was freed.
    saved_place: Option<Box<SavedPlace>>,
}

/// The names and text of all the files that this run has read.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<File>,
    objects: BTreeMap<Pos, String>,
    traces: BTreeMap<Pos, Trace>,
    holds_catalog: bool,
}

/// Where the author wrote something that was read from a stream, such as kustomize's output.
#[derive(Clone, Copy, Debug)]
pub enum Trace {
    /// The line that holds the value.
    Value(Pos),
    /// The object that the value belongs to, because no line is known to hold the value.
    Object(Pos),
}

/// A source position resolved for display: its file name, line, column and surrounding text.
#[derive(Debug)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    pub object: Option<&'a str>,
    /// The chart template that produced the document, according to Helm's `# Source:` comment.
    pub template: Option<&'a str>,
    /// The source line to quote, or `None` if it may contain a secret.
    pub excerpt: Option<Excerpt<'a>>,
    /// The value's place in the stream, if only its object was traced to this file.
    pub built: Option<Box<Place<'a>>>,
}

impl<'a> Place<'a> {
    /// Whether the text came from a stream such as `<stdin>`, rather than from a file on disk.
    pub fn is_piped(&self) -> bool {
        self.file.starts_with('<')
    }

    /// For piped Helm output, returns the chart template's name to show instead of `<stdin>`.
    pub fn piped_template(&self) -> Option<&'a str> {
        self.template
            .filter(|name| self.is_piped() && !name.is_empty())
    }
}

/// A line of source text, split into the text before a position and the text after it.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

impl Sources {
    /// Stores a file's text and returns the position of its first byte.
    pub fn add(&mut self, name: impl Into<String>, text: String) -> Result<Pos, ReadError> {
        let start = match self.files.last() {
            Some(last) => last.start + (last.text.len() + 1),
            None => Pos::FIRST,
        };
        let total = start.0 as usize + text.len();
        if total > CATALOG_LIMIT {
            return Err(ReadError::CatalogTooLarge);
        }
        if total > INPUT_LIMIT && !self.holds_catalog {
            return Err(ReadError::TooLarge);
        }
        self.files.push(File {
            name: name.into(),
            text,
            start,
            layout: OnceLock::new(),
            quoting: Quoting::Any,
            saved_place: None,
        });
        Ok(start)
    }

    /// Makes `INPUT_LIMIT` apply to each file instead of to the total, since catalogs are large.
    pub fn make_room_for_catalog(&mut self) {
        self.holds_catalog = true;
    }

    /// Copies a location from another `Sources`, so that it stays valid after that one is dropped.
    pub fn keep(&mut self, place: &Place) -> Pos {
        let pos = self.mention(place.file);
        if pos != Pos::NONE
            && let Some(file) = self.files.last_mut()
        {
            file.saved_place = Some(Box::new(SavedPlace::of(place)));
        }
        pos
    }

    /// Registers a file name with no text, and returns a position by which a finding can name it.
    pub fn mention(&mut self, name: impl Into<String>) -> Pos {
        self.add(name, String::new()).unwrap_or_default()
    }

    /// Records the name of the Kubernetes object that starts at `start`, for findings to show.
    pub fn name_object(&mut self, start: Pos, name: String) {
        self.objects.insert(start, name);
    }

    /// Returns the `Kind/name` of each object in the file that contains `pos`.
    pub fn objects_beside(&self, pos: Pos) -> impl Iterator<Item = &str> {
        let file = self.index_of(pos);
        let objects = self.objects.iter();
        let beside = objects.filter(move |(start, _)| self.index_of(**start) == file);
        beside.map(|(_, name)| name.as_str())
    }

    /// Makes `place` resolve `piped`, a position in a stream, to where its author wrote it.
    pub fn add_trace(&mut self, piped: Pos, trace: Trace) {
        self.traces.insert(piped, trace);
    }

    /// Restricts which lines findings may quote from the file that contains `pos`.
    pub fn restrict(&mut self, pos: Pos, quoting: Quoting) {
        if let Some(index) = self.index_of(pos) {
            self.files[index].quoting = quoting;
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    /// Returns the text from `pos` to the end of its file.
    pub fn text_from(&self, pos: Pos) -> &str {
        match self.find(pos) {
            Some((file, offset)) => file.text.get(offset..).unwrap_or_default(),
            None => "",
        }
    }

    /// Returns the start position and the text of the YAML document that contains `pos`.
    pub fn document_around(&self, pos: Pos) -> Option<(Pos, &str)> {
        let (file, offset) = self.find(pos)?;
        let layout = file.layout.get_or_init(|| Layout::of(&file.text));
        let document = layout.document_at(offset);
        Some((file.start + document.start(), document.text(&file.text)))
    }

    /// Resolves `pos` to its file, line and column, with the line's text if that is safe to show.
    /// A traced position resolves to the author's file, and keeps the name of the built object.
    pub fn place(&self, pos: Pos) -> Option<Place<'_>> {
        let read = self.place_as_read(pos)?;
        match self.traces.get(&pos) {
            None => Some(read),
            Some(&Trace::Value(value)) => {
                let written = self.place_as_read(value)?;
                Some(Place {
                    object: read.object,
                    // A line of a patch may not show that it sets a secret, as the built line does.
                    excerpt: read.excerpt.and(written.excerpt),
                    ..written
                })
            }
            Some(&Trace::Object(object)) => Some(Place {
                object: read.object,
                excerpt: None,
                built: Some(Box::new(read)),
                ..self.place_as_read(object)?
            }),
        }
    }

    fn place_as_read(&self, pos: Pos) -> Option<Place<'_>> {
        let (file, offset) = self.find(pos)?;
        if let Some(saved_place) = &file.saved_place {
            return Some(saved_place.place_in(&file.name));
        }
        let text = &file.text;
        let layout = file.layout.get_or_init(|| Layout::of(text));

        let (line, excerpt) = layout.line_at(text, offset);
        let line_start = offset - excerpt.before.len();
        let document = layout.document_at(offset);
        let document_start = file.start + document.start();
        let object = self.objects.range(document_start..=pos).next_back();
        let is_quotable = match file.quoting {
            Quoting::Any => true,
            Quoting::With(word) => document.has_word(text, word),
            Quoting::Nothing => false,
        };
        let may_be_shown = is_quotable && !layout.is_confidential(text, offset);
        Some(Place {
            file: &file.name,
            line,
            column: layout.count_characters(text, line_start..offset) + 1,
            object: object.map(|(_, name)| name.as_str()),
            template: document.template(text),
            excerpt: may_be_shown.then_some(excerpt),
            built: None,
        })
    }

    /// Returns the file that contains `pos`, and the byte offset of `pos` within that file.
    fn find(&self, pos: Pos) -> Option<(&File, usize)> {
        let file = &self.files[self.index_of(pos)?];
        let offset = pos.offset_from(file.start)?;
        Some((file, offset.min(file.text.len())))
    }

    fn index_of(&self, pos: Pos) -> Option<usize> {
        let begun = self.files.partition_point(|file| file.start <= pos);
        begun.checked_sub(1)
    }
}
