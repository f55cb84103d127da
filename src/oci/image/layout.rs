//! An image as a folder that skopeo, crane and Podman read.

use std::path::Path;

use oci_spec::image::{ANNOTATION_REF_NAME, ImageIndex, MediaType};

use super::Image;
use crate::disk::{self, Changes};
use crate::finding::{Code, Finding};
use crate::text::source::{INPUT_LIMIT, Pos};
use crate::text::yaml::Node;

/// Images under other tags stay, with all that other tools wrote about them.
pub fn write_layout(folder: &Path, image: &Image, tag: &str) -> Result<(), Finding> {
    let _turn = disk::take_turn(folder);
    let index_path = folder.join("index.json");
    let old = index_path
        .exists()
        .then(|| disk::read_bytes(&index_path, INPUT_LIMIT))
        .transpose()?;
    let mut index = match &old {
        Some(content) => parse_index(content).ok_or_else(|| not_an_index(&index_path))?,
        None => Node::of(&ImageIndex::default()),
    };
    let mut own = image.manifest.descriptor(MediaType::ImageManifest);
    own.set_annotations(Some(
        [(ANNOTATION_REF_NAME.to_owned(), tag.to_owned())].into(),
    ));
    let mut manifests = index["manifests"].items().to_vec();
    manifests.retain(|it| it["annotations"][ANNOTATION_REF_NAME].as_str() != Some(tag));
    manifests.push(Node::of(&own));
    index.set("manifests", manifests);
    index.set("mediaType", MediaType::ImageIndex.to_string());
    let index = index.to_json();

    // The index goes last, so that it never names a blob that is not there.
    let mut changes = Changes::default();
    for blob in [&image.layer, &image.config, &image.manifest] {
        changes.write(
            folder.join("blobs").join(blob.digest.replace(':', "/")),
            &blob.content,
        );
    }
    let marker_path = folder.join("oci-layout");
    if !marker_path.exists() {
        changes.write(marker_path, br#"{"imageLayoutVersion":"1.0.0"}"#);
    }
    changes.edit(index_path, old.as_deref(), index.as_bytes());
    changes.commit().map(drop)
}

fn parse_index(content: &[u8]) -> Option<Node> {
    ImageIndex::from_reader(content).ok()?;
    Node::from_json(str::from_utf8(content).ok()?).ok()
}

fn not_an_index(path: &Path) -> Finding {
    let cause = format!("`{}` is not the index of an image layout", path.display());
    Code::Io
        .at(Pos::NONE, cause)
        .help("name another folder in `--oci-layout`")
}
