//! Saves an image to a folder in the OCI image layout format, which skopeo, crane and Podman read.

use std::collections::HashMap;
use std::path::Path;

use oci_spec::image::{ANNOTATION_REF_NAME, ImageIndex, MediaType};

use super::Image;
use crate::disk::{self, Changes};
use crate::finding::{Code, Finding};
use crate::model::view::{Dict, List, Text, views};
use crate::text::source::{INPUT_LIMIT, Pos};
use crate::text::yaml::Node;

views! {
    /// A view of the layout's `index.json`. The `ImageIndex` type would drop unknown fields.
    Index {
        entries: List<IndexEntry> = "manifests";
    }

    IndexEntry {
        annotations: Dict<Text> = "annotations";
    }
}

/// Adds `image` to the OCI layout in `folder` under `tag`. Entries for other tags are unchanged.
pub fn write_layout(folder: &Path, image: &Image, tag: &str) -> Result<(), Finding> {
    let _lock = disk::lock_target(folder);

    let index_path = folder.join("index.json");
    let mut old_content = None;
    let mut index = Node::of(&ImageIndex::default());
    if disk::exists(&index_path) {
        let content = disk::read_bytes(&index_path, INPUT_LIMIT)?;
        index = parse_index(&content).ok_or_else(|| not_an_index(&index_path))?;
        old_content = Some(content);
    }
    point_tag_at(&mut index, tag, image);
    let new_content = index.to_json();

    let mut changes = Changes::default();
    let manifests = image.listed.iter().chain([&image.manifest]);
    for blob in image.blobs.iter().chain(manifests) {
        let path = folder.join("blobs").join(blob.digest.replace(':', "/"));
        changes.write(path, &blob.content);
    }
    let marker_path = folder.join("oci-layout");
    if !disk::exists(&marker_path) {
        changes.write(marker_path, br#"{"imageLayoutVersion":"1.0.0"}"#);
    }
    // Write `index.json` last, so that it never refers to a blob that has not been written yet.
    changes.edit(index_path, old_content.as_deref(), new_content.as_bytes());
    changes.commit()?;
    Ok(())
}

fn point_tag_at(index: &mut Node, tag: &str, image: &Image) {
    let mut entries = Vec::new();
    for entry in Index::of(index).entries() {
        if entry.annotations().at(ANNOTATION_REF_NAME).get() != Some(tag) {
            entries.push(Node::from(entry));
        }
    }

    let annotations = HashMap::from([(ANNOTATION_REF_NAME.to_owned(), tag.to_owned())]);
    let mut ours = image.manifest.descriptor(image.media_type());
    ours.set_annotations(Some(annotations));
    entries.push(Node::of(&ours));

    index.set("manifests", entries);
    index.set("mediaType", MediaType::ImageIndex.to_string());
}

fn parse_index(content: &[u8]) -> Option<Node> {
    let is_index = ImageIndex::from_reader(content).is_ok();
    if !is_index {
        return None;
    }
    let text = str::from_utf8(content).ok()?;
    Node::from_json(text).ok()
}

fn not_an_index(path: &Path) -> Finding {
    let cause = format!("`{}` is not the index of an image layout", path.display());
    Code::Io
        .at(Pos::NONE, cause)
        .help("name another folder in `--oci-layout`")
}
