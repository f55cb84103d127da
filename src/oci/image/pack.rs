//! Packs files into a reproducible image, which does not depend on the time, user or machine.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use oci_spec::image::{
    Arch, ConfigBuilder, Descriptor, ImageConfigurationBuilder, ImageManifestBuilder, MediaType,
    Os, RootFsBuilder,
};
use tar::{Builder, EntryType, Header};

use super::layer::PackedLayer;
use super::{Blob, Image};
use crate::model::olm::bundle::Files;
use crate::text::yaml::Node;

pub fn pack(files: &Files, labels: HashMap<String, String>) -> Result<Image, Box<dyn Error>> {
    let archive = Blob::new(archive(files)?);
    let layer = PackedLayer {
        blob: Blob::new(gzip(&archive.content)?),
        diff_id: archive.digest,
    };
    Ok(image_of(layer, labels)?)
}

/// Builds an image that has one layer and no base image.
pub fn image_of(layer: PackedLayer, labels: HashMap<String, String>) -> oci_spec::Result<Image> {
    let config = config_of(layer.diff_id, labels)?;
    let layers = vec![layer.blob.descriptor(MediaType::ImageLayerGzip)];
    let manifest = manifest_builder(&config, layers).build()?;
    Ok(Image {
        manifest: sorted_json(&manifest),
        listed: Vec::new(),
        blobs: vec![layer.blob, config],
    })
}

fn archive(files: &Files) -> io::Result<Vec<u8>> {
    let mut folders = BTreeSet::new();
    for path in files.keys() {
        for (slash, _) in path.match_indices('/') {
            folders.insert(&path[..=slash]);
        }
    }

    let mut builder = Builder::new(Vec::new());
    for path in folders {
        let mut header = header(EntryType::Directory, 0o755, 0);
        builder.append_data(&mut header, path, io::empty())?;
    }
    for (path, content) in files {
        let mut header = header(EntryType::Regular, 0o644, content.len());
        builder.append_data(&mut header, path, content.as_slice())?;
    }
    builder.into_inner()
}

pub fn header(kind: EntryType, mode: u32, size: usize) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(size as u64);
    header.set_uid(0);
    header.set_gid(0);
    header
}

pub fn gzip(content: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content)?;
    encoder.finish()
}

fn config_of(diff_id: String, labels: HashMap<String, String>) -> oci_spec::Result<Blob> {
    let labelled = ConfigBuilder::default().labels(labels).build()?;
    let root = RootFsBuilder::default()
        .typ("layers")
        .diff_ids(vec![diff_id])
        .build()?;
    // The OCI spec requires a platform, although this image holds only data and is never run.
    let config = ImageConfigurationBuilder::default()
        .os(Os::Linux)
        .architecture(Arch::Amd64)
        .config(labelled)
        .rootfs(root)
        .build()?;
    Ok(sorted_json(&config))
}

pub fn manifest_builder(config: &Blob, layers: Vec<Descriptor>) -> ImageManifestBuilder {
    ImageManifestBuilder::default()
        .schema_version(2_u32)
        .media_type(MediaType::ImageManifest)
        .config(config.descriptor(MediaType::ImageConfig))
        .layers(layers)
}

pub fn sorted_json(value: &impl serde::Serialize) -> Blob {
    Blob::new(Node::of(value).to_json().into_bytes())
}

/// Users pin image digests, so upgrading bundlesmith or a dependency must not change a digest.
#[test]
fn the_digest_is_fixed() {
    let text: String = (0..9000)
        .map(|number| format!("line {}: {}\n", number % 97, number * 31 % 1009))
        .collect();
    let files = Files::from([("manifests/a.yaml".to_owned(), text.into_bytes())]);
    let labels = HashMap::from([("b".into(), "1".into()), ("a".into(), "2".into())]);
    let image = pack(&files, labels).unwrap();
    assert_eq!(
        image.manifest.digest,
        "sha256:f0beda20edbc3dc67f16dcdb0f4f02d5f7c3c85c456748f2bc7e977c18cd07be"
    );

    let layer = super::Layer {
        media_type: "tar+gzip".to_owned(),
        content: image.blobs[0].content.clone(),
    };
    assert_eq!(super::unpack(&[layer]).unwrap(), files);
}
