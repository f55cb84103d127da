//! Unpacks an image's layers into a bundle's files. The files stay in memory, so a malicious path
//! in a tar archive cannot write to the disk.

use std::io::{self, Read};
use std::path::{Component, Path};

use tar::{Archive, Entry, EntryType};

use super::compression::decompress;
use super::{FOLDERS, Layer};
use crate::model::olm::bundle::Files;
use crate::text::source::{INPUT_LIMIT, ReadError};

/// A tar entry named `.wh.NAME` (a whiteout) deletes `NAME` from the lower layers.
const WHITEOUT_PREFIX: &str = ".wh.";
/// A tar entry with this name deletes everything that lower layers put in the entry's folder.
const OPAQUE_WHITEOUT: &str = ".wh..wh..opq";

/// Applies `layers` from the bottom up, and returns the files in the bundle's `FOLDERS`.
pub fn unpack(layers: &[Layer]) -> io::Result<Files> {
    let mut files = Files::new();
    let mut bytes_left = INPUT_LIMIT as u64;
    for layer in layers {
        let content = decompress(&layer.media_type, layer.content.as_slice())?;
        let mut archive = Archive::new(content.take(bytes_left));
        let applied = apply_layer(&mut archive, &mut files);

        // Check the size limit first: an archive cut off at the limit also gives a read error.
        bytes_left = archive.into_inner().limit();
        if bytes_left == 0 {
            return Err(io::Error::other(ReadError::TooLarge));
        }
        applied?;
    }
    Ok(files)
}

fn apply_layer(archive: &mut Archive<impl Read>, files: &mut Files) -> io::Result<()> {
    // Collect this layer's files separately, because a whiteout only deletes from lower layers.
    let mut added = Files::new();
    for entry in archive.entries()? {
        let entry = entry?;
        let path = path_in_image(&entry.path()?)?;
        let is_folder = entry.header().entry_type() == EntryType::Directory;
        if let Some(hidden) = hidden_by(&path) {
            remove_under(files, &hidden);
        } else if !is_folder && FOLDERS.iter().any(|folder| is_under(&path, folder)) {
            let content = read_file(entry, &path)?;
            added.insert(path, content);
        }
    }
    files.append(&mut added);
    Ok(())
}

/// Normalises a tar entry's path to `a/b/c`, relative to the image's root. Fails on `..`.
pub(super) fn path_in_image(path: &Path) -> io::Result<String> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => parts.push(name.to_string_lossy()),
            Component::RootDir | Component::CurDir => {}
            Component::ParentDir | Component::Prefix(_) => {
                let cause = format!("its path `{}` leads out of the image", path.display());
                return Err(io::Error::other(cause));
            }
        }
    }
    Ok(parts.join("/"))
}

/// If the tar entry at `path` is a whiteout (deletion marker), returns the path that it deletes.
pub(super) fn hidden_by(path: &str) -> Option<String> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let hidden = name.strip_prefix(WHITEOUT_PREFIX)?;
    if name == OPAQUE_WHITEOUT {
        Some(folder.to_owned())
    } else if folder.is_empty() {
        Some(hidden.to_owned())
    } else {
        Some(format!("{folder}/{hidden}"))
    }
}

fn remove_under(files: &mut Files, hidden: &str) {
    let mut gone = Vec::new();
    for (path, _) in files.range(hidden.to_owned()..) {
        if !path.starts_with(hidden) {
            break;
        }
        if is_under(path, hidden) {
            gone.push(path.clone());
        }
    }
    for path in gone {
        files.remove(&path);
    }
}

/// Whether `path` is `folder` itself or lies inside it. An empty `folder` means the root.
pub(super) fn is_under(path: &str, folder: &str) -> bool {
    let Some(rest) = path.strip_prefix(folder) else {
        return false;
    };
    folder.is_empty() || rest.is_empty() || rest.starts_with('/')
}

pub(super) fn require_file(entry: &Entry<impl Read>, path: &str) -> io::Result<()> {
    if entry.header().entry_type() != EntryType::Regular {
        let cause = format!("`{path}` is a link or a device, not a file");
        return Err(io::Error::other(cause));
    }
    Ok(())
}

fn read_file(mut entry: Entry<impl Read>, path: &str) -> io::Result<Vec<u8>> {
    require_file(&entry, path)?;
    let mut content = Vec::new();
    entry.read_to_end(&mut content)?;
    Ok(content)
}

#[cfg(test)]
pub(super) mod tests {
    use tar::{Builder, Header};

    use super::super::pack::gzip;
    use super::*;

    pub fn layer(kind: EntryType, paths: &[&str]) -> Layer {
        let mut builder = Builder::new(Vec::new());
        for path in paths {
            let mut header = Header::new_gnu();
            header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
            header.set_entry_type(kind);
            header.set_size(0);
            header.set_cksum();
            builder.append(&header, io::empty()).unwrap();
        }
        Layer {
            media_type: "tar".to_owned(),
            content: builder.into_inner().unwrap(),
        }
    }

    fn error_of(layer: Layer) -> String {
        unpack(&[layer]).unwrap_err().to_string()
    }

    #[test]
    fn layers_add_and_hide() {
        let first = [
            "./manifests/a",
            "/manifests/ab",
            "metadata/old",
            "etc/other",
        ];
        let second = ["manifests/.wh.a", "metadata/new", "metadata/.wh..wh..opq"];
        let layers = [
            layer(EntryType::Regular, &first),
            layer(EntryType::Regular, &second),
        ];

        let paths: Vec<_> = unpack(&layers).unwrap().into_keys().collect();
        assert_eq!(paths, ["manifests/ab", "metadata/new"]);
    }

    #[test]
    fn a_path_out_of_the_image_is_refused() {
        let layer = layer(EntryType::Regular, &["manifests/../../a"]);
        assert!(error_of(layer).contains("leads out"));
    }

    #[test]
    fn a_link_is_refused() {
        let layer = layer(EntryType::Symlink, &["manifests/a"]);
        assert!(error_of(layer).contains("is a link"));
    }

    #[test]
    fn a_layer_past_the_limit_is_refused() {
        let mut header = Header::new_gnu();
        header.set_path("large").unwrap();
        header.set_size(1 << 40);
        header.set_cksum();

        let mebibyte = gzip(&vec![0; 1 << 20]).unwrap();
        let mut content = gzip(header.as_bytes()).unwrap();
        content.extend(mebibyte.repeat(300));

        let layer = Layer {
            media_type: "gzip".to_owned(),
            content,
        };
        assert!(error_of(layer).contains("256 MiB"));
    }
}
