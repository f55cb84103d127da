//! Reads an `olm.template.basic` file, so that its entries can be edited like a catalog's blobs.

use std::path::Path;

use super::file::File;
use crate::disk;
use crate::finding::{Code, Finding};
use crate::model::catalog::edit;
use crate::model::catalog::template::{Template, TemplateKind};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;

pub fn is_basic_template(path: &Path) -> bool {
    disk::is_file(path) && read_basic_template(path, &mut Sources::default()).is_ok()
}

/// Whether `path` is a file that holds a template of any kind, and not a catalog's blobs.
pub fn is_template(path: &Path) -> bool {
    let has_template = |file: File| {
        file.blobs()
            .any(|it| Template::of(it.node()).kind().is_some())
    };
    disk::is_file(path) && File::read(path, &mut Sources::default()).is_ok_and(has_template)
}

/// Creates a basic template with no entries, in memory only.
pub(super) fn new_basic_template(path: &Path) -> File {
    let mut file = File::new(path.to_owned());
    file.push(edit::new_template());
    file
}

/// Reads a file, and fails unless it is a single basic template document with a list of entries.
pub(super) fn read_basic_template(path: &Path, sources: &mut Sources) -> Result<File, Finding> {
    let file = File::read(path, sources)?;
    let documents: Vec<_> = file.blobs().map(|it| Template::of(it.node())).collect();
    let [template] = documents[..] else {
        return Err(no_template(path));
    };
    match template.kind() {
        Some(TemplateKind::Basic) if template.entries().node().is_seq() => Ok(file),
        Some(TemplateKind::Basic) => Err(no_entries(template)),
        Some(kind) => Err(other_kind(template, kind)),
        None => Err(no_template(path)),
    }
}

/// Copies a template's entries into an in-memory `File`, one blob each, which is never saved.
pub(super) fn entries_of(template: &File) -> File {
    let mut entries = File::new(template.path.clone());
    for entry in Template::of(template.blob(0)).entries() {
        entries.push(Node::from(entry));
    }
    entries
}

fn no_template(path: &Path) -> Finding {
    let cause = format!(
        "a catalog is a folder, and `{}` is a file that is no basic template",
        path.display()
    );
    Code::Io
        .at(Pos::NONE, cause)
        .help("name the catalog's folder, or a file with `schema: olm.template.basic`")
}

fn no_entries(template: Template) -> Finding {
    Code::Uneditable
        .at(template, "the template has no list `entries`")
        .help("write that key in lower case, with `[]` if there are none yet")
}

fn other_kind(template: Template, kind: TemplateKind) -> Finding {
    let cause = format!(
        "the channels of an `{}` template are only known once it is rendered",
        kind.schema_name()
    );
    Code::Uneditable
        .at(template, cause)
        .help("edit its images by hand, or name a rendered catalog")
}
