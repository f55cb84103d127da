//! Reads and updates the image lock file, which maps image tags to digests. Only changed entries
//! are rewritten, so comments in the file survive.

use std::path::{Path, PathBuf};

use crate::disk::{self, Original};
use crate::finding::{Code, Finding, Report, common};
use crate::model::kube;
use crate::model::olm::images::lock::{self, Entries};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node, edit};

#[derive(Debug)]
pub struct ImageLock {
    pub path: PathBuf,
    /// The digest of each image, including the changes made during this run.
    pub entries: Entries,
    as_read: Entries,
    /// The file as it was read, or `None` if it does not exist yet.
    original: Option<Original>,
    /// The file's parsed YAML. Null if the file is missing, empty or has only comments.
    tree: Node,
}

/// The old and new contents of an image lock file that needs rewriting.
#[derive(Debug)]
pub struct LockUpdate {
    pub path: PathBuf,
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

impl ImageLock {
    pub fn read(path: &Path, sources: &mut Sources) -> Result<ImageLock, Finding> {
        let mut original = None;
        let mut tree = Node::default();
        if disk::exists(path) {
            let file = Original::read(path, sources)?;
            // Call `read_tree` only for its check that the file has no second YAML document.
            kube::read_tree(file.start, sources)?;
            tree = parse(sources.text_from(file.start), file.start)?;
            original = Some(file);
        }

        let entries = lock::read(&tree)?;
        Ok(ImageLock {
            path: path.to_owned(),
            as_read: entries.clone(),
            entries,
            original,
            tree,
        })
    }

    /// Returns the file's new contents, or `None` if no entry changed.
    pub fn into_update(self, report: &mut Report) -> Result<Option<LockUpdate>, Finding> {
        if self.entries == self.as_read {
            return Ok(None);
        }
        let new = match &self.original {
            Some(original) => self.edited(original, report)?,
            None => lock::text_of(&self.entries).into_bytes(),
        };
        Ok(Some(LockUpdate {
            path: self.path,
            old: self.original.map(|original| original.bytes),
            new,
        }))
    }

    fn edited(&self, original: &Original, report: &mut Report) -> Result<Vec<u8>, Finding> {
        let old_text = report.sources.text_from(original.start);
        let new_text = self.edit(old_text, original.start);
        let Some(new_text) = new_text.filter(|text| self.has_same_entries(text)) else {
            let cause = "the image lock cannot be edited without changing something else in it";
            let fix = edit::remedy(old_text);
            return Err(Code::Uneditable.at(original.start, cause).help(fix));
        };
        for offset in edit::lost_comments(old_text, &new_text) {
            report.add(common::comments_lost(original.start + offset));
        }

        let prefix = original.prefix(&report.sources).unwrap_or_default();
        Ok([prefix, new_text.as_bytes()].concat())
    }

    fn edit(&self, text: &str, start: Pos) -> Option<String> {
        if self.tree.is_null() {
            let is_ended = text.is_empty() || text.ends_with('\n');
            let gap = if is_ended { "" } else { "\n" };
            let added = format!("{gap}{}", lock::text_of(&self.entries));
            return Some(text.to_owned() + &added.replace('\n', edit::line_ending(text)));
        }

        let offset = self.tree.pos.offset_from(start)?;
        let new = lock::tree_of(&self.entries);
        let replacement = edit::Editor::new(text).edit(offset, &self.tree, &new)?;
        edit::apply(text, vec![replacement])
    }

    fn has_same_entries(&self, text: &str) -> bool {
        let entries = parse(text, Pos::NONE).and_then(|tree| lock::read(&tree));
        entries.is_ok_and(|entries| entries == self.entries)
    }
}

fn parse(text: &str, start: Pos) -> Result<Node, Finding> {
    let mut parsed = yaml::parse_stream(text, start).map_err(kube::syntax_finding)?;
    // Refuse duplicate keys, since a git merge can leave one image with two digests.
    if let Some((key, pos)) = parsed.repeated_keys.first() {
        return Err(Code::LockInvalid
            .at(*pos, format!("`{key}` is given twice"))
            .help("remove one of them"));
    }
    Ok(parsed.documents.pop().unwrap_or_default())
}
