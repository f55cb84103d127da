//! Lists what differs between the committed bundle and a generated one. It names files and
//! fields, and never a value, so that no secret can be printed.

use std::path::{Path, PathBuf};

use super::committed::Committed;
use super::dockerfile::Dockerfile;
use super::trial::Built;
use crate::disk;
use crate::inspect::changed_fields::{Fields, GONE, NEW, STAMPS, count_nodes, tree_of};
use crate::inspect::diff::{Pair, paired};
use crate::model::olm::layout::MANIFESTS;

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
                differences.extend(in_file(Fields::between(old, new), file));
            }
        }
    }
    if let Some((path, old)) = &committed.dockerfile {
        differences.extend(in_file(of_dockerfile(old, &built.dockerfile), path.clone()));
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

fn in_file(fields: Fields, file: PathBuf) -> Option<Difference> {
    (!fields.paths.is_empty()).then_some(Difference {
        file,
        change: Change::Fields(fields.paths),
        size: fields.size,
    })
}
