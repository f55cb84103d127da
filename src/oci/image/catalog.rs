//! A catalog's image: one layer of files, alone or on each platform of a base.

use std::collections::HashMap;
use std::error::Error;

use oci_spec::image::{
    ANNOTATION_BASE_IMAGE_DIGEST, Descriptor, ImageIndexBuilder, ImageManifestBuilder, MediaType,
};
use serde_json::json;

use super::base::{Base, Config, Variant};
use super::layer::PackedLayer;
use super::pack::{image_of, sorted_json};
use super::{Blob, Image};
use crate::text::yaml::Node;

/// By this label opm and OLM v1 find the catalog in an image.
pub const LABEL: &str = "operators.operatorframework.io.index.configs.v1";
/// Where the catalog is, from the image's root.
pub const FOLDER: &str = "configs";
/// Where opm builds its cache.
pub const TEMPORARY_FOLDER: &str = "tmp";
const OPM: &str = "/bin/opm";

/// An image that holds only the files, and has no command.
pub fn on_scratch(layer: PackedLayer) -> Result<Image, Box<dyn Error>> {
    let labels = HashMap::from([(LABEL.to_owned(), format!("/{FOLDER}"))]);
    Ok(image_of(layer, labels)?)
}

/// An image that serves the files. The base's layers are named in it, but are not among its blobs.
pub fn on_base(layer: PackedLayer, base: &Base) -> Result<Image, Box<dyn Error>> {
    let mut blobs = Vec::new();
    let mut listed = Vec::new();
    let mut entries = Vec::new();
    for variant in &base.variants {
        let config = serving_config(variant, &layer);
        let manifest = manifest_of(variant, &config, &layer, base)?;
        let mut entry = manifest.descriptor(MediaType::ImageManifest);
        entry.set_platform(variant.platform.clone());

        blobs.push(config);
        listed.push(manifest);
        entries.push(entry);
    }
    blobs.push(layer.blob);

    let manifest = if base.has_index {
        index_of(entries)?
    } else {
        listed.pop().ok_or("the base has no platform")?
    };
    Ok(Image {
        manifest,
        listed,
        blobs,
    })
}

/// The base's user, environment and labels stay.
fn serving_config(variant: &Variant, layer: &PackedLayer) -> Blob {
    let old = Config::of(&variant.config);
    let mut config = variant.config.clone();

    let folder = format!("/{FOLDER}");
    let process = config.make("config");
    process.set("Entrypoint", vec![OPM]);
    // Given `--cache-dir`, opm exits unless the cache is there, and only opm can build one.
    process.set("Cmd", vec!["serve", &folder]);
    process.make("Labels").set(LABEL, folder);

    let mut diff_ids: Vec<_> = old.diff_ids().strs().collect();
    diff_ids.push(&layer.diff_id);
    config.make("rootfs").set("diff_ids", diff_ids);

    // A history has a step for every layer, or is absent.
    if !old.history().is_empty() {
        let mut history: Vec<_> = old.history().iter().map(Node::from).collect();
        history.push(json!({"created_by": "bundlesmith catalog push"}).into());
        config.set("history", history);
    }
    Blob::new(config.to_json().into_bytes())
}

fn manifest_of(
    variant: &Variant,
    config: &Blob,
    layer: &PackedLayer,
    base: &Base,
) -> oci_spec::Result<Blob> {
    let mut layers = variant.layers.clone();
    layers.push(layer.blob.descriptor(MediaType::ImageLayerGzip));
    // The base's name is left out, so that its mirror gives the same digest.
    let origin = (ANNOTATION_BASE_IMAGE_DIGEST.to_owned(), base.digest.clone());

    let manifest = ImageManifestBuilder::default()
        .schema_version(2_u32)
        .media_type(MediaType::ImageManifest)
        .config(config.descriptor(MediaType::ImageConfig))
        .layers(layers)
        .annotations(HashMap::from([origin]))
        .build()?;
    Ok(sorted_json(&manifest))
}

fn index_of(entries: Vec<Descriptor>) -> oci_spec::Result<Blob> {
    let index = ImageIndexBuilder::default()
        .schema_version(2_u32)
        .media_type(MediaType::ImageIndex)
        .manifests(entries)
        .build()?;
    Ok(sorted_json(&index))
}
