//! Builds an image layer file by file, so that the uncompressed archive is never held in memory.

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

/// Builds a gzipped tar layer in which every file is world-readable.
pub struct LayerBuilder {
    archive: Builder<Compressor>,
    folders: HashSet<String>,
}

/// A writer that gzips its input, and computes the SHA-256 of the uncompressed bytes.
struct Compressor {
    hasher: Sha256,
    encoder: GzEncoder<Vec<u8>>,
}

/// Whether a file name starts with `.wh.`, which in a layer marks a deletion instead of a file.
pub fn is_whiteout(name: &str) -> bool {
    name.starts_with(".wh.")
}

impl LayerBuilder {
    pub fn new() -> LayerBuilder {
        LayerBuilder::with(Compression::default())
    }

    /// A builder for a caller that needs only the `diff_id`, which compression does not change.
    pub fn uncompressed() -> LayerBuilder {
        LayerBuilder::with(Compression::none())
    }

    fn with(compression: Compression) -> LayerBuilder {
        let compressor = Compressor {
            hasher: Sha256::new(),
            encoder: GzEncoder::new(Vec::new(), compression),
        };
        LayerBuilder {
            archive: Builder::new(compressor),
            folders: HashSet::new(),
        }
    }

    /// Adds a file to the layer, with any parent folders that the layer does not have yet.
    pub fn add_file(&mut self, path: &str, content: &[u8]) -> io::Result<()> {
        for (slash, _) in path.match_indices('/') {
            self.add_folder(&path[..=slash], 0o755)?;
        }
        let mut header = header(EntryType::Regular, 0o644, content.len());
        self.archive.append_data(&mut header, path, content)
    }

    /// Adds a world-writable folder with the sticky bit, like `/tmp`.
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
