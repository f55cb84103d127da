//! A bundle as an OCI image, in memory.

mod layout;
mod pack;
mod unpack;

use std::fmt;

use sha2::{Digest, Sha256};

pub use layout::write_layout;
pub use pack::pack;
pub use unpack::unpack;

#[derive(Debug)]
pub struct Image {
    pub manifest: Blob,
    pub config: Blob,
    pub layer: Blob,
}

#[derive(Debug)]
pub struct Blob {
    pub digest: String,
    pub content: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    pub os: String,
    pub arch: String,
}

impl Blob {
    fn new(content: Vec<u8>) -> Blob {
        let hex: String = Sha256::digest(&content)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        Blob {
            digest: format!("sha256:{hex}"),
            content,
        }
    }

    fn descriptor(&self, media_type: oci_spec::image::MediaType) -> oci_spec::image::Descriptor {
        let digest: oci_spec::image::Digest = self.digest.parse().expect("we made this digest");
        oci_spec::image::Descriptor::new(media_type, self.content.len() as u64, digest)
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.os, self.arch)
    }
}
