//! The limit on a bundle's size.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;

use crate::bundle::Bundle;
use crate::bundle::layout::MANIFESTS;
use crate::finding::{Finding, say};
use crate::olm::SIZE_LIMIT;

const NEARLY: usize = SIZE_LIMIT * 85 / 100;
const CHUNK: usize = 128 << 10;
/// More than gzip's header and base64's padding add to a file.
const OVERHEAD: usize = 64;

pub fn limit(bundle: &Bundle, out: &mut Vec<Finding>) {
    let manifests = bundle.files.iter().filter(|(path, _)| path.starts_with(MANIFESTS));
    let files: Vec<&[u8]> = manifests.map(|(_, content)| content.as_slice()).collect();
    if surely_fits(&files) {
        return;
    }
    let size: usize = files.par_iter().map(|file| in_base64(gzipped(file, Compression::default()))).sum();
    if size > SIZE_LIMIT {
        out.push(say::bundle_too_large(bundle.csv.name_pos(), size >> 10));
    } else if size > NEARLY {
        out.push(say::bundle_nearly_too_large(bundle.csv.name_pos(), size * 100 / SIZE_LIMIT));
    }
}

/// Compression costs more than all else in a run, so do as little of it, at the quickest level, as settles the question.
fn surely_fits(files: &[&[u8]]) -> bool {
    let mut bound: usize = files.iter().map(|file| file.len() + OVERHEAD).sum();
    let mut chunks: Vec<_> = files.iter().flat_map(|file| file.chunks(CHUNK)).collect();
    chunks.sort_by_key(|chunk| std::cmp::Reverse(chunk.len()));
    let mut rest = &chunks[..];
    while in_base64(bound) > NEARLY && !rest.is_empty() {
        let excess = bound - NEARLY * 3 / 4;
        let batch;
        (batch, rest) = rest.split_at((excess / CHUNK + 1).min(rest.len()));
        let saved = |chunk: &&[u8]| chunk.len().saturating_sub(gzipped(chunk, Compression::fast()));
        bound -= batch.par_iter().map(saved).sum::<usize>();
    }
    in_base64(bound) <= NEARLY
}

fn gzipped(content: &[u8], level: Compression) -> usize {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(content).and_then(|()| encoder.finish()).map_or(content.len(), |packed| packed.len())
}

fn in_base64(size: usize) -> usize {
    size.div_ceil(3) * 4
}
