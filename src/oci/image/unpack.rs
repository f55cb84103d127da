//! An image's layers to a bundle's files. They stay in memory, so no path in an archive reaches the disk.

use std::io::{self, Read};
use std::path::Component;

use flate2::read::MultiGzDecoder;
use tar::{Archive, Entry};

use crate::model::olm::bundle::Files;
use crate::store::bundle::load::FOLDERS;
use crate::text::source::{INPUT_LIMIT, ReadError};

pub fn unpack(layers: &[(String, Vec<u8>)]) -> io::Result<Files> {
    let (mut files, mut room) = (Files::new(), INPUT_LIMIT as u64);
    for (media_type, content) in layers {
        let reader: Box<dyn Read> = match media_type {
            _ if media_type.ends_with("gzip") => Box::new(MultiGzDecoder::new(&content[..])),
            _ if media_type.ends_with("tar") => Box::new(&content[..]),
            _ => {
                return Err(io::Error::other(format!(
                    "it has a layer of the unsupported type `{media_type}`"
                )));
            }
        };
        let (mut archive, mut added) = (Archive::new(reader.take(room)), Files::new());
        let result = archive.entries().and_then(|mut entries| {
            entries.try_for_each(|entry| apply(entry?, &mut files, &mut added))
        });
        room = archive.into_inner().limit();
        if room == 0 {
            return Err(io::Error::other(ReadError::TooLarge));
        }
        result?;
        files.append(&mut added);
    }
    Ok(files)
}

/// A whiteout hides files of the layers below, not of its own.
fn apply(mut entry: Entry<impl Read>, below: &mut Files, added: &mut Files) -> io::Result<()> {
    let raw = entry.path()?.into_owned();
    let mut parts = Vec::new();
    for part in raw.components() {
        match part {
            Component::Normal(name) => parts.push(name.to_string_lossy()),
            Component::RootDir | Component::CurDir => {}
            _ => {
                return Err(io::Error::other(format!(
                    "its path `{}` leads out of the image",
                    raw.display()
                )));
            }
        }
    }
    let (path, name) = (parts.join("/"), parts.pop().unwrap_or_default());
    let is_under = |path: &str, folder: &str| {
        folder.is_empty()
            || path
                .strip_prefix(folder)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let kind = entry.header().entry_type();
    if let Some(hidden) = name.strip_prefix(".wh.") {
        parts.extend((hidden != ".wh..opq").then(|| hidden.to_owned().into()));
        let hidden = parts.join("/");
        let namesakes = below
            .range(hidden.clone()..)
            .map(|(path, _)| path)
            .take_while(|path| path.starts_with(&hidden));
        let gone: Vec<_> = namesakes
            .filter(|path| is_under(path, &hidden))
            .cloned()
            .collect();
        for path in gone {
            below.remove(&path);
        }
    } else if !kind.is_dir() && FOLDERS.iter().any(|folder| is_under(&path, folder)) {
        if !kind.is_file() {
            return Err(io::Error::other(format!(
                "`{path}` is a link or a device, not a file"
            )));
        }
        entry.read_to_end(added.entry(path).insert_entry(Vec::new()).into_mut())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use tar::{Builder, EntryType, Header};

    use super::*;

    fn layer(entries: &[(&str, EntryType)]) -> (String, Vec<u8>) {
        let mut builder = Builder::new(Vec::new());
        for (path, kind) in entries {
            let mut header = Header::new_gnu();
            header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
            header.set_entry_type(*kind);
            header.set_size(0);
            header.set_cksum();
            builder.append(&header, io::empty()).unwrap();
        }
        ("tar".to_owned(), builder.into_inner().unwrap())
    }

    #[test]
    fn layers_add_and_hide() {
        let files = |paths: &[&str]| {
            layer(
                &paths
                    .iter()
                    .map(|path| (*path, EntryType::Regular))
                    .collect::<Vec<_>>(),
            )
        };
        let first = files(&[
            "./manifests/a",
            "/manifests/ab",
            "metadata/old",
            "etc/other",
        ]);
        let second = files(&["manifests/.wh.a", "metadata/new", "metadata/.wh..wh..opq"]);
        assert_eq!(
            unpack(&[first, second])
                .unwrap()
                .into_keys()
                .collect::<Vec<_>>(),
            ["manifests/ab", "metadata/new"]
        );
    }

    #[test]
    fn paths_links_and_sizes_are_refused() {
        let error = |layers: &[(String, Vec<u8>)]| unpack(layers).unwrap_err().to_string();
        assert!(
            error(&[layer(&[("manifests/../../a", EntryType::Regular)])]).contains("leads out")
        );
        assert!(error(&[layer(&[("manifests/a", EntryType::Symlink)])]).contains("is a link"));

        let gzip = |content: &[u8]| {
            let mut packed = Vec::new();
            flate2::read::GzEncoder::new(content, flate2::Compression::fast())
                .read_to_end(&mut packed)
                .unwrap();
            packed
        };
        let mut header = Header::new_gnu();
        header.set_path("large").unwrap();
        header.set_size(1 << 40);
        header.set_cksum();
        let endless = [gzip(header.as_bytes()), gzip(&vec![0; 1 << 20]).repeat(300)].concat();
        assert!(error(&[("gzip".to_owned(), endless)]).contains("256 MiB"));
    }
}
