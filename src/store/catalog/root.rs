//! The root folder of a catalog, which is a local folder, or a temporary one for an image.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::edited::EditedFiles;
use super::walk::{Listing, list_files};
use crate::disk::{self, ScratchFolder};
use crate::finding::{Code, Finding};
use crate::model::kube::ImageName;
use crate::model::olm::metadata::MEDIA_TYPE;
use crate::oci::image::base::{Base, Config, Variant, total_size};
use crate::oci::image::catalog::LABEL;
use crate::oci::image::extract;
use crate::oci::registry::{Mirrors, Transport, base};
use crate::store::bundle::open::image_named_by;
use crate::text::source::{INPUT_LIMIT, Pos};

/// The label that names the database in the image of a SQLite catalog.
const SQLITE_LABEL: &str = "operators.operatorframework.io.index.database.v1";
const RENDERED_FILE: &str = "catalog.yaml";
/// The limit on the total size of an image's compressed layers, which go to the temporary folder.
const LARGEST_IMAGE: u64 = 4 << 30;

#[derive(Debug)]
pub struct Root {
    pub folder: PathBuf,
    /// The path that findings show in place of `folder`. For an image, `IMAGE/FOLDER`.
    pub shown: PathBuf,
    /// For an image, its name as `REPOSITORY@DIGEST`.
    pub pinned_image: Option<String>,
    /// The content that files will have after an edit, which is read in place of the disk's.
    pending: BTreeMap<PathBuf, Vec<u8>>,
    /// The temporary folder with an image's extracted files, which is deleted on drop.
    _scratch: Option<ScratchFolder>,
}

impl Root {
    /// Opens `catalog` as a folder, or pulls it if it is an image name and no such path exists.
    pub fn open(catalog: &Path, transport: Transport) -> Result<Root, Finding> {
        match image_named_by(catalog) {
            Some(name) => Root::of_image(name, Mirrors::Follow, transport),
            _ => Ok(Root::of_folder(catalog)),
        }
    }

    pub fn of_folder(folder: &Path) -> Root {
        Root {
            folder: folder.to_owned(),
            shown: folder.to_owned(),
            pinned_image: None,
            pending: BTreeMap::new(),
            _scratch: None,
        }
    }

    /// The catalog that `folder` will hold once `edits` are written. The folder need not exist.
    pub fn after_edits(folder: &Path, edits: &EditedFiles) -> Root {
        let pending = edits.iter().map(|it| (it.path.clone(), it.new.clone()));
        Root {
            pending: pending.collect(),
            ..Root::of_folder(folder)
        }
    }

    /// A catalog with one file, whose `text` has been rendered from `template`.
    pub fn of_rendering(template: &Path, text: &str) -> Result<Root, Finding> {
        let scratch = ScratchFolder::create()?;
        let filled = scratch.fill(RENDERED_FILE, &mut text.as_bytes());
        filled.map_err(|error| disk::cannot_write(scratch.path(), error))?;
        let folder = scratch.path().to_owned();
        Ok(Root {
            shown: format!("<rendered {}>", template.display()).into(),
            _scratch: Some(scratch),
            ..Root::of_folder(&folder)
        })
    }

    pub fn of_image(name: &str, mirrors: Mirrors, transport: Transport) -> Result<Root, Finding> {
        let image = base::read(name, mirrors, transport).map_err(|it| as_catalog(it, name))?;
        // Use the first platform, because a catalog's files are the same on every platform.
        let variant = image
            .variants
            .first()
            .ok_or_else(|| no_label(name, &image))?;
        let label = Config::of(&variant.config).label(LABEL);
        let folder = label.ok_or_else(|| no_label(name, &image))?;
        let layout = pull_layers(name, variant, mirrors, transport)?;

        let scratch = ScratchFolder::create()?;
        extract(layout.path(), &variant.layers, folder, &scratch).map_err(|error| {
            let cause = format!("image `{name}` cannot be unpacked: {error}");
            Code::Io
                .at(Pos::NONE, cause)
                .help("check how it was built, and the free space in the temporary folder")
        })?;
        Ok(Root {
            folder: scratch.path().to_owned(),
            shown: Path::new(name).join(folder.trim_start_matches('/')),
            pinned_image: Some(ImageName::split(name).with_digest(&image.digest)),
            pending: BTreeMap::new(),
            _scratch: Some(scratch),
        })
    }

    pub(super) fn list_files(&self) -> Result<Listing, Finding> {
        let is_new = !self.pending.is_empty() && !disk::exists(&self.folder);
        let mut listing = match is_new {
            true => Listing::default(),
            false => list_files(&self.folder)?,
        };
        listing.files.extend(self.pending.keys().cloned());
        listing.files.sort();
        listing.files.dedup();
        Ok(listing)
    }

    pub(super) fn length_of(&self, file: &Path) -> usize {
        let pending = self.pending.get(file);
        pending.map_or_else(|| disk::length(file), Vec::len)
    }

    pub(super) fn read(&self, file: &Path) -> Result<Vec<u8>, Finding> {
        match self.pending.get(file) {
            Some(content) => Ok(content.clone()),
            None => disk::read_bytes(file, INPUT_LIMIT),
        }
    }

    /// The name of `file` in findings. For an image, the image's name replaces the temporary path.
    pub fn name_of(&self, file: &Path) -> String {
        match file.strip_prefix(&self.folder) {
            Ok(inner) if file != self.folder => self.shown.join(inner).display().to_string(),
            _ => file.display().to_string(),
        }
    }
}

/// Downloads an image's layers into a temporary OCI layout.
fn pull_layers(
    name: &str,
    variant: &Variant,
    mirrors: Mirrors,
    transport: Transport,
) -> Result<ScratchFolder, Finding> {
    let layers: Vec<_> = variant.layers.iter().collect();
    if total_size(&layers) > LARGEST_IMAGE {
        return Err(ill_formed(name));
    }
    let layout = ScratchFolder::create()?;
    base::save_layers(name, &layers, layout.path(), mirrors, transport)?;
    Ok(layout)
}

/// Rewords an error about a base image for a catalog image, which the same code downloads.
fn as_catalog(finding: Finding, name: &str) -> Finding {
    if finding.code != Code::BaseUnusable {
        return finding;
    }
    ill_formed(name)
}

fn ill_formed(name: &str) -> Finding {
    let cause = format!("`{name}` is not a well-formed image for Linux of at most 4 GiB");
    Code::Io
        .at(Pos::NONE, cause)
        .help("check the name, or use the folder that it was built from")
}

fn no_label(name: &str, image: &Base) -> Finding {
    let (reason, fix) = if image.has_label(SQLITE_LABEL) {
        let fix = format!("convert it to a folder with `opm migrate {name} DIR`");
        ("it holds a SQLite database".to_owned(), fix)
    } else if image.has_label(MEDIA_TYPE) {
        let fix = "name a catalog's image; `catalog add` and `bundle validate` take a bundle's";
        ("it is a bundle".to_owned(), fix.to_owned())
    } else {
        let fix = "check the name, or build the image with `bundlesmith catalog push`";
        (format!("it has no label `{LABEL}`"), fix.to_owned())
    };
    let cause = format!("image `{name}` is not a file-based catalog: {reason}");
    Code::Io.at(Pos::NONE, cause).help(fix)
}
