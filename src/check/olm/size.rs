//! Checks that a bundle's compressed manifests fit OLM's size limit of 1 MiB.

use std::cmp::Reverse;
use std::io::{self, Sink, Write, sink};

use flate2::Compression;
use flate2::write::DeflateEncoder;

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::olm::SIZE_LIMIT;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::MANIFESTS;
use crate::parallel;

pub const RULES: &[Rule] = &[Rule::seen_by_sdk(check_size)];

const WARNING_SIZE: usize = SIZE_LIMIT * 85 / 100;
const CHUNK_SIZE: usize = 128 << 10;
/// The size below which a chunk is not test-compressed, as the saving is not worth the time.
const MIN_SIZE_TO_COMPRESS: usize = 2 << 10;
/// An upper bound on the bytes that gzip's header and base64's padding add to one file.
const OVERHEAD: usize = 64;

fn check_size(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let mut files = Vec::new();
    for (path, content) in &bundle.files {
        if path.starts_with(MANIFESTS) {
            files.push(content.as_slice());
        }
    }
    if surely_fits(&files) {
        return;
    }

    let csv = bundle.csv();
    let size = exact_size(&files);
    let fix =
        "shorten the CRDs' descriptions, as with controller-gen's `crd:maxDescLen`, or the icon";
    if size > SIZE_LIMIT {
        let kib = size >> 10;
        let cause =
            format!("the manifests come to {kib} KiB compressed, over OLM's limit of 1024 KiB");
        findings.push(Code::BundleTooLarge.at(csv, cause).help(fix));
    } else if size > WARNING_SIZE {
        let percent = size * 100 / SIZE_LIMIT;
        let cause = format!("the manifests take {percent}% of OLM's limit of 1 MiB compressed");
        findings.push(Code::BundleNearlyTooLarge.at(csv, cause).help(fix));
    }
}

/// Returns the total size of the files after each is gzipped and base64-encoded.
fn exact_size(files: &[&[u8]]) -> usize {
    let groups: Vec<_> = files.chunks(files.len() / 16 + 1).collect();
    let sizes = parallel::map(
        &groups,
        |group| group.iter().map(|file| file.len() * 4).sum(),
        |group| group_size(group),
    );
    sizes.iter().sum()
}

fn group_size(files: &[&[u8]]) -> usize {
    let mut gzip = Gzip::new(Compression::default());
    files.iter().map(|file| in_base64(gzip.size(file))).sum()
}

/// Whether a cheap upper bound on the compressed size is within `WARNING_SIZE`. Compression is
/// slow, so this compresses only as many chunks as needed, at the fastest level.
fn surely_fits(files: &[&[u8]]) -> bool {
    let pieces = files.iter().flat_map(|file| file.chunks(CHUNK_SIZE));
    let mut chunks: Vec<_> = pieces.map(Chunk::new).collect();
    let mut bound = files.len() * OVERHEAD;
    bound += chunks.iter().map(|chunk| chunk.bound).sum::<usize>();

    chunks.retain(|chunk| chunk.bound >= MIN_SIZE_TO_COMPRESS);
    chunks.sort_by_key(|chunk| Reverse(chunk.bound));
    let mut untried = chunks.as_slice();
    while in_base64(bound) > WARNING_SIZE && !untried.is_empty() {
        let excess = bound - WARNING_SIZE * 3 / 4;
        let fewest_needed = excess / untried[0].bound + 1;
        let (batch, rest) = untried.split_at(fewest_needed.min(untried.len()));
        let savings = parallel::map(batch, |chunk| chunk.bytes.len(), Chunk::saving);
        bound -= savings.iter().sum::<usize>();
        untried = rest;
    }
    in_base64(bound) <= WARNING_SIZE
}

struct Chunk<'a> {
    bytes: &'a [u8],
    /// An upper bound on the chunk's compressed size, in bytes.
    bound: usize,
}

impl Chunk<'_> {
    /// Computes the chunk's size bound from a simple prefix code: one bit for a space (about half
    /// of a CRD's bytes), and eight or nine bits for any other byte.
    fn new(bytes: &[u8]) -> Chunk<'_> {
        let spaces = memchr::memchr_iter(b' ', bytes).count();
        let bits_for_other = if bytes.is_ascii() { 8 } else { 9 };
        let bits = spaces + (bytes.len() - spaces) * bits_for_other;
        Chunk {
            bytes,
            bound: bits.div_ceil(8),
        }
    }

    /// Returns how many bytes below `bound` the chunk is after compression at the fastest level.
    fn saving(&self) -> usize {
        let size = Gzip::new(Compression::fast()).size(self.bytes);
        self.bound.saturating_sub(size)
    }
}

/// Measures gzipped sizes with one reused encoder, as creating an encoder for each file is slow.
struct Gzip(DeflateEncoder<Sink>);

impl Gzip {
    const FRAME: usize = 18;

    fn new(level: Compression) -> Gzip {
        Gzip(DeflateEncoder::new(sink(), level))
    }

    fn size(&mut self, content: &[u8]) -> usize {
        self.deflated_size(content).unwrap_or(content.len()) + Gzip::FRAME
    }

    fn deflated_size(&mut self, content: &[u8]) -> io::Result<usize> {
        self.0.write_all(content)?;
        self.0.try_finish()?;
        let size = self.0.total_out() as usize;
        self.0.reset(sink())?;
        Ok(size)
    }
}

fn in_base64(size: usize) -> usize {
    size.div_ceil(3) * 4
}
