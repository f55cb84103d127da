//! The file that holds the base. Only the values that change are written anew, so all else in it survives.

use std::path::Path;

use crate::disk::Original;
use crate::finding::{Code, Finding, Outcome, Report, say};
use crate::model::kube::Object;
use crate::project::base;
use crate::text::source::Pos;
use crate::text::yaml::{self, Node, edit};

#[derive(Debug)]
pub struct EditableBase {
    pub original: Original,
    pub csv: Object,
}

impl EditableBase {
    /// `None` if the folder has no base for the package.
    pub fn read(
        kustomize_dir: &Path,
        package: &str,
        report: &mut Report,
    ) -> Outcome<Option<EditableBase>> {
        let path = base::path(kustomize_dir, package);
        if !path.exists() {
            return Ok(None);
        }
        let original = Original::read(&path, &mut report.sources)?;
        let csv = base::tidied(base::read(original.start, package, report)?.0);
        Ok(Some(EditableBase { original, csv }))
    }

    /// The file's bytes with `new` as its CSV.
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
        let replacement = self
            .csv
            .pos
            .offset_from(start)
            .and_then(|at| edit::Editor::new(old_text).edit(at, &self.csv, new));
        let text = replacement.and_then(|replacement| edit::apply(old_text, vec![replacement]));
        let is_right = |text: &String| {
            other_documents(text) == other_documents(old_text)
                && read_back(text, package).as_ref() == Some(&new.node)
        };
        let text = text
            .filter(is_right)
            .ok_or_else(|| self.cannot_edit(old_text))?;
        let lost = edit::lost_comments(old_text, &text);
        let prefix = self.original.prefix(&report.sources).unwrap_or_default();
        report.extend(
            lost.into_iter()
                .map(|offset| say::comments_lost(start + offset)),
        );
        Ok([prefix, text.as_bytes()].concat())
    }

    fn cannot_edit(&self, text: &str) -> Finding {
        let cause = "the base cannot be edited without changing something else in it";
        let pos = self.csv.pos_of("spec.customresourcedefinitions");
        Code::Uneditable.at(pos, cause).help(edit::remedy(text))
    }
}

fn read_back(text: &str, package: &str) -> Option<Node> {
    let mut scratch = Report::default();
    let start = scratch.sources.add("", text.to_owned()).ok()?;
    Some(base::tidied(base::read(start, package, &mut scratch).ok()?.0).node)
}

/// Those that are no CSV, and no list that may hold it.
fn other_documents(text: &str) -> Vec<Node> {
    let pieces = yaml::split(text)
        .into_iter()
        .filter_map(|range| yaml::parse(&text[range], Pos::NONE).ok());
    let documents = pieces.flat_map(|parsed| parsed.documents);
    documents
        .filter(|it| it["kind"].str() != "ClusterServiceVersion" && !it["items"].is_seq())
        .collect()
}
