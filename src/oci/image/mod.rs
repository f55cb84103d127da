//! Builds and unpacks the OCI images of bundles and catalogs.

pub mod base;
pub mod catalog;
mod compression;
mod digest;
mod extract;
pub mod layer;
pub mod layout;
mod pack;
mod unpack;

use std::fmt;

use oci_spec::image::{Descriptor, MediaType};
use sha2::{Digest, Sha256};

pub use digest::DigestCheck;
pub use extract::extract;
pub use pack::pack;
pub use unpack::unpack;

use crate::model::olm::layout::MANIFESTS;

/// The folders of a bundle that go into its image.
pub const FOLDERS: [&str; 3] = [MANIFESTS, "metadata", "tests/scorecard"];

/// An image that bundlesmith has built in memory, ready to be pushed or saved.
#[derive(Debug)]
pub struct Image {
    /// The document that the image's tag points to: a manifest, or a multi-platform index.
    pub manifest: Blob,
    /// The per-platform manifests, if `manifest` is an index. Otherwise empty.
    pub listed: Vec<Blob>,
    pub blobs: Vec<Blob>,
}

#[derive(Debug)]
pub struct Blob {
    pub digest: String,
    pub content: Vec<u8>,
}

/// An image layer as downloaded from a registry, not yet decompressed.
#[derive(Debug)]
pub struct Layer {
    pub media_type: String,
    pub content: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    pub os: String,
    pub arch: String,
}

impl Image {
    pub fn media_type(&self) -> MediaType {
        if self.listed.is_empty() {
            MediaType::ImageManifest
        } else {
            MediaType::ImageIndex
        }
    }
}

impl Blob {
    pub fn new(content: Vec<u8>) -> Blob {
        Blob {
            digest: digest_of(Sha256::new_with_prefix(&content)),
            content,
        }
    }

    fn descriptor(&self, media_type: MediaType) -> Descriptor {
        let digest: oci_spec::image::Digest = self.digest.parse().expect("we made this digest");
        Descriptor::new(media_type, self.content.len() as u64, digest)
    }
}

fn digest_of(hasher: Sha256) -> String {
    format!("sha256:{}", hex(&hasher.finalize()))
}

pub fn hex(hash: &[u8]) -> String {
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.os, self.arch)
    }
}
