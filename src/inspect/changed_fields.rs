//! Lists the fields in which two versions of a bundle's file differ. It never gives a value, so
//! that no secret can be printed.

use std::collections::HashSet;

use super::diff::unequal_keys;
use crate::model::olm::draft::CREATED_AT;
use crate::model::olm::metadata::{BUILDER_ANNOTATION, BUILDER_LABEL};
use crate::text::source::{Pos, decode};
use crate::text::yaml::{self, Node, scalar_text};

/// The keys whose values tell when and by what a bundle was made.
pub const STAMPS: [&str; 3] = [CREATED_AT, BUILDER_ANNOTATION, BUILDER_LABEL];

/// The remarks on a field that only the new file has, or only the old one.
pub const NEW: &str = " (new)";
pub const GONE: &str = " (gone)";

/// The first document of a file, or null if the file is not YAML.
pub fn tree_of(content: &[u8]) -> Node {
    let text = decode(content, content.len()).unwrap_or_default();
    let parsed = yaml::parse(&text, Pos::NONE).ok();
    let mut documents = parsed.into_iter().flat_map(|it| it.documents);
    documents.find(|it| !it.is_null()).unwrap_or_default()
}

pub fn count_nodes(tree: &Node) -> usize {
    let mut count = 0;
    tree.walk(&mut |_| count += 1);
    count
}

/// The paths of the fields that differ in one file.
#[derive(Default)]
pub struct Fields {
    pub paths: Vec<String>,
    /// The number of YAML nodes that differ.
    pub size: usize,
}

impl Fields {
    pub fn add(&mut self, path: String, size: usize) {
        self.paths.push(path);
        self.size += size;
    }

    /// Compares two versions of a file.
    pub fn between(old: &[u8], new: &[u8]) -> Fields {
        let mut fields = Fields::default();
        fields.compare("", &tree_of(old), &tree_of(new));
        fields
    }

    fn compare(&mut self, path: &str, old: &Node, new: &Node) {
        if old.is_map() && new.is_map() {
            self.compare_maps(path, old, new);
        } else if old.is_seq() && new.is_seq() {
            self.compare_lists(path, old.items(), new.items());
        } else if !is_same_scalar(old, new) {
            let path = if path.is_empty() { "everything" } else { path };
            let remark = match (old.is_null(), new.is_null()) {
                (true, _) => NEW,
                (_, true) => GONE,
                _ => "",
            };
            self.add(
                format!("{path}{remark}"),
                count_nodes(old) + count_nodes(new),
            );
        }
    }

    fn compare_maps(&mut self, path: &str, old: &Node, new: &Node) {
        for key in unequal_keys(old, new) {
            if STAMPS.contains(&key) && path.ends_with("annotations") {
                continue;
            }
            let dot = if path.is_empty() { "" } else { "." };
            self.compare(&format!("{path}{dot}{key}"), &old[key], &new[key]);
        }
    }

    /// Compares the items that only one list has, so that an inserted item is one difference.
    fn compare_lists(&mut self, path: &str, old: &[Node], new: &[Node]) {
        let only_old = missing_from(new, old);
        let only_new = missing_from(old, new);
        if only_old.len() != only_new.len() {
            let items = only_old.iter().chain(&only_new);
            let size = items.map(|(_, item)| count_nodes(item)).sum();
            self.add(path.to_owned(), size);
        } else if only_old.is_empty() {
            self.add(format!("{path} (order or repeats)"), 1);
        } else {
            for ((index, old), (_, new)) in only_old.into_iter().zip(only_new) {
                self.compare(&format!("{path}[{index}]"), old, new);
            }
        }
    }
}

/// Returns each of `items` that `list` lacks, with its index.
fn missing_from<'a>(list: &[Node], items: &'a [Node]) -> Vec<(usize, &'a Node)> {
    let known: HashSet<_> = list.iter().map(Node::to_json).collect();
    let all = items.iter().enumerate();
    all.filter(|(_, item)| !known.contains(&item.to_json()))
        .collect()
}

/// Whether two values differ only in how they are written, such as `true` and `"true"`.
fn is_same_scalar(old: &Node, new: &Node) -> bool {
    let text = scalar_text(&old.value);
    (old.is_empty() && new.is_empty()) || (text.is_some() && text == scalar_text(&new.value))
}
