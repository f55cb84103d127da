//! Reads the files in a bundle's `metadata/`.

use std::path::Path;

use super::text::read_text;
use crate::disk;
use crate::finding::Report;
use crate::model::kube;
use crate::model::olm::bundle::{Files, Metadata, no_metadata};
use crate::model::olm::layout::ANNOTATIONS;
use crate::model::olm::metadata_file::MetadataFile;
use crate::text::source::{Pos, Quoting};
use crate::text::yaml::{self, Node};

pub fn read_metadata(name: &str, files: &Files, report: &mut Report) -> Metadata {
    let mut metadata = Metadata::default();
    let lacks_annotations = !files.contains_key(ANNOTATIONS);
    if lacks_annotations {
        metadata.annotations.pos = report.sources.mention(format!("{name}/{ANNOTATIONS}"));
    }

    for (path, content) in files {
        if !path.starts_with("metadata/") || !disk::has_yaml_name(Path::new(path)) {
            continue;
        }
        let Some(start) = read_text(&format!("{name}/{path}"), content, report) else {
            continue;
        };
        report.sources.restrict(start, quoting_of(path));
        let tree = read_tree(start, report);
        let file = MetadataFile::of(&tree);

        if path == ANNOTATIONS {
            metadata.read_annotations(file, report);
        } else if lacks_annotations && file.names_a_package() {
            // Without `annotations.yaml`, opm reads annotations from another file. OLM v1 does not.
            report.add(no_metadata(start));
            metadata.read_annotations(file, report);
        }
        metadata.read_lists(file, report);
    }
    metadata
}

/// Whether findings may quote a metadata file. One with an unexpected name may be private.
fn quoting_of(path: &str) -> Quoting {
    let usual = ["annotations", "dependencies", "properties"];
    if usual.iter().any(|name| path.contains(name)) {
        Quoting::Any
    } else {
        Quoting::Nothing
    }
}

fn read_tree(start: Pos, report: &mut Report) -> Node {
    match kube::read_tree(start, &report.sources) {
        Ok(tree) => tree,
        Err(finding) => {
            report.add(finding);
            let document = first_document(report.sources.text_from(start), start);
            document.unwrap_or_default().placed(start)
        }
    }
}

/// Parses the first YAML document of a metadata file, which is the only one that opm reads.
fn first_document(text: &str, start: Pos) -> Option<Node> {
    for range in yaml::split(text) {
        let piece_start = start + range.start;
        let parsed = yaml::parse(&text[range], piece_start).ok()?;
        if let Some(document) = parsed.documents.into_iter().next() {
            return Some(document);
        }
    }
    None
}
