//! Parses the index, manifests and configs of a base image, on which a catalog image is built.

use indexmap::IndexMap;
use oci_spec::image::{self as spec, Descriptor, ImageIndex, ImageManifest, MediaType, Os};

use super::Blob;
use crate::finding::{Code, Finding};
use crate::model::view::{Dict, List, Text, views};
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// Docker's media type for a gzipped layer. The format is the same as OCI's gzipped layer.
const DOCKER_LAYER: &str = "application/vnd.docker.image.rootfs.diff.tar.gzip";

#[derive(Debug)]
pub struct Base {
    /// The digest of the base image's index, or of its manifest if there is no index.
    pub digest: String,
    pub has_index: bool,
    pub variants: Vec<Variant>,
}

/// The config and layers of a base image for one platform.
#[derive(Debug)]
pub struct Variant {
    /// The platform as listed in the base image's index. `None` if no index lists one.
    pub platform: Option<spec::Platform>,
    /// The image config, kept as a tree because `ImageConfiguration` would drop unknown fields.
    pub config: Node,
    pub layers: Vec<Descriptor>,
}

views! {
    Config {
        os: Text = "os";
        labels: Dict<Text> = "config"."Labels";
        diff_ids: List<Text> = "rootfs"."diff_ids";
        history: List<Step> = "history";
    }

    Step {}
}

impl<'a> Config<'a> {
    pub fn label(self, name: &str) -> Option<&'a str> {
        Text::of(&self.labels().node()[name]).non_empty()
    }
}

impl Base {
    /// The base image's layers across all platforms, without duplicates.
    pub fn layers(&self) -> Vec<&Descriptor> {
        let mut layers = IndexMap::new();
        for layer in self.variants.iter().flat_map(|variant| &variant.layers) {
            layers.insert(layer.digest().as_ref(), layer);
        }
        layers.into_values().collect()
    }

    pub fn has_label(&self, label: &str) -> bool {
        let mut configs = self.variants.iter().map(|it| Config::of(&it.config));
        configs.any(|config| config.labels().contains(label))
    }
}

impl Variant {
    /// Parses one platform's manifest and config. Returns `None` if the image is not for Linux.
    pub fn read(
        name: &str,
        manifest: &ImageManifest,
        config: &Blob,
        platform: Option<spec::Platform>,
    ) -> Result<Option<Variant>, Finding> {
        let text = str::from_utf8(&config.content).unwrap_or_default();
        let Ok(config) = Node::from_json(text) else {
            return Err(unusable(name, "its config is not JSON"));
        };
        if Config::of(&config).os().get() != Some("linux") {
            return Ok(None);
        }
        if Config::of(&config).diff_ids().len() != manifest.layers().len() {
            return Err(unusable(name, "its config does not list its layers"));
        }

        Ok(Some(Variant {
            platform,
            config,
            layers: manifest.layers().iter().map(as_oci_layer).collect(),
        }))
    }
}

/// Returns an index's entries for Linux or with no platform. `None` if the blob is not an index.
pub fn linux_entries(manifest: &Blob) -> Option<Vec<Descriptor>> {
    let index = ImageIndex::from_reader(&manifest.content[..]).ok()?;
    let mut entries = index.manifests().clone();
    entries.retain(|entry| match entry.platform() {
        Some(platform) => *platform.os() == Os::Linux,
        None => true,
    });
    Some(entries)
}

pub fn total_size(blobs: &[&Descriptor]) -> u64 {
    let sizes = blobs.iter().map(|blob| blob.size());
    sizes.fold(0, u64::saturating_add)
}

pub fn parse_manifest(name: &str, manifest: &Blob) -> Result<ImageManifest, Finding> {
    let parsed = ImageManifest::from_reader(&manifest.content[..]);
    parsed.map_err(|_| unusable(name, "its manifest is not that of an OCI or Docker image"))
}

/// Changes Docker's layer media type to OCI's, since some tools reject a manifest that mixes them.
fn as_oci_layer(layer: &Descriptor) -> Descriptor {
    let mut layer = layer.clone();
    if layer.media_type().to_string() == DOCKER_LAYER {
        layer.set_media_type(MediaType::ImageLayerGzip);
    }
    layer
}

pub fn unusable(name: &str, why: &str) -> Finding {
    Code::BaseUnusable
        .at(Pos::NONE, format!("`{name}` cannot be the base: {why}"))
        .help("give `--base` a Linux image with `/bin/opm` and no catalog, or `scratch`")
}
