//! Older releases of operator-sdk join a comment's lines. A base that is written that way stays that way.

use std::collections::HashSet;

use crate::text::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrapping {
    Kept,
    Joined,
}

impl Wrapping {
    /// How the base's entries show the types' comments.
    pub fn of<'a>(docs: impl Iterator<Item = &'a str>, entries: &[Node]) -> Wrapping {
        let mut long = docs.filter(|doc| doc.contains('\n')).map(joined);
        let descriptions: HashSet<_> = entries
            .iter()
            .map(|entry| entry["description"].str())
            .collect();
        if long.any(|text| descriptions.contains(text.as_str())) {
            Wrapping::Joined
        } else {
            Wrapping::Kept
        }
    }

    /// The old text stands while it has the comment's words, or there is no comment.
    pub fn description(self, doc: &str, old: Option<&Node>) -> Node {
        let kept = old.filter(|old| doc.is_empty() || same_words(doc, old.str()));
        kept.cloned().unwrap_or_else(|| {
            if self == Wrapping::Joined {
                joined(doc).into()
            } else {
                doc.into()
            }
        })
    }
}

fn joined(doc: &str) -> String {
    doc.lines()
        .map(|line| if line.is_empty() { "\n" } else { line })
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn same_words(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}
