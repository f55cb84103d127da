//! Joins the lines of Go comments if the base CSV does, as older operator-sdk versions wrote it.

use std::collections::HashSet;

use super::go::{Package, Packages};
use crate::model::olm::apis::CrdEntry;
use crate::model::view::Text;
use crate::text::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrapping {
    Kept,
    Joined,
}

impl Wrapping {
    /// Detects whether the base CSV's descriptions keep or join the lines of the Go comments.
    pub fn of(packages: &Packages, entries: &[CrdEntry]) -> Wrapping {
        let descriptions: HashSet<Text> = entries.iter().map(|it| it.description()).collect();
        for go_type in packages.iter().flat_map(Package::types) {
            let doc = &go_type.declared.doc;
            if doc.contains('\n') && descriptions.contains(join_lines(doc).as_str()) {
                return Wrapping::Joined;
            }
        }
        Wrapping::Kept
    }

    /// Turns a Go comment into a description. Keeps `old` if `doc` is empty or has the same words.
    pub fn description(self, doc: &str, old: Option<Text>) -> Node {
        if let Some(old) = old
            && (doc.is_empty() || same_words(doc, old.or_empty()))
        {
            return old.into();
        }

        match self {
            Wrapping::Kept => doc.into(),
            Wrapping::Joined => join_lines(doc).into(),
        }
    }
}

fn join_lines(doc: &str) -> String {
    let mut lines = Vec::new();
    for line in doc.lines() {
        lines.push(if line.is_empty() { "\n" } else { line });
    }
    lines.join(" ")
}

pub fn same_words(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}
