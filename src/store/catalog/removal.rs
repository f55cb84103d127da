//! Removes whole blobs (YAML or JSON documents) from the text of a catalog file.

use std::ops::Range;

use crate::text::yaml::edit::Replacement;
use crate::text::yaml::split;

/// Returns the text edits that delete the blobs starting at `offsets`, which must be ascending.
pub fn cuts(text: &str, offsets: &[usize]) -> Option<Vec<Replacement>> {
    let pieces = split(text);
    let mut cuts = Vec::new();
    for &offset in offsets {
        let index = pieces.partition_point(|piece| piece.end <= offset);
        let mut range = whole_lines(text, pieces.get(index)?.clone());
        let uncut = cuts.last().map_or(0, |cut: &Replacement| cut.range.end);
        range.start -= comments_at_end(text.get(uncut..range.start)?);
        // Keep the trailing comments only if a blob remains above them, or else opm would fail.
        let has_blob_above = index > cuts.len();
        if has_blob_above {
            range.end -= comments_at_end(&text[range.clone()]);
        }
        let text = String::new();
        cuts.push(Replacement { range, text });
    }
    Some(cuts)
}

/// Adjusts a blob's range to whole lines: `split` gives a JSON blob's newline to the next blob.
fn whole_lines(text: &str, piece: Range<usize>) -> Range<usize> {
    let past_line_ends = |offset: usize| {
        if offset == 0 || text[..offset].ends_with('\n') {
            return offset;
        }
        text.len() - text[offset..].trim_start().len()
    };
    past_line_ends(piece.start)..past_line_ends(piece.end)
}

/// The length in bytes of the comment lines that end `piece`. They describe the next blob.
fn comments_at_end(piece: &str) -> usize {
    let lines = piece.split_inclusive('\n').rev();
    let comments = lines.take_while(|line| line.starts_with('#'));
    comments.map(str::len).sum()
}
