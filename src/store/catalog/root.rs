//! The root folder of a catalog, which is either a local folder or extracted from an image.

use std::path::{Path, PathBuf};

use crate::disk::{self, ScratchFolder};
use crate::finding::{Code, Finding};
use crate::oci::image::base::{Config, Variant};
use crate::oci::image::catalog::LABEL;
use crate::oci::image::{Layer, extract};
use crate::oci::registry::{Transport, base};
use crate::store::bundle::open::is_clearly_an_image;
use crate::text::source::Pos;

#[derive(Debug)]
pub struct Root {
    pub folder: PathBuf,
    /// The path that findings show in place of `folder`. For an image, `IMAGE/FOLDER`.
    pub shown: PathBuf,
    /// The temporary folder with an image's extracted files, which is deleted on drop.
    _scratch: Option<ScratchFolder>,
}

impl Root {
    /// Opens `catalog` as a folder, or pulls it if it is an image name and no such path exists.
    pub fn open(catalog: &Path, transport: Transport) -> Result<Root, Finding> {
        match catalog.to_str() {
            Some(name) if !disk::exists(catalog) && is_clearly_an_image(name) => {
                Root::of_image(name, transport)
            }
            _ => Ok(Root::of_folder(catalog)),
        }
    }

    pub fn of_folder(folder: &Path) -> Root {
        Root {
            folder: folder.to_owned(),
            shown: folder.to_owned(),
            _scratch: None,
        }
    }

    fn of_image(name: &str, transport: Transport) -> Result<Root, Finding> {
        let image = base::read(name, transport).map_err(|it| as_catalog(it, name))?;
        // Use the first platform, because a catalog's files are the same on every platform.
        let variant = image.variants.first().ok_or_else(|| no_label(name))?;
        let label = Config::of(&variant.config).label(LABEL);
        let folder = label.ok_or_else(|| no_label(name))?;
        let layers = pull_layers(name, variant, transport).map_err(|it| as_catalog(it, name))?;

        let scratch = ScratchFolder::create()?;
        extract(&layers, folder, &scratch).map_err(|error| {
            let cause = format!("image `{name}` cannot be unpacked: {error}");
            Code::Io
                .at(Pos::NONE, cause)
                .help("check how it was built, and the free space in the temporary folder")
        })?;
        Ok(Root {
            folder: scratch.path().to_owned(),
            shown: Path::new(name).join(folder.trim_start_matches('/')),
            _scratch: Some(scratch),
        })
    }

    /// The name of `file` in findings. For an image, the image's name replaces the temporary path.
    pub fn name_of(&self, file: &Path) -> String {
        match file.strip_prefix(&self.folder) {
            Ok(inner) if file != self.folder => self.shown.join(inner).display().to_string(),
            _ => file.display().to_string(),
        }
    }
}

fn pull_layers(name: &str, variant: &Variant, transport: Transport) -> Result<Vec<Layer>, Finding> {
    let descriptors: Vec<_> = variant.layers.iter().collect();
    let blobs = base::pull_blobs(name, &descriptors, transport)?;
    let mut layers = Vec::new();
    for (descriptor, blob) in descriptors.iter().zip(blobs) {
        layers.push(Layer {
            media_type: descriptor.media_type().to_string(),
            content: blob.content,
        });
    }
    Ok(layers)
}

/// Rewords an error about a base image for a catalog image, which the same code downloads.
fn as_catalog(finding: Finding, name: &str) -> Finding {
    if finding.code != Code::BaseUnusable {
        return finding;
    }
    let cause = format!("`{name}` is not a well-formed image for Linux of at most 4 GiB");
    Code::Io
        .at(Pos::NONE, cause)
        .help("check the name, or validate the folder that it was built from")
}

fn no_label(name: &str) -> Finding {
    let cause = format!("image `{name}` is not a file-based catalog: it has no label `{LABEL}`");
    Code::Io
        .at(Pos::NONE, cause)
        .help("check the name; `bundle validate` takes a bundle's image")
}
