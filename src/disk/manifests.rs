//! Finds and reads the files in a folder that may contain Kubernetes manifests.

use std::path::{Path, PathBuf};

use super::{files_under, is_hidden, is_leftover, name_of, read, resolved, text};
use crate::finding::common::passed_over;
use crate::finding::{Finding, Report};
use crate::text::source::Pos;
use crate::text::yaml;

/// Reads a folder's manifest files, unless hidden or under `skip`. Returns where each one starts.
pub fn read_folder(
    folder: &Path,
    skip: &[PathBuf],
    report: &mut Report,
) -> Result<Vec<Pos>, Finding> {
    let skip: Vec<_> = skip.iter().filter_map(resolved).collect();
    let is_wanted = |path: &Path| {
        let is_skipped = !skip.is_empty()
            && path.is_dir()
            && resolved(path).is_some_and(|it| skip.contains(&it));
        let is_dead_link = !has_yaml_name(path) && !path.exists();
        !is_hidden(&name_of(path)) && !is_skipped && !is_dead_link
    };

    let mut starts = Vec::new();
    for path in files_under(folder, is_wanted)? {
        if may_hold_manifests(&path) {
            starts.push(read(&path, &mut report.sources)?);
        } else {
            let place = report.sources.mention(path.to_string_lossy());
            report.add(passed_over(place, "this file"));
        }
    }
    Ok(starts)
}

/// Whether a file has a YAML or JSON extension, or parses as YAML and is not a backup. The content
/// is tried because operator-sdk reads manifests from files of any name.
fn may_hold_manifests(path: &Path) -> bool {
    if has_yaml_name(path) {
        return true;
    }
    !is_leftover(&name_of(path)) && text(path).is_some_and(|text| is_yaml(&text))
}

pub fn has_yaml_name(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn is_yaml(text: &str) -> bool {
    let mut pieces = yaml::split(text).into_iter();
    pieces.all(|range| yaml::parse(&text[range], Pos::NONE).is_ok())
}
