//! Finds the stretches of a text that may be base64. Catalogs hold megabytes of both kinds of text.

use memchr::memchr2_iter;

/// How many bytes to test at once, without a branch, so that the compiler can use SIMD.
const BLOCK: usize = 32;

/// Returns each run of base64 characters and line breaks that has at least `shortest` bytes.
pub fn long_runs(bytes: &[u8], shortest: usize) -> Vec<&[u8]> {
    let mut runs = Vec::new();
    let mut rest = bytes;
    while let Some(window) = rest.get(..shortest) {
        // No long run starts before the window's last other byte, so most bytes are never read.
        if let Some(last) = window.iter().rposition(|&byte| !is_in_run(byte)) {
            rest = &rest[last + 1..];
            continue;
        }
        let (run, after) = rest.split_at(run_length(rest));
        runs.push(run);
        rest = after;
    }
    runs
}

/// Splits a run at its line breaks, and leaves out empty lines.
pub fn lines_of(run: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::new();
    let mut start = 0;
    for end in memchr2_iter(b'\r', b'\n', run).chain([run.len()]) {
        if end > start {
            lines.push(&run[start..end]);
        }
        start = end + 1;
    }
    lines
}

fn run_length(bytes: &[u8]) -> usize {
    let is_whole = |block: &&[u8]| block.iter().fold(true, |all, &byte| all & is_in_run(byte));
    let in_blocks = bytes.chunks_exact(BLOCK).take_while(is_whole).count() * BLOCK;
    let tail = bytes[in_blocks..].iter();
    in_blocks + tail.take_while(|&&byte| is_in_run(byte)).count()
}

fn is_in_run(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        | (byte == b'+')
        | (byte == b'/')
        | (byte == b'\r')
        | (byte == b'\n')
}

#[test]
fn skipping_finds_what_a_plain_split_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut text = Vec::new();
        for _ in 0..random.usize(..6) {
            text.extend((0..random.usize(..100)).map(|_| b"aZ9+/\r\n"[random.usize(..7)]));
            text.extend((0..random.usize(..3)).map(|_| b" =-\xff"[random.usize(..4)]));
        }
        let mut wanted: Vec<_> = text.split(|byte| b" =-\xff".contains(byte)).collect();
        wanted.retain(|run| run.len() >= 40);
        assert_eq!(long_runs(&text, 40), wanted);
    }
    assert_eq!(lines_of(b"\nab\r\nc"), [&b"ab"[..], b"c"]);
}
