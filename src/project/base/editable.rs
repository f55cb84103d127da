//! Edits a base CSV file in place. Only changed values are rewritten, so its comments survive.

use std::path::Path;

use crate::disk::{self, Original};
use crate::finding::{Code, Finding, Outcome, Report, common};
use crate::model::kube::Object;
use crate::model::olm::base::{crd_lists_pos, identity, may_hold_csv, tidied};
use crate::text::source::Pos;
use crate::text::yaml::{self, Node, edit};

/// A parsed base CSV, with the original contents of its file.
#[derive(Debug)]
pub struct EditableBase {
    pub original: Original,
    pub csv: Object,
}

impl EditableBase {
    /// Reads the package's base CSV from a kustomize folder. Returns `None` if the file is missing.
    pub fn read(
        kustomize_dir: &Path,
        package: &str,
        report: &mut Report,
    ) -> Outcome<Option<EditableBase>> {
        let path = super::path(kustomize_dir, package);
        if !disk::exists(&path) {
            return Ok(None);
        }

        let original = Original::read(&path, &mut report.sources)?;
        let csv = read_tidied(original.start, package, report)?;
        Ok(Some(EditableBase { original, csv }))
    }

    /// Returns the file's contents, edited so that its CSV equals `new`.
    pub fn edited(
        &self,
        new: &Object,
        package: &str,
        report: &mut Report,
    ) -> Result<Vec<u8>, Finding> {
        if self.csv.node == new.node {
            return Ok(self.original.bytes.clone());
        }

        let start = self.original.start;
        let old_text = report.sources.text_from(start);
        let Some(new_text) = self.replace_csv(old_text, new, package) else {
            return Err(self.cannot_edit(old_text));
        };
        for offset in edit::lost_comments(old_text, &new_text) {
            report.add(common::comments_lost(start + offset));
        }

        let prefix = self.original.prefix(&report.sources).unwrap_or_default();
        Ok([prefix, new_text.as_bytes()].concat())
    }

    /// Edits the CSV in `old_text`. `None` if the result is not `new`, or other documents changed.
    fn replace_csv(&self, old_text: &str, new: &Object, package: &str) -> Option<String> {
        let offset = self.csv.node.pos.offset_from(self.original.start)?;
        let editor = edit::Editor::new(old_text).identifying(identity);
        let replacement = editor.edit(offset, &self.csv.node, &new.node)?;
        let new_text = edit::apply(old_text, vec![replacement])?;

        if other_documents(&new_text) != other_documents(old_text) {
            return None;
        }
        if read_back(&new_text, package)?.node != new.node {
            return None;
        }
        Some(new_text)
    }

    fn cannot_edit(&self, text: &str) -> Finding {
        let cause = "the base cannot be edited without changing something else in it";
        Code::Uneditable
            .at(crd_lists_pos(&self.csv), cause)
            .help(edit::remedy(text))
    }
}

fn read_tidied(start: Pos, package: &str, report: &mut Report) -> Outcome<Object> {
    let (csv, _) = super::read(start, package, report)?;
    Ok(tidied(csv))
}

fn read_back(text: &str, package: &str) -> Option<Object> {
    let mut scratch = Report::default();
    let start = scratch.sources.add("", text.to_owned()).ok()?;
    read_tidied(start, package, &mut scratch).ok()
}

/// Parses the YAML documents in `text`, leaving out CSVs and lists that may contain a CSV.
fn other_documents(text: &str) -> Vec<Node> {
    let mut documents = Vec::new();
    for range in yaml::split(text) {
        if let Ok(parsed) = yaml::parse(&text[range], Pos::NONE) {
            documents.extend(parsed.documents);
        }
    }
    documents.retain(|document| !may_hold_csv(document));
    documents
}
