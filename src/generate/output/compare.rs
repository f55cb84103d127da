//! Compares generated files with the files on disk, and formats the diffs.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use crate::disk::{self, Changes};
use crate::finding::printable;
use crate::model::olm::written::without_builder;
use crate::text::secret::{is_confidential, is_confidential_line};
use crate::text::words::range_in;

/// Reads a file and converts CRLF line endings, which a git checkout may have added, to LF.
pub fn text_on_disk(path: &Path) -> Option<String> {
    let text = disk::text(path)?;
    if text.contains('\r') {
        Some(text.replace("\r\n", "\n"))
    } else {
        Some(text)
    }
}

/// Whether a file equals `new`, ignoring line endings and the generating tool's name and version.
pub fn is_up_to_date(path: &Path, new: &[u8]) -> bool {
    if disk::holds(path, new) {
        return true;
    }
    let Some(old) = text_on_disk(path) else {
        return false;
    };
    without_builder(&old) == without_builder(&String::from_utf8_lossy(new))
}

/// Returns a unified diff for each file that would change, ignoring the generating tool's name.
pub fn diffs(changes: &Changes) -> Vec<String> {
    let mut diffs = Vec::new();
    for (path, new) in changes.writes() {
        if !is_up_to_date(path, new) {
            diffs.push(diff_file(path, new));
        }
    }
    for path in changes.removals() {
        diffs.push(diff_file(path, &[]));
    }
    diffs
}

pub fn diff_file(path: &Path, new: &[u8]) -> String {
    let name = printable(&path.to_string_lossy());
    let old = without_builder(&text_on_disk(path).unwrap_or_default());
    let new = without_builder(&String::from_utf8_lossy(new));

    let body = if is_confidential(&old) || is_confidential(&new) {
        "(not shown: the file holds a Secret or a key)\n".to_owned()
    } else {
        diff_lines(&old, &new)
    };
    format!("--- {name}\n+++ {name} (generated)\n{body}")
}

fn diff_lines(old: &str, new: &str) -> String {
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_lines(old, new);
    let mut text = String::new();
    for hunk in diff.unified_diff().iter_hunks() {
        text += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            let whole = if change.old_index().is_some() {
                old
            } else {
                new
            };
            let line = shown_line(whole, change.value());
            text += &format!("{}{line}\n", change.tag());
            if change.missing_newline() {
                text += "\\ No newline at end of file\n";
            }
        }
    }
    text
}

/// Formats a diff line, hiding it if it may hold a secret. `line` must be a subslice of `whole`.
fn shown_line(whole: &str, line: &str) -> String {
    let line = line.trim_end_matches('\n');
    if range_in(whole, line).is_none_or(|range| is_confidential_line(whole, range)) {
        return "(not shown: the line may hold a secret)".to_owned();
    }
    printable(line)
}
