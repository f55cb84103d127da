//! Reports hand-written content that is lost when the metadata and Dockerfile are overwritten.

use std::collections::HashSet;
use std::path::Path;

use indexmap::IndexSet;

use super::compare::is_up_to_date;
use super::destination::Destination;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report, list};
use crate::generate::recipe::MetadataFiles;
use crate::model::olm::layout::{ANNOTATIONS, DEPENDENCIES};
use crate::model::olm::metadata::DEFAULT_CHANNEL;
use crate::model::olm::written::{
    OUR_DEPENDENCIES, annotation_keys, dockerfile_keys, handwritten_line, has_only_lines_of,
};
use crate::text::source::Pos;

pub fn has_our_dependencies(folder: &Path) -> bool {
    let text = disk::text(&folder.join(DEPENDENCIES));
    text.is_some_and(|text| text.starts_with(OUR_DEPENDENCIES))
}

/// Removes from `new` any file that would overwrite a hand-written one. This is for
/// `--overwrite=false` with no `annotations.yaml` yet, where operator-sdk overwrites everything.
pub fn spare_handwritten(to: &Destination, new: &mut MetadataFiles, report: &mut Report) {
    if disk::exists(to.folder.join(DEPENDENCIES)) && !has_our_dependencies(&to.folder) {
        new.files.remove(DEPENDENCIES);
    }
    let Some(text) = &new.dockerfile else {
        return;
    };
    if !disk::exists(&to.dockerfile) || is_up_to_date(&to.dockerfile, text.as_bytes()) {
        return;
    }

    if disk::text(&to.dockerfile).is_some_and(|old| has_only_lines_of(&old, text)) {
        let name = to.dockerfile.display();
        let cause = format!(
            "`{name}` gets the labels of the new metadata, as it has no hand-written lines"
        );
        report.add(Code::Changed.at(Pos::NONE, cause));
    } else {
        new.dockerfile = None;
    }
}

pub fn report_losses(to: &Destination, new: &MetadataFiles, report: &mut Report) -> Outcome<()> {
    report_lost_keys(to, new, report)?;
    if new.dockerfile.is_some() {
        report_lost_lines(&to.dockerfile, report)?;
    }
    report_lost_dependencies(&to.folder, new, report)
}

/// Reports the labels that `annotations.yaml` and the Dockerfile would lose, in a single finding.
fn report_lost_keys(to: &Destination, new: &MetadataFiles, report: &mut Report) -> Outcome<()> {
    let annotations = to.folder.join(ANNOTATIONS);
    let new_annotations = String::from_utf8_lossy(&new.files[ANNOTATIONS]);
    let lost_annotations = lost_keys(&annotations, &new_annotations, annotation_keys);

    let dockerfile = &to.dockerfile;
    let lost_labels = match &new.dockerfile {
        Some(text) => lost_keys(dockerfile, text, dockerfile_keys),
        None => Vec::new(),
    };

    let place = if let Some(key) = lost_annotations.first() {
        place_of(key, &annotations, report)?
    } else if let Some(key) = lost_labels.first() {
        place_of(key, dockerfile, report)?
    } else {
        return Ok(());
    };

    let lost: IndexSet<_> = lost_annotations.into_iter().chain(lost_labels).collect();
    report.add(keys_overwritten(place, &lost));
    Ok(())
}

/// Returns the label keys in the file at `path` that `new` lacks. The default channel's label is
/// left out, since it is generated and not added by hand.
fn lost_keys(path: &Path, new: &str, keys_in: fn(&str) -> Vec<String>) -> Vec<String> {
    let kept: HashSet<_> = keys_in(new).into_iter().collect();
    let mut lost = keys_in(&disk::text(path).unwrap_or_default());
    lost.retain(|key| !kept.contains(key) && key != DEFAULT_CHANNEL);
    lost
}

/// Returns the position of the first occurrence of `key` in a file, or else the file's start.
fn place_of(key: &str, path: &Path, report: &mut Report) -> Outcome<Pos> {
    let start = disk::read(path, &mut report.sources)?;
    let offset = report.sources.text_from(start).find(key);
    Ok(start + offset.unwrap_or(0))
}

fn keys_overwritten(place: Pos, keys: &IndexSet<String>) -> Finding {
    let cause = format!("rewriting the bundle's metadata removes {}", list(keys));
    let fix = "put them under `labels` in `bundlesmith.yaml`, \
               or pass `--overwrite=false` to `generate bundle` to keep the files as they are";
    Code::MetadataOverwritten.at(place, cause).help(fix)
}

fn report_lost_lines(dockerfile: &Path, report: &mut Report) -> Outcome<()> {
    let old = disk::text(dockerfile).unwrap_or_default();
    let Some(line) = handwritten_line(&old) else {
        return Ok(());
    };

    let place = place_of(line, dockerfile, report)?;
    let cause = "rewriting the Dockerfile removes the instructions that were added by hand";
    let fix = "to keep your own Dockerfile, have ours written elsewhere with `dockerfile` in \
               `bundlesmith.yaml`, or pass `--overwrite=false` to `generate bundle`";
    report.add(Code::MetadataOverwritten.at(place, cause).help(fix));
    Ok(())
}

fn report_lost_dependencies(
    folder: &Path,
    new: &MetadataFiles,
    report: &mut Report,
) -> Outcome<()> {
    let path = folder.join(DEPENDENCIES);
    let is_replaced = new.files.contains_key(DEPENDENCIES) && disk::exists(&path);
    if is_replaced && !has_our_dependencies(folder) {
        let start = disk::read(&path, &mut report.sources)?;
        report.add(dependencies_overwritten(start));
    }
    Ok(())
}

fn dependencies_overwritten(place: Pos) -> Finding {
    let cause = "this file is replaced by `dependencies` in `bundlesmith.yaml`";
    Code::MetadataOverwritten
        .at(place, cause)
        .help("check that `dependencies` lists all of this file's entries")
}
