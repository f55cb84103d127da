//! Saves an image to a folder in the OCI image layout format, which skopeo, crane and Podman read.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use oci_spec::image::{ANNOTATION_REF_NAME, ImageIndex, MediaType};

use super::{DigestCheck, Image};
use crate::disk::{self, Changes};
use crate::finding::{Code, Finding};
use crate::model::view::{Dict, List, Text, views};
use crate::text::source::{INPUT_LIMIT, Pos};
use crate::text::yaml::Node;

const INDEX_FILE: &str = "index.json";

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

    let (mut index, old_content) = read_index(folder)?;
    point_tag_at(&mut index, tag, image);
    let new_content = index.to_json();

    let mut changes = Changes::default();
    let manifests = image.listed.iter().chain([&image.manifest]);
    for blob in image.blobs.iter().chain(manifests) {
        changes.write(blob_path(folder, &blob.digest), &blob.content);
    }
    let marker_path = folder.join("oci-layout");
    if !disk::exists(&marker_path) {
        changes.write(marker_path, br#"{"imageLayoutVersion":"1.0.0"}"#);
    }
    // Write `index.json` last, so that it never refers to a blob that has not been written yet.
    changes.edit(
        folder.join(INDEX_FILE),
        old_content.as_deref(),
        new_content.as_bytes(),
    );
    changes.commit()?;
    Ok(())
}

/// Fails if `write_layout` would refuse the folder, so that a caller can know before it adds blobs.
pub fn check_layout(folder: &Path) -> Result<(), Finding> {
    read_index(folder)?;
    Ok(())
}

pub fn blob_path(layout: &Path, digest: &str) -> PathBuf {
    layout.join("blobs").join(digest.replace(':', "/"))
}

/// Whether the layout has this blob, undamaged.
pub fn has_blob(layout: &Path, digest: &str) -> bool {
    let path = blob_path(layout, digest);
    let mut check = DigestCheck::new(digest);
    let mut read = || io::copy(&mut disk::open(&path)?, &mut check);
    disk::is_file(&path) && read().is_ok() && check.matches()
}

/// Returns the layout's index, and the bytes of its file if it has one.
fn read_index(folder: &Path) -> Result<(Node, Option<Vec<u8>>), Finding> {
    let path = folder.join(INDEX_FILE);
    if !disk::exists(&path) {
        return Ok((Node::of(&ImageIndex::default()), None));
    }
    let content = disk::read_bytes(&path, INPUT_LIMIT)?;
    let index = parse_index(&content).ok_or_else(|| not_an_index(&path))?;
    Ok((index, Some(content)))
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
