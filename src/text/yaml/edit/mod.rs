//! Edits YAML text in place. Only the values that changed are rewritten, so comments, key order and
//! layout are preserved.
//!
//! With anchors or unusual layouts, the edited text may not parse to the intended tree. Callers
//! must therefore parse the result and compare it before they save it.

mod addition;
mod block;
mod flow;
mod flow_comments;
mod pairing;
mod steps;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Range;

use super::outline::{Outline, Shape, comments};
use super::{Node, split};
pub use addition::{Addition, Content};
use pairing::Identify;
use steps::steps;

#[derive(Debug)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

/// Applies the replacements to `text`. Returns `None` if they overlap or are out of range.
pub fn apply(text: &str, mut replacements: Vec<Replacement>) -> Option<String> {
    replacements.sort_by_key(|it| it.range.start);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for replacement in replacements {
        result += text.get(copied..replacement.range.start)?;
        result += &replacement.text;
        copied = replacement.range.end;
    }
    Some(result + text.get(copied..)?)
}

/// Returns the line ending that `text` uses, CRLF or LF, judging by its first line.
pub fn line_ending(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// Returns advice for the user on how to change a file that the YAML editor could not edit.
pub fn remedy(text: &str) -> &'static str {
    if text.contains('\r') && !text.contains('\n') {
        "save it with LF or CRLF line ends: its lines end in CR alone"
    } else {
        "write this part without anchors, aliases and repeated keys"
    }
}

/// Returns the offsets in `old` of the comments that are missing from the edited text, `new`.
pub fn lost_comments(old: &str, new: &str) -> Vec<usize> {
    let mut kept: HashMap<&str, usize> = HashMap::new();
    for (_, comment) in comments_of_changes(new, old) {
        *kept.entry(comment).or_default() += 1;
    }

    let mut lost = Vec::new();
    for (offset, comment) in comments_of_changes(old, new) {
        match kept.get_mut(comment) {
            Some(count @ 1..) => *count -= 1,
            _ => lost.push(offset),
        }
    }
    lost
}

/// The comments of `text`, apart from those in a document that `other` has at the same index. An
/// edit leaves most documents of a catalog as they are, and finding comments takes a slow parser.
fn comments_of_changes<'a>(text: &'a str, other: &str) -> Vec<(usize, &'a str)> {
    let mut others = split(other).into_iter().map(|piece| &other[piece]);
    let mut found = Vec::new();
    for piece in split(text) {
        let document = &text[piece.clone()];
        if others.next() != Some(document) {
            let own = comments(document).into_iter();
            found.extend(own.map(|(offset, comment)| (piece.start + offset, comment)));
        }
    }
    found
}

pub struct Editor<'a> {
    text: &'a str,
    pieces: Vec<Range<usize>>,
    newline: &'static str,
    identify: Identify,
}

impl<'a> Editor<'a> {
    /// Creates an editor for `text`, which the caller must already have parsed without errors.
    pub fn new(text: &'a str) -> Editor<'a> {
        Editor {
            text,
            pieces: split(text),
            newline: line_ending(text),
            identify: |_| None,
        }
    }

    /// Sets the function that identifies list items, so that comments stay with the right item.
    pub fn identifying(self, identify: Identify) -> Editor<'a> {
        Editor { identify, ..self }
    }

    /// Returns the text replacement that turns the map `old`, which starts at `offset`, into `new`.
    /// Keys that are in the text but not in `old` are kept.
    pub fn edit(&self, offset: usize, old: &Node, new: &Node) -> Option<Replacement> {
        self.value(&self.outline_at(offset)?, old, new)
    }

    fn outline_at(&self, offset: usize) -> Option<Outline> {
        let index = self.pieces.partition_point(|piece| piece.end <= offset);
        let piece = self.pieces.get(index)?;
        Outline::at(self.text, piece.clone(), offset)
    }

    /// Edits a map or list in place. Returns `None` if the caller must rewrite the whole value.
    fn value<'n>(&self, outline: &'n Outline, old: &'n Node, new: &'n Node) -> Option<Replacement> {
        let steps = |parts| steps(parts, old, new, self.identify);
        match &outline.shape {
            Shape::Block { lead, parts } => self.block(*lead, parts, &steps(parts)?),
            Shape::Flow { parts } => self.flow(&outline.range, parts, &steps(parts)?),
            Shape::Leaf => None,
        }
    }

    /// Returns the text in `range`, with the replacement `inner` applied to it.
    fn spliced(&self, range: Range<usize>, inner: &Replacement) -> Option<String> {
        let before = self.text.get(range.start..inner.range.start)?;
        let after = self.text.get(inner.range.end..range.end)?;
        Some([before, &inner.text, after].concat())
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset]
            .rfind('\n')
            .map_or(0, |newline| newline + 1)
    }
}
