//! Reads a kustomization's files, each once. A file that is missing or broken reads as empty.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::disk;
use crate::model::view::Text;
use crate::text::source::{INPUT_LIMIT, Pos, Quoting, Sources};
use crate::text::yaml::{self, Node};

/// What opening a file counts as, in bytes of the budget.
const FILE_COST: usize = 16 << 10;

pub struct Files<'a> {
    pub sources: &'a mut Sources,
    /// The start of each file that was read, by its real path.
    starts: HashMap<PathBuf, Option<Pos>>,
    working_folder: PathBuf,
    /// How many more bytes the replay may read or copy. Bases that include each other twice, or
    /// patches that copy values, would otherwise take exponential time.
    budget: usize,
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a mut Sources) -> Files<'a> {
        Files {
            sources,
            starts: HashMap::new(),
            working_folder: disk::resolved(".").unwrap_or_default(),
            budget: INPUT_LIMIT,
        }
    }

    /// Takes `bytes` from the budget, or returns `None` if the budget is used up.
    pub fn spend(&mut self, bytes: usize) -> Option<()> {
        self.budget = self.budget.saturating_sub(bytes);
        (self.budget > 0).then_some(())
    }

    /// Returns a file's text without adding it to the sources, so that no finding can quote it.
    pub fn text(&mut self, path: &Path) -> Option<String> {
        self.spend(FILE_COST + disk::length(path))?;
        disk::text(path)
    }

    /// Adds a file to the sources, and returns the position of its first byte.
    pub fn open(&mut self, path: &Path) -> Option<Pos> {
        self.spend(FILE_COST + disk::length(path))?;
        let path = disk::resolved(path)?;
        let name = relative_path(&self.working_folder, &path);
        let read = |path: &PathBuf| {
            let text = disk::text(path)?;
            self.sources.add(name.to_string_lossy(), text).ok()
        };
        *self.starts.entry(path).or_insert_with_key(read)
    }

    /// Parses the documents of a file for whose text `is_wanted` holds.
    pub fn wanted_documents(&mut self, path: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<Node> {
        let Some(start) = self.open(path) else {
            return Vec::new();
        };
        let text = self.sources.text_from(start);
        let mut documents = Vec::new();
        for range in yaml::split(text) {
            let piece = &text[range.clone()];
            if is_wanted(piece) {
                let parsed = yaml::parse(piece, start + range.start);
                documents.extend(parsed.unwrap_or_default().documents);
            }
        }
        self.spend(documents.iter().map(weight).sum());
        documents
    }

    pub fn documents(&mut self, path: &Path) -> Vec<Node> {
        self.wanted_documents(path, |_| true)
    }

    /// Parses the YAML in a string, such as an inline patch.
    pub fn inline_documents(&mut self, text: Text) -> Vec<Node> {
        let start = self.block_header(text).unwrap_or(text.pos());
        let Ok(parsed) = yaml::parse_embedded(text.or_empty(), start, self.sources) else {
            // The broken text may be a patch of a Secret.
            self.sources.restrict(text.pos(), Quoting::Nothing);
            return Vec::new();
        };
        self.spend(parsed.documents.iter().map(weight).sum());
        parsed.documents
    }

    /// Finds the `|` of a list's item, which has the position of the first line below the `|`.
    fn block_header(&self, text: Text) -> Option<Pos> {
        let first_line = text.or_empty().trim_start().lines().next()?;
        let written = self.sources.text_from(text.pos()).trim_start();
        if !written.starts_with(first_line) {
            return None;
        }
        let (start, document) = self.sources.document_around(text.pos())?;
        let above = document.get(..text.pos().offset_from(start)?)?;
        Some(start + above.rfind(['|', '>'])?)
    }
}

/// Estimates the bytes that a tree takes in memory.
pub fn weight(tree: &Node) -> usize {
    let mut bytes = 0;
    tree.walk(&mut |node| bytes += size_of::<Node>() + node.str().len());
    bytes
}

/// Returns the way from `folder` to `path`, which are both absolute and free of symlinks.
fn relative_path(folder: &Path, path: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    for ancestor in folder.ancestors() {
        if let Ok(rest) = path.strip_prefix(ancestor) {
            return way.join(rest);
        }
        way.push("..");
    }
    path.to_owned()
}
