//! Builds a catalog image: one layer of files, either alone or on each platform of a base image.

use std::collections::HashMap;
use std::error::Error;

use oci_spec::image::{ANNOTATION_BASE_IMAGE_DIGEST, Descriptor, ImageIndexBuilder, MediaType};
use serde_json::json;

use super::base::{Base, Config, Variant};
use super::layer::PackedLayer;
use super::pack::{image_of, manifest_builder, sorted_json};
use super::{Blob, Image};
use crate::text::yaml::Node;

/// The image label that tells opm and OLM v1 which folder of the image holds the catalog.
pub const LABEL: &str = "operators.operatorframework.io.index.configs.v1";
/// The folder that holds the catalog, relative to the image's root.
pub const FOLDER: &str = "configs";
/// The folder in the image in which opm builds its cache at startup.
pub const TEMPORARY_FOLDER: &str = "tmp";
const OPM: &str = "/bin/opm";

/// Builds an image that holds only the catalog's files, with no base image and no command.
pub fn on_scratch(layer: PackedLayer) -> Result<Image, Box<dyn Error>> {
    let labels = HashMap::from([(LABEL.to_owned(), format!("/{FOLDER}"))]);
    Ok(image_of(layer, labels)?)
}

/// Builds an image that runs `opm serve`. The result refers to the base's layers only by digest.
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

/// Copies the base image's config, and adds the `opm serve` command, catalog label and new layer.
fn serving_config(variant: &Variant, layer: &PackedLayer) -> Blob {
    let old = Config::of(&variant.config);
    let mut config = variant.config.clone();

    let folder = format!("/{FOLDER}");
    let process = config.make("config");
    process.set("Entrypoint", vec![OPM]);
    // Do not pass `--cache-dir`: opm would then need a prebuilt cache, which only opm can build.
    process.set("Cmd", vec!["serve", &folder]);
    process.make("Labels").set(LABEL, folder);

    let mut diff_ids: Vec<_> = old.diff_ids().strs().collect();
    diff_ids.push(&layer.diff_id);
    config.make("rootfs").set("diff_ids", diff_ids);

    // If the config has a history, the history must have an entry for every layer, so add ours.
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
    // Record the base image's digest but not its name, so that a mirror gives an identical image.
    let origin = (ANNOTATION_BASE_IMAGE_DIGEST.to_owned(), base.digest.clone());

    let manifest = manifest_builder(config, layers)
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
