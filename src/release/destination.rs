//! Where an image is published: a registry, or a folder in the OCI image layout.

use std::path::PathBuf;

use crate::finding::Finding;
use crate::model::kube::{ImageName, not_an_image};
use crate::oci::image::Image;
use crate::oci::image::layout::write_layout;
use crate::oci::registry::{self, Transport};

#[derive(Debug)]
pub enum Destination {
    Registry {
        image: String,
    },
    /// An OCI image layout in `folder`. Only the tag of `image` is written into the layout.
    Layout {
        folder: PathBuf,
        image: Option<String>,
    },
}

impl Destination {
    /// Validates the image name, so that a command can fail before it does any work.
    pub fn check_name(&self) -> Result<(), Finding> {
        self.image_name()?;
        Ok(())
    }

    /// Pushes or writes the image. Returns `repository@digest`, or only the digest if unnamed.
    pub fn publish(&self, packed: &Image, transport: Transport) -> Result<String, Finding> {
        let name = self.image_name()?;
        match self {
            Destination::Registry { image } => registry::push(image, packed, transport)?,
            Destination::Layout { folder, .. } => {
                let tag = name.and_then(|name| name.tag).unwrap_or("latest");
                write_layout(folder, packed, tag)?;
            }
        }

        let digest = &packed.manifest.digest;
        match name {
            Some(name) => Ok(name.with_digest(digest)),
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
