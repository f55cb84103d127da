//! Lists what differs between the committed bundle and a generated one. It names files and
//! fields, and never a value, so that no secret can be printed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::committed::Committed;
use super::dockerfile::Dockerfile;
use super::trial::Built;
use crate::disk;
use crate::inspect::diff::{Pair, paired, unequal_keys};
use crate::model::olm::draft::CREATED_AT;
use crate::model::olm::layout::MANIFESTS;
use crate::model::olm::metadata::{BUILDER_ANNOTATION, BUILDER_LABEL};
use crate::text::source::{Pos, decode};
use crate::text::yaml::{self, Node, scalar_text};

/// The keys whose values tell when and by what a bundle was made.
pub const STAMPS: [&str; 3] = [CREATED_AT, BUILDER_ANNOTATION, BUILDER_LABEL];

/// The remarks on a field that only the generated bundle has, or only the committed one.
const NEW: &str = " (new)";
const GONE: &str = " (gone)";

pub struct Difference {
    pub file: PathBuf,
    pub change: Change,
    /// The number of YAML nodes that differ.
    size: usize,
}

/// What `generate bundle` would do to a file.
pub enum Change {
    Added,
    NotGenerated,
    Fields(Vec<String>),
}

pub fn size(differences: &[Difference]) -> usize {
    differences.iter().map(|it| it.size).sum()
}

pub fn between(committed: &Committed, built: &Built) -> Vec<Difference> {
    let old_files = &committed.bundle.files;
    let mut differences = Vec::new();
    for pair in paired(old_files, &built.bundle.files, |(path, _)| {
        pairing_key(path)
    })
    .into_values()
    {
        let (Pair::Added((path, _)) | Pair::Removed((path, _)) | Pair::Kept(_, (path, _))) = pair;
        if let Pair::Kept((old_path, _), _) = pair
            && old_path != path
        {
            differences.push(Difference {
                file: committed.folder.join(old_path),
                change: Change::NotGenerated,
                size: 1,
            });
        }

        let file = committed.folder.join(path);
        let whole = |change, content| Difference {
            file: file.clone(),
            change,
            size: count_nodes(&tree_of(content)),
        };
        match pair {
            Pair::Added((_, new)) => differences.push(whole(Change::Added, new)),
            Pair::Removed((_, old)) if path.starts_with(MANIFESTS) && !old.is_empty() => {
                differences.push(whole(Change::NotGenerated, old));
            }
            // Files outside `manifests/` are never pruned, so they stay as they are.
            Pair::Removed(_) => {}
            Pair::Kept((_, old), (_, new)) if old == new => {}
            Pair::Kept((_, old), (_, new)) => {
                let mut fields = Fields::default();
                fields.compare("", &tree_of(old), &tree_of(new));
                differences.extend(fields.in_file(file));
            }
        }
    }
    if let Some((path, old)) = &committed.dockerfile {
        differences.extend(of_dockerfile(old, &built.dockerfile).in_file(path.clone()));
    }
    // The CSV and the metadata come first, because only the first files are printed.
    differences.sort_by_key(|it| is_plain_manifest(&it.file));
    differences
}

/// Gives every CSV the same key, so that two are compared even if their files' names differ.
fn pairing_key(path: &str) -> &str {
    let is_csv = path.starts_with(MANIFESTS) && path.ends_with(".clusterserviceversion.yaml");
    if is_csv { MANIFESTS } else { path }
}

fn is_plain_manifest(file: &Path) -> bool {
    let is_manifest = file.parent().is_some_and(|it| it.ends_with(MANIFESTS));
    is_manifest && !disk::name_of(file).contains("clusterserviceversion")
}

fn of_dockerfile(old: &Dockerfile, new: &Dockerfile) -> Fields {
    let mut fields = Fields::default();
    for (key, pair) in paired(&old.labels, &new.labels, |(key, _)| key) {
        let remark = match pair {
            _ if STAMPS.contains(&key.as_str()) => continue,
            Pair::Kept(old, new) if old == new => continue,
            Pair::Kept(..) => "",
            Pair::Added(_) => NEW,
            Pair::Removed(_) => GONE,
        };
        fields.add(format!("LABEL {key}{remark}"), 1);
    }
    if old.has_handwritten_lines {
        fields.add(format!("the instructions that were added by hand{GONE}"), 1);
    }
    fields
}

/// The first document of a file, or null if the file is not YAML.
fn tree_of(content: &[u8]) -> Node {
    let text = decode(content, content.len()).unwrap_or_default();
    let parsed = yaml::parse(&text, Pos::NONE).ok();
    let mut documents = parsed.into_iter().flat_map(|it| it.documents);
    documents.find(|it| !it.is_null()).unwrap_or_default()
}

fn count_nodes(tree: &Node) -> usize {
    let mut count = 0;
    tree.walk(&mut |_| count += 1);
    count
}

/// The paths of the fields that differ in one file.
#[derive(Default)]
struct Fields {
    paths: Vec<String>,
    size: usize,
}

impl Fields {
    fn add(&mut self, path: String, size: usize) {
        self.paths.push(path);
        self.size += size;
    }

    fn in_file(self, file: PathBuf) -> Option<Difference> {
        (!self.paths.is_empty()).then_some(Difference {
            file,
            change: Change::Fields(self.paths),
            size: self.size,
        })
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
