//! Reads a catalog of any size, by dropping each file's text once its blobs are summarised.
//!
//! A `Pos` is a 32-bit offset, too small for a catalog of several gigabytes, so a summary's `Pos`
//! is an index into `Scan::positions`. Files that have findings are read again to quote lines.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::{Purpose, report_strays};
use super::root::Root;
use super::stream::{self, Piece};
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::QUOTING;
use crate::parallel;
use crate::text::source::{INPUT_LIMIT, Pos, ReadError, Sources};
use crate::text::yaml::Node;

/// The data that stays in memory for one blob after its file's text is dropped.
#[derive(Debug, Default)]
pub struct Summary {
    /// The blob cut down to the fields that later checks need. `None` if they need nothing.
    pub outline: Option<Node>,
    pub findings: Vec<Finding>,
    /// Whether the blob could not be read in full, so that `outline` may be incomplete.
    pub is_partial: bool,
}

impl Summary {
    pub(super) fn of_unreadable(finding: Finding) -> Summary {
        Summary {
            outline: None,
            findings: vec![finding],
            is_partial: true,
        }
    }
}

/// A catalog's files, and a table that maps each `Pos` in a `Summary` to a file and an offset.
#[derive(Debug)]
pub struct Scan<'a> {
    root: &'a Root,
    files: Vec<PathBuf>,
    positions: Vec<FilePos>,
}

#[derive(Clone, Copy, Debug)]
struct FilePos {
    file: usize,
    /// The position within the file, where `Pos::FIRST` is the file's first byte.
    pos: Pos,
}

impl<'a> Scan<'a> {
    pub fn of(root: &'a Root, purpose: Purpose, report: &mut Report) -> Outcome<Scan<'a>> {
        let listing = root.list_files()?;
        report_strays(&listing, root, purpose, report);
        Ok(Scan {
            root,
            files: listing.files,
            positions: Vec::new(),
        })
    }

    /// Parses the files in parallel, and returns one `Summary` per blob in the catalog's order.
    pub fn summarise(&mut self, summarise: fn(Node) -> Summary) -> Vec<Summary> {
        let by_file = parallel::map(
            &self.files,
            |path| self.root.length_of(path),
            |path| summarise_file(self.root, path, summarise),
        );

        let mut all = Vec::new();
        for (file, summaries) in by_file.into_iter().enumerate() {
            let mut number = |pos| self.number(FilePos { file, pos });
            for mut summary in summaries {
                if let Some(outline) = &mut summary.outline {
                    outline.move_all(&mut number);
                }
                for pos in summary.findings.iter_mut().flat_map(positions_in) {
                    *pos = number(*pos);
                }
                all.push(summary);
            }
        }
        all
    }

    fn number(&mut self, file_pos: FilePos) -> Pos {
        self.positions.push(file_pos);
        Pos::FIRST + (self.positions.len() - 1)
    }

    fn file_pos(&self, number: Pos) -> Option<FilePos> {
        self.positions.get(number.offset_from(Pos::FIRST)?).copied()
    }

    /// The file that a position in a `Summary` points into.
    pub(super) fn file_of(&self, pos: Pos) -> Option<&Path> {
        Some(self.files.get(self.file_pos(pos)?.file)?)
    }

    /// Adds `findings` to `report`, and reads their files again to get the lines to quote.
    pub fn report(&self, mut findings: Vec<Finding>, report: &mut Report) {
        let mut by_file: BTreeMap<usize, BTreeMap<Pos, Vec<&mut Pos>>> = BTreeMap::new();
        for pos in findings.iter_mut().flat_map(positions_in) {
            if let Some(file_pos) = self.file_pos(*pos) {
                let in_file = by_file.entry(file_pos.file).or_default();
                in_file.entry(file_pos.pos).or_default().push(pos);
            }
        }

        for (file, uses) in by_file {
            let path = &self.files[file];
            let name = self.root.name_of(path);
            let mut sources = Sources::default();
            if let Ok(text) = read_text(self.root, path) {
                sources.add(&name, text).ok();
                sources.restrict(Pos::FIRST, QUOTING);
            }
            for (in_file, positions) in uses {
                let kept = match sources.place(in_file) {
                    Some(place) => report.sources.keep(&place),
                    None => report.sources.mention(&name),
                };
                positions.into_iter().for_each(|pos| *pos = kept);
            }
        }
        report.extend(findings);
    }
}

fn positions_in(finding: &mut Finding) -> impl Iterator<Item = &mut Pos> {
    let in_notes = finding.notes.iter_mut().map(|note| &mut note.pos);
    std::iter::once(&mut finding.pos).chain(in_notes)
}

fn summarise_file(root: &Root, path: &Path, summarise: fn(Node) -> Summary) -> Vec<Summary> {
    let of_piece = |piece: &Piece| {
        let mut warnings = Vec::new();
        let mut summary = match piece.parse(&mut warnings) {
            Ok(blob) => summarise(blob),
            Err(finding) => Summary::of_unreadable(finding),
        };
        summary.findings.extend(warnings);
        summary
    };
    let summaries = read_text(root, path).and_then(|text| {
        let pieces = stream::split(&text, Pos::FIRST)?;
        Ok(parallel::map(&pieces, |piece| piece.text.len(), of_piece))
    });
    summaries.unwrap_or_else(|finding| vec![Summary::of_unreadable(finding)])
}

/// Reads a catalog file as text. Keeps any byte-order mark, which affects how opm parses the file.
pub(super) fn read_text(root: &Root, path: &Path) -> Result<String, Finding> {
    if root.length_of(path) >= INPUT_LIMIT {
        return Err(too_large());
    }
    match String::from_utf8(root.read(path)?) {
        Ok(text) => Ok(text),
        // Accept invalid UTF-8 in a JSON file, as Go's JSON parser in opm does within strings.
        Err(error) if stream::starts_as_json(error.as_bytes()) => {
            Ok(String::from_utf8_lossy(error.as_bytes()).into_owned())
        }
        Err(_) => Err(not_utf8()),
    }
}

fn too_large() -> Finding {
    Code::LimitExceeded
        .at(Pos::FIRST, ReadError::TooLarge.to_string())
        .help("the limit is for each file, so split this file into several")
}

fn not_utf8() -> Finding {
    Code::Io
        .at(
            Pos::FIRST,
            "opm cannot read this file: it is not text in UTF-8",
        )
        .help("save it as UTF-8, or name it in `.indexignore`")
}
