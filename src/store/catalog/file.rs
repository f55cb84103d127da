//! One file of a catalog. Edits rewrite only the changed values, and preserve all other text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::format::Format;
use super::removal;
use crate::disk::Original;
use crate::finding::common::comments_lost;
use crate::finding::{Code, Finding};
use crate::model::catalog::decode::decode;
use crate::model::catalog::identity::identity;
use crate::model::catalog::{Blob, QUOTING};
use crate::model::kube::syntax_finding;
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node, edit};

#[derive(Debug)]
pub struct File {
    pub path: PathBuf,
    /// The file's content as read from the disk. `None` for a new file.
    original: Option<Original>,
    blobs: Vec<Node>,
    /// How many of `blobs` were read from the disk. Any later ones were added since.
    read_count: usize,
    /// The original value of each blob that has been replaced, by its index in `blobs`.
    replaced: BTreeMap<usize, Node>,
    /// The indexes of removed blobs. These blobs stay in `blobs`, so that no index shifts.
    removed: BTreeSet<usize>,
}

impl File {
    pub fn new(path: PathBuf) -> File {
        File {
            path,
            original: None,
            blobs: Vec::new(),
            read_count: 0,
            replaced: BTreeMap::new(),
            removed: BTreeSet::new(),
        }
    }

    pub fn read(path: &Path, sources: &mut Sources) -> Result<File, Finding> {
        let original = Original::read(path, sources)?;
        sources.restrict(original.start, QUOTING);
        let blobs = parse(sources.text_from(original.start), original.start)?;
        Ok(File {
            original: Some(original),
            read_count: blobs.len(),
            blobs,
            ..File::new(path.to_owned())
        })
    }

    /// Normalises the case of keys, since opm ignores case. Only for files that will not be saved.
    pub fn respell_keys(&mut self) {
        for blob in &mut self.blobs {
            decode(blob);
        }
    }

    pub fn blobs(&self) -> impl Iterator<Item = Blob<'_>> {
        self.blobs_from(0)
    }

    fn blobs_from(&self, first: usize) -> impl Iterator<Item = Blob<'_>> {
        let kept = (first..self.blobs.len()).filter(|index| !self.removed.contains(index));
        kept.map(|index| Blob::of(&self.blobs[index]))
    }

    pub fn blob(&self, index: usize) -> &Node {
        &self.blobs[index]
    }

    pub fn replace(&mut self, index: usize, blob: Node) {
        let old = std::mem::replace(&mut self.blobs[index], blob);
        if index < self.read_count && old != self.blobs[index] {
            self.replaced.entry(index).or_insert(old);
        }
    }

    pub fn push(&mut self, blob: Node) -> usize {
        self.blobs.push(blob);
        self.blobs.len() - 1
    }

    pub fn remove(&mut self, is_unwanted: impl Fn(Blob) -> bool) {
        for (index, blob) in self.blobs.iter_mut().enumerate() {
            if is_unwanted(Blob::of(blob)) {
                self.removed.insert(index);
                if let Some(original) = self.replaced.remove(&index) {
                    *blob = original;
                }
            }
        }
    }

    pub fn has(&self, index: usize) -> bool {
        !self.removed.contains(&index)
    }

    fn may_lose_text(&self) -> bool {
        !self.replaced.is_empty() || !self.removed.is_empty()
    }

    pub fn is_changed(&self) -> bool {
        self.may_lose_text() || self.blobs.len() > self.read_count
    }

    pub fn gains_a_release(&self) -> bool {
        let mut added = self.blobs_from(self.read_count);
        added.any(|blob| blob.as_release().is_some())
    }

    pub fn into_original_bytes(self) -> Option<Vec<u8>> {
        Some(self.original?.bytes)
    }

    /// Returns the file's edited content, after parsing it again to verify the edit.
    pub fn edited(
        &self,
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) -> Result<Vec<u8>, Finding> {
        let start = self.start();
        let prefix = match &self.original {
            Some(original) => original.prefix(sources).ok_or_else(|| not_utf8(original))?,
            None => &[],
        };
        let old_text = sources.text_from(start);
        let text = match self.new_text(old_text) {
            Some(text) if self.reads_back_from(&text) => text,
            _ => return Err(self.cannot_edit(old_text)),
        };

        if self.may_lose_text() {
            for offset in edit::lost_comments(old_text, &text) {
                findings.push(comments_lost(start + offset));
            }
        }
        Ok([prefix, text.as_bytes()].concat())
    }

    fn start(&self) -> Pos {
        match &self.original {
            Some(original) => original.start,
            None => Pos::NONE,
        }
    }

    fn reads_back_from(&self, text: &str) -> bool {
        let wanted = self.blobs().map(Blob::node);
        parse(text, Pos::NONE).is_ok_and(|blobs| blobs.iter().eq(wanted))
    }

    fn new_text(&self, old_text: &str) -> Option<String> {
        let mut text = self.with_replacements(old_text)?;
        let format = if self.read_count == 0 {
            Format::for_first_blob(&self.path, old_text)
        } else {
            Format::detect(old_text)
        };
        let newline = edit::line_ending(old_text);
        for blob in self.blobs_from(self.read_count) {
            if !text.is_empty() && !text.ends_with('\n') {
                text += newline;
            }
            text += &format.write(blob).replace('\n', newline);
        }
        Some(text)
    }

    fn with_replacements(&self, old_text: &str) -> Option<String> {
        let editor = edit::Editor::new(old_text).identifying(identity);
        let mut removed = Vec::new();
        for &index in self.removed.range(..self.read_count) {
            removed.push(self.blobs[index].pos.offset_from(self.start())?);
        }
        let mut replacements = removal::cuts(old_text, &removed)?;
        for (&index, old) in &self.replaced {
            let offset = old.pos.offset_from(self.start())?;
            replacements.push(editor.edit(offset, old, &self.blobs[index])?);
        }
        edit::apply(old_text, replacements)
    }

    fn cannot_edit(&self, text: &str) -> Finding {
        let first_replaced = self.replaced.values().next();
        let pos = first_replaced.map_or(self.start(), |old| old.pos);
        let cause = format!(
            "`{}` cannot be edited without changing something else in it",
            self.path.display()
        );
        Code::Uneditable.at(pos, cause).help(edit::remedy(text))
    }
}

fn parse(text: &str, start: Pos) -> Result<Vec<Node>, Finding> {
    let parsed = yaml::parse_stream(text, start).map_err(syntax_finding)?;
    Ok(parsed.documents)
}

fn not_utf8(original: &Original) -> Finding {
    let cause = format!(
        "`{}` is in UTF-16, which opm cannot read",
        original.path.display()
    );
    Code::Uneditable
        .at(original.start, cause)
        .help("save it as UTF-8")
}
