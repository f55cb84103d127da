//! Extracts one folder of an image to the disk, for catalogs that may be too large for memory.
//!
//! Links are never created, so a later tar entry cannot escape the temporary folder through one.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;

use oci_spec::image::Descriptor;
use tar::{Archive, EntryType};

use super::compression::decompress;
use super::layout::blob_path;
use super::unpack::{hidden_by, is_under, path_in_image, require_file};
use crate::disk::{self, ScratchFolder};

/// The limit on the total decompressed size of an image's layers.
const MOST_GIBIBYTES: u64 = 16;

struct Extraction<'a> {
    folder: String,
    target: &'a ScratchFolder,
    /// The paths that higher layers replace or delete. Lower layers' files in them are skipped.
    shadowed: HashSet<String>,
    has_folder: bool,
}

/// Extracts the contents of the image's `folder` directly into `target`. The image's `layers` are
/// in the OCI layout at `layout`.
pub fn extract(
    layout: &Path,
    layers: &[Descriptor],
    folder: &str,
    target: &ScratchFolder,
) -> io::Result<()> {
    let mut extraction = Extraction {
        folder: path_in_image(Path::new(folder))?,
        target,
        shadowed: HashSet::new(),
        has_folder: false,
    };

    let mut bytes_left = MOST_GIBIBYTES << 30;
    // Extract the top layer first, so that no file has to be overwritten or deleted later.
    for layer in layers.iter().rev() {
        let file = disk::open(&blob_path(layout, layer.digest().as_ref()))?;
        let content = decompress(layer.media_type().as_ref(), file)?;
        let mut archive = Archive::new(content.take(bytes_left));
        let added = extraction.add_layer(&mut archive);
        bytes_left = archive.into_inner().limit();
        if bytes_left == 0 {
            let cause = format!("it holds more than the limit of {MOST_GIBIBYTES} GiB");
            return Err(io::Error::other(cause));
        }
        added?;
    }

    if !extraction.has_folder {
        return Err(io::Error::other(format!("it has no folder `{folder}`")));
    }
    Ok(())
}

impl Extraction<'_> {
    fn add_layer(&mut self, archive: &mut Archive<impl Read>) -> io::Result<()> {
        let mut newly_shadowed = Vec::new();
        for entry in archive.entries()? {
            let mut entry = entry?;
            let path = path_in_image(&entry.path()?)?;
            if let Some(hidden) = hidden_by(&path) {
                newly_shadowed.push(hidden);
                continue;
            }
            if !is_under(&path, &self.folder) || self.is_shadowed(&path) {
                continue;
            }

            let inner = path[self.folder.len()..].trim_start_matches('/');
            if entry.header().entry_type() == EntryType::Directory {
                self.has_folder = true;
            } else if !inner.is_empty() {
                require_file(&entry, &path)?;
                self.target.fill(inner, &mut entry)?;
                self.has_folder = true;
                newly_shadowed.push(path);
            }
        }
        self.shadowed.extend(newly_shadowed);
        Ok(())
    }

    fn is_shadowed(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        self.shadowed.contains("")
            || self.shadowed.contains(path)
            || folders.any(|folder| self.shadowed.contains(folder))
    }
}

#[cfg(test)]
mod tests {
    use super::super::unpack::tests::layer;
    use super::super::{Blob, Layer};
    use super::*;
    use crate::disk::files_under;

    fn extracted(layers: &[Layer]) -> io::Result<Vec<String>> {
        let scratch = ScratchFolder::create().unwrap();
        let layout = ScratchFolder::create().unwrap();
        let mut descriptors = Vec::new();
        for layer in layers {
            let blob = Blob::new(layer.content.clone());
            let path = blob_path(Path::new(""), &blob.digest);
            layout.fill(&path.to_string_lossy(), &mut blob.content.as_slice())?;
            descriptors.push(blob.descriptor(layer.media_type.as_str().into()));
        }
        extract(layout.path(), &descriptors, "/configs/", &scratch)?;
        let files = files_under(scratch.path(), |_| true).unwrap();
        let inner = files
            .iter()
            .map(|it| it.strip_prefix(scratch.path()).unwrap());
        Ok(inner.map(|it| it.display().to_string()).collect())
    }

    #[test]
    fn higher_layers_hide_lower_ones() {
        let lower = ["configs/a", "configs/ab", "configs/p/old", "configs2/b"];
        let higher = ["configs/.wh.a", "configs/p/.wh..wh..opq", "./configs/p/new"];
        let layers = [lower.as_slice(), &higher].map(|paths| layer(EntryType::Regular, paths));
        assert_eq!(extracted(&layers).unwrap(), ["ab", "p/new"]);
    }

    #[test]
    fn only_plain_files_in_the_folder_are_taken() {
        for (kind, path, words) in [
            (EntryType::Symlink, "configs/a", "is a link"),
            (EntryType::Regular, "configs/../a", "leads out"),
            (EntryType::Symlink, "bin/a", "no folder `/configs/`"),
        ] {
            let error = extracted(&[layer(kind, &[path])]).unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
        }
    }
}
