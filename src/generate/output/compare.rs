//! Generated files against those on disk.

use std::fs;
use std::path::{Path, PathBuf};

use std::time::Duration;

use similar::TextDiff;

use crate::disk::Changes;
use crate::finding::printable;
use crate::model::olm::layout::MANIFESTS;
use crate::model::olm::metadata::{BUILDER_ANNOTATION, BUILDER_LABEL};
use crate::text::source::{Pos, is_confidential};
use crate::text::yaml;

/// A file's text with Unix line ends, since git may have checked it out with others.
pub fn text_on_disk(path: &Path) -> Option<String> {
    let text = crate::disk::text(path)?;
    Some(if text.contains('\r') {
        text.replace("\r\n", "\n")
    } else {
        text
    })
}

/// Whether a file on disk says the same as `new`, whichever tool and version wrote it.
pub fn says_the_same(path: &Path, new: &[u8]) -> bool {
    fs::read(path).is_ok_and(|old| old == new)
        || text_on_disk(path).is_some_and(|old| {
            without_builder(&old) == without_builder(&String::from_utf8_lossy(new))
        })
}

/// A unified diff for each file that an update would change, apart from the builder's name.
pub fn diffs(changes: &Changes) -> Vec<String> {
    let changed = changes
        .writes()
        .filter(|(path, new)| !says_the_same(path, new));
    let removed = changes.removals().iter().map(|path| diff(path, &[]));
    changed
        .map(|(path, new)| diff(path, new))
        .chain(removed)
        .collect()
}

fn diff(path: &Path, new: &[u8]) -> String {
    let name = printable(&path.to_string_lossy());
    let old = without_builder(&text_on_disk(path).unwrap_or_default());
    let new = without_builder(&String::from_utf8_lossy(new));
    let body = if is_confidential(&old) || is_confidential(&new) {
        "(not shown: the file holds a Secret or a key)\n".to_owned()
    } else {
        let diff = TextDiff::configure()
            .timeout(Duration::from_secs(2))
            .diff_lines(&old, &new)
            .unified_diff()
            .to_string();
        diff.lines().map(|line| printable(line) + "\n").collect()
    };
    format!("--- {name}\n+++ {name} (generated)\n{body}")
}

fn without_builder(text: &str) -> String {
    let starts = [
        format!("    {BUILDER_ANNOTATION}: "),
        format!("  {BUILDER_LABEL}: "),
        format!("LABEL {BUILDER_LABEL}="),
    ];
    text.split_inclusive('\n')
        .filter(|line| !starts.iter().any(|start| line.starts_with(start)))
        .collect()
}

/// The `createdAt` of a CSV as we or operator-sdk wrote it. Finding the line spares parsing the rest.
pub fn created_at(csv: &str) -> Option<String> {
    let line = csv
        .lines()
        .find(|line| line.starts_with("    createdAt:"))?;
    yaml::parse(line, Pos::NONE).ok()?.documents.first()?["createdAt"]
        .as_str()
        .map(str::to_owned)
}

/// The files in `manifests/`, as paths within the bundle.
pub fn manifests_on_disk(bundle_dir: &Path) -> Vec<String> {
    let entries = fs::read_dir(bundle_dir.join(MANIFESTS))
        .into_iter()
        .flatten()
        .flatten();
    let files = entries
        .map(|entry| entry.path())
        .filter(|path: &PathBuf| !path.is_dir());
    let mut names: Vec<_> = files
        .filter_map(|path| Some(format!("{MANIFESTS}/{}", path.file_name()?.to_str()?)))
        .collect();
    names.sort();
    names
}
