//! Packs files one at a time, so that only the compressed layer is ever whole in memory.

use std::collections::HashSet;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use tar::{Builder, EntryType};

use super::pack::header;
use super::{Blob, digest_of};

#[derive(Debug)]
pub struct PackedLayer {
    pub blob: Blob,
    /// The digest of the archive before compression.
    pub diff_id: String,
}

/// Any user may read what it packs.
pub struct LayerBuilder {
    archive: Builder<Compressor>,
    folders: HashSet<String>,
}

/// Hashes what it is given, and compresses it.
struct Compressor {
    hasher: Sha256,
    encoder: GzEncoder<Vec<u8>>,
}

/// In a layer, a name that starts so deletes a file and is itself never unpacked.
pub fn is_whiteout(name: &str) -> bool {
    name.starts_with(".wh.")
}

impl LayerBuilder {
    pub fn new() -> LayerBuilder {
        let compressor = Compressor {
            hasher: Sha256::new(),
            encoder: GzEncoder::new(Vec::new(), Compression::default()),
        };
        LayerBuilder {
            archive: Builder::new(compressor),
            folders: HashSet::new(),
        }
    }

    /// Also adds the folders above it.
    pub fn add_file(&mut self, path: &str, content: &[u8]) -> io::Result<()> {
        for (slash, _) in path.match_indices('/') {
            self.add_folder(&path[..=slash], 0o755)?;
        }
        let mut header = header(EntryType::Regular, 0o644, content.len());
        self.archive.append_data(&mut header, path, content)
    }

    /// A folder in which any user may write.
    pub fn add_shared_folder(&mut self, path: &str) -> io::Result<()> {
        self.add_folder(&format!("{path}/"), 0o1777)
    }

    fn add_folder(&mut self, path: &str, mode: u32) -> io::Result<()> {
        if !self.folders.insert(path.to_owned()) {
            return Ok(());
        }
        let mut header = header(EntryType::Directory, mode, 0);
        self.archive.append_data(&mut header, path, io::empty())
    }

    pub fn finish(self) -> io::Result<PackedLayer> {
        let compressor = self.archive.into_inner()?;
        Ok(PackedLayer {
            blob: Blob::new(compressor.encoder.finish()?),
            diff_id: digest_of(compressor.hasher),
        })
    }
}

impl Write for Compressor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.encoder.write_all(bytes)?;
        self.hasher.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.encoder.flush()
    }
}
