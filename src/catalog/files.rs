//! A catalog's files. Only the documents that change are written anew, so the rest keep their comments and layout.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::finding::{Finding, Outcome, Report, say};
use crate::manifest::syntax_finding;
use crate::source::Pos;
use crate::yaml::{self, Node};

#[derive(Debug)]
pub struct Catalog {
    folder: PathBuf,
    files: Vec<File>,
}

#[derive(Debug)]
struct File {
    /// Within the folder.
    path: String,
    is_json: bool,
    pieces: Vec<Piece>,
}

#[derive(Debug)]
struct Piece {
    /// `None` once it has changed.
    text: Option<String>,
    blobs: Vec<Node>,
    /// Where its text has a line of comment.
    comment: Option<Pos>,
}

impl Catalog {
    pub fn empty(folder: &Path) -> Catalog {
        Catalog { folder: folder.to_owned(), files: Vec::new() }
    }

    /// Like opm, it reads every file that no `.indexignore` names.
    pub fn read(folder: &Path, report: &mut Report) -> Outcome<Catalog> {
        let mut catalog = Catalog::empty(folder);
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.standard_filters(false)
            .hidden(true)
            .follow_links(true)
            .add_custom_ignore_filename(".indexignore")
            .sort_by_file_path(Ord::cmp);
        for entry in walk.build() {
            let path = entry.map_err(|error| say::cannot_read(Pos::NONE, folder.display(), error))?.into_path();
            if path.is_file() {
                let start = disk::read(&path, &mut report.sources)?;
                let inner = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
                catalog.files.push(File::parse(inner, report.sources.text_from(start), start)?);
            }
        }
        report.extend(
            catalog.blobs().filter(|blob| blob["schema"].str().is_empty()).map(|blob| say::no_schema(blob.pos)),
        );
        report.stop_on_errors().map(|()| catalog)
    }

    pub fn blobs(&self) -> impl Iterator<Item = &Node> {
        self.files.iter().flat_map(|file| &file.pieces).flat_map(|piece| &piece.blobs)
    }

    pub fn find(&self, schema: &str, package: &str, name: &str) -> Option<&Node> {
        self.blobs().find(|blob| identity(blob) == (schema, package, name))
    }

    /// Replaces the entry of the same identity. A new one goes into the file that declares its package.
    pub fn put(&mut self, blob: Node) {
        for piece in self.files.iter_mut().flat_map(|file| &mut file.pieces) {
            if let Some(old) = piece.blobs.iter_mut().find(|old| identity(old) == identity(&blob)) {
                if *old != blob {
                    (*old, piece.text) = (blob, None);
                }
                return;
            }
        }
        let package = identity(&blob).1;
        let path = format!("{package}/catalog.yaml");
        let declares = |file: &File| {
            file.pieces.iter().flat_map(|it| &it.blobs).any(|it| identity(it) == (super::PACKAGE, package, package))
        };
        let index = self
            .files
            .iter()
            .position(declares)
            .or(self.files.iter().position(|file| Path::new(&file.path) == Path::new(&path)));
        let index = index.unwrap_or_else(|| {
            self.files.push(File { path, is_json: false, pieces: Vec::new() });
            self.files.len() - 1
        });
        self.files[index].pieces.push(Piece { text: None, blobs: vec![blob], comment: None });
    }

    /// The comments in documents that are written anew.
    pub fn lost_comments(&self) -> impl Iterator<Item = Pos> {
        self.files
            .iter()
            .flat_map(|file| &file.pieces)
            .filter(|piece| piece.text.is_none())
            .filter_map(|piece| piece.comment)
    }

    /// Returns how many files changed.
    pub fn write(&self) -> Result<usize, Finding> {
        let changed = self.files.iter().filter(|file| file.pieces.iter().any(|piece| piece.text.is_none()));
        let texts: Vec<_> = changed.map(|file| (file.path.as_str(), file.text())).collect();
        let mut changes = disk::Changes::default();
        for (path, text) in &texts {
            changes.write(self.folder.join(path), text.as_bytes());
        }
        changes.commit()
    }
}

fn identity(blob: &Node) -> (&str, &str, &str) {
    let (schema, name) = (blob["schema"].str(), blob["name"].str());
    (schema, if schema == super::PACKAGE { name } else { blob["package"].str() }, name)
}

impl File {
    fn parse(path: String, text: &str, start: Pos) -> Result<File, Finding> {
        let mut pieces = Vec::new();
        for range in yaml::split(text) {
            let blobs = yaml::parse(&text[range.clone()], start + range.start).map_err(syntax_finding)?.documents;
            let comment = yaml::comment_in(&text[range.clone()]).map(|offset| start + range.start + offset);
            pieces.push(Piece { text: Some(text[range].to_owned()), blobs, comment });
        }
        Ok(File { path, is_json: text.trim_start().starts_with('{'), pieces })
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for piece in &self.pieces {
            if !text.is_empty()
                && !text.ends_with('\n')
                && piece.text.as_ref().is_none_or(|next| !next.starts_with(['\r', '\n']))
            {
                text.push('\n');
            }
            let written =
                |blob| if self.is_json { super::to_json(blob) } else { format!("---\n{}", yaml::write(blob)) };
            text += &piece.text.clone().unwrap_or_else(|| piece.blobs.iter().map(written).collect());
        }
        text
    }
}
