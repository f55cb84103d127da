//! An image as a folder that skopeo, crane and Podman read.

use std::path::Path;

use oci_spec::image::{ANNOTATION_REF_NAME, ImageIndex, MediaType};

use super::Image;
use crate::bundle::write::{self, Update};
use crate::finding::{Finding, say};
use crate::source::Pos;
use crate::yaml::Node;

/// Images under other tags stay.
pub fn write_layout(folder: &Path, image: &Image, tag: &str) -> Result<(), Finding> {
    let path = folder.join("index.json");
    let index = if path.exists() { ImageIndex::from_file(&path) } else { Ok(ImageIndex::default()) };
    let mut index = index.map_err(|error| say::cannot_read(Pos::NONE, path.display(), error))?;
    let mut own = image.manifest.descriptor(MediaType::ImageManifest);
    own.set_annotations(Some([(ANNOTATION_REF_NAME.to_owned(), tag.to_owned())].into()));
    let mut manifests = index.manifests().clone();
    manifests.retain(|it| {
        it.annotations().as_ref().and_then(|all| all.get(ANNOTATION_REF_NAME)).is_none_or(|name| name != tag)
    });
    manifests.push(own);
    index.set_manifests(manifests).set_media_type(Some(MediaType::ImageIndex));

    let index = Node::of(&index).to_json();
    let blobs = [&image.manifest, &image.config, &image.layer]
        .map(|blob| (format!("blobs/{}", blob.digest.replace(':', "/")), &blob.content));
    let mut files: Vec<_> = blobs.iter().map(|(path, content)| (path.as_str(), content.as_slice())).collect();
    files.extend([("index.json", index.as_bytes()), ("oci-layout", br#"{"imageLayoutVersion":"1.0.0"}"#)]);
    write::update(folder, Update { files, ..Update::default() }).map(drop)
}
