//! The limit on a bundle's size.

use std::io::{Sink, Write, sink};

use flate2::Compression;
use flate2::write::DeflateEncoder;

use crate::finding::{Finding, say};
use crate::model::olm::SIZE_LIMIT;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::MANIFESTS;
use crate::parallel;

const NEARLY: usize = SIZE_LIMIT * 85 / 100;
const CHUNK: usize = 128 << 10;
/// A smaller piece saves less than it costs to try.
const WORTH_TRYING: usize = 2 << 10;
/// More than gzip's header and base64's padding add to a file.
const OVERHEAD: usize = 64;

pub fn limit(bundle: &Bundle, out: &mut Vec<Finding>) {
    let manifests = bundle
        .files
        .iter()
        .filter(|(path, _)| path.starts_with(MANIFESTS));
    let files: Vec<&[u8]> = manifests.map(|(_, content)| content.as_slice()).collect();
    if surely_fits(&files) {
        return;
    }
    let groups: Vec<_> = files.chunks(files.len() / 16 + 1).collect();
    let exact = |group: &&[&[u8]]| {
        let mut gzip = Gzip::new(Compression::default());
        group
            .iter()
            .map(|file| in_base64(gzip.size(file)))
            .sum::<usize>()
    };
    let size: usize = parallel::map(
        &groups,
        |group| group.iter().map(|file| file.len() * 4).sum(),
        exact,
    )
    .iter()
    .sum();
    if size > SIZE_LIMIT {
        out.push(say::bundle_too_large(bundle.csv.name_pos(), size >> 10));
    } else if size > NEARLY {
        out.push(say::bundle_nearly_too_large(
            bundle.csv.name_pos(),
            size * 100 / SIZE_LIMIT,
        ));
    }
}

/// Compression costs more than all else in a run, so do as little of it, at the quickest level, as settles the question.
fn surely_fits(files: &[&[u8]]) -> bool {
    let mut chunks: Vec<_> = files
        .iter()
        .flat_map(|file| file.chunks(CHUNK))
        .map(|chunk| (at_most(chunk), chunk))
        .collect();
    let mut bound = chunks.iter().map(|(size, _)| size).sum::<usize>() + files.len() * OVERHEAD;
    chunks.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
    let mut rest = &chunks[..chunks.partition_point(|(size, _)| *size >= WORTH_TRYING)];
    while in_base64(bound) > NEARLY && !rest.is_empty() {
        let excess = bound - NEARLY * 3 / 4;
        let batch;
        (batch, rest) = rest.split_at((excess / rest[0].0 + 1).min(rest.len()));
        let saved = |(size, chunk): &(usize, &[u8])| {
            size.saturating_sub(Gzip::new(Compression::fast()).size(chunk))
        };
        bound -= parallel::map(batch, |(_, chunk)| chunk.len(), saved)
            .iter()
            .sum::<usize>();
    }
    in_base64(bound) <= NEARLY
}

/// What the plainest of codes makes of it: one bit for a space, which is half of a CRD, and eight or nine for all else.
fn at_most(chunk: &[u8]) -> usize {
    let spaces = memchr::memchr_iter(b' ', chunk).count();
    (spaces + (chunk.len() - spaces) * if chunk.is_ascii() { 8 } else { 9 }).div_ceil(8)
}

/// Setting one up costs more than a small file does, so it is used again.
struct Gzip(DeflateEncoder<Sink>);

impl Gzip {
    const FRAME: usize = 18;

    fn new(level: Compression) -> Gzip {
        Gzip(DeflateEncoder::new(sink(), level))
    }

    fn size(&mut self, content: &[u8]) -> usize {
        let packed = self
            .0
            .write_all(content)
            .and_then(|()| self.0.try_finish())
            .map(|()| self.0.total_out() as usize);
        self.0.reset(sink()).and(packed).unwrap_or(content.len()) + Gzip::FRAME
    }
}

fn in_base64(size: usize) -> usize {
    size.div_ceil(3) * 4
}
