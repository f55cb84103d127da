//! Cuts whole blobs out of a file's text.

use std::ops::Range;

use crate::text::yaml::edit::Replacement;
use crate::text::yaml::split;

/// Takes out the blobs that start at these offsets, in ascending order.
pub fn cuts(text: &str, offsets: &[usize]) -> Option<Vec<Replacement>> {
    let pieces = split(text);
    let mut cuts = Vec::new();
    for &offset in offsets {
        let index = pieces.partition_point(|piece| piece.end <= offset);
        let mut range = whole_lines(text, pieces.get(index)?.clone());
        let uncut = cuts.last().map_or(0, |cut: &Replacement| cut.range.end);
        range.start -= comments_at_end(text.get(uncut..range.start)?);
        // opm fails on a comment with no blob above it.
        let has_blob_above = index > cuts.len();
        if has_blob_above {
            range.end -= comments_at_end(&text[range.clone()]);
        }
        let text = String::new();
        cuts.push(Replacement { range, text });
    }
    Some(cuts)
}

/// In a stream of JSON, a blob's line end is in the piece after it.
fn whole_lines(text: &str, piece: Range<usize>) -> Range<usize> {
    let past_line_ends = |offset: usize| {
        if offset == 0 || text[..offset].ends_with('\n') {
            return offset;
        }
        text.len() - text[offset..].trim_start().len()
    };
    past_line_ends(piece.start)..past_line_ends(piece.end)
}

/// The length of the comments above the next `---`, which tell of the next blob.
fn comments_at_end(piece: &str) -> usize {
    let lines = piece.split_inclusive('\n').rev();
    let comments = lines.take_while(|line| line.starts_with('#'));
    comments.map(str::len).sum()
}
