//! `bundle push`

use std::path::{Path, PathBuf};

use super::open_valid;
use crate::finding::{Outcome, Report, say};
use crate::image;
use crate::manifest::ImageName;
use crate::registry::{self, Transport};
use crate::source::Pos;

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

/// Returns the image's digest, after its name if it has one.
pub fn push(bundle: &Path, to: &Destination, transport: Transport, report: &mut Report) -> Outcome<String> {
    let name = match to {
        Destination::Registry { image } => Some(image),
        Destination::Layout { image, .. } => image.as_ref(),
    };
    let parse = |name| {
        ImageName::parse(name).filter(|it| it.digest.is_none()).ok_or_else(|| say::image_unnamed(Pos::NONE, name))
    };
    let name = name.map(String::as_str).map(parse).transpose()?;
    let bundle = open_valid(bundle, transport, report)?;
    let packed = image::pack(&bundle.files, &bundle.metadata.annotations)
        .map_err(|error| say::cannot_write(Pos::NONE, "the image", error))?;
    match to {
        Destination::Registry { image } => registry::push(image, &packed, transport)?,
        Destination::Layout { folder, .. } => {
            image::write_layout(folder, &packed, name.and_then(|it| it.tag).unwrap_or("latest"))?
        }
    }
    Ok(name.map(|it| format!("{}@", it.repository)).unwrap_or_default() + &packed.manifest.digest)
}
