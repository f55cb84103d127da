//! Where an image goes: a registry, or a folder.

use std::path::PathBuf;

use crate::finding::Finding;
use crate::model::kube::{ImageName, not_an_image};
use crate::oci::image::{self, Image};
use crate::oci::registry::{self, Transport};

#[derive(Debug)]
pub enum Destination {
    Registry {
        image: String,
    },
    /// The image's name gives only the tag.
    Layout {
        folder: PathBuf,
        image: Option<String>,
    },
}

impl Destination {
    /// For a command to fail before it does any work.
    pub fn check_name(&self) -> Result<(), Finding> {
        self.image_name()?;
        Ok(())
    }

    /// Returns the image's digest, after its name if it has one.
    pub fn publish(&self, packed: &Image, transport: Transport) -> Result<String, Finding> {
        let name = self.image_name()?;
        match self {
            Destination::Registry { image } => registry::push(image, packed, transport)?,
            Destination::Layout { folder, .. } => {
                let tag = name.and_then(|name| name.tag).unwrap_or("latest");
                image::write_layout(folder, packed, tag)?;
            }
        }

        let digest = &packed.manifest.digest;
        match name {
            Some(name) => Ok(format!("{}@{digest}", name.repository)),
            None => Ok(digest.clone()),
        }
    }

    fn image_name(&self) -> Result<Option<ImageName<'_>>, Finding> {
        let text = match self {
            Destination::Registry { image } => Some(image),
            Destination::Layout { image, .. } => image.as_ref(),
        };
        let Some(text) = text else {
            return Ok(None);
        };
        match ImageName::parse(text) {
            Some(name) if name.digest.is_none() => Ok(Some(name)),
            _ => Err(not_an_image(text)),
        }
    }
}
