//! What is lost when the metadata on disk is written anew.

use std::collections::HashSet;
use std::path::Path;

use crate::disk;
use crate::finding::{Outcome, Report, list, say};
use crate::model::olm::bundle::Files;
use crate::model::olm::layout::{ANNOTATIONS, DEPENDENCIES, DOCKERFILE};
use crate::model::olm::metadata::DEFAULT_CHANNEL;
use crate::text::source::Pos;
use crate::text::yaml;

/// Starts a `dependencies.yaml` that we wrote, and so may replace or remove.
pub const OURS: &str = "# Written from bundlesmith.yaml.";

pub fn is_ours(path: &Path) -> bool {
    disk::text(path).is_some_and(|text| text.starts_with(OURS))
}

pub fn report(folder: &Path, files: &Files, dockerfile: &str, report: &mut Report) -> Outcome<()> {
    let (annotations, dependencies) = (folder.join(ANNOTATIONS), folder.join(DEPENDENCIES));
    let mut lost = lost_keys(
        &annotations,
        &String::from_utf8_lossy(&files[ANNOTATIONS]),
        annotation_keys,
    );
    let first = if lost.is_empty() {
        Path::new(DOCKERFILE)
    } else {
        &annotations
    };
    lost.extend(lost_keys(
        Path::new(DOCKERFILE),
        dockerfile,
        dockerfile_keys,
    ));
    if let Some(key) = lost.first() {
        let start = disk::read(first, &mut report.sources)?;
        let pos = start
            + report
                .sources
                .text_from(start)
                .find(key)
                .unwrap_or_default();
        report.add(say::metadata_overwritten(
            pos,
            list(indexmap::IndexSet::<String>::from_iter(lost)),
        ));
    }
    if files.contains_key(DEPENDENCIES) && dependencies.exists() && !is_ours(&dependencies) {
        let start = disk::read(&dependencies, &mut report.sources)?;
        report.add(say::dependencies_overwritten(start));
    }
    Ok(())
}

/// What a file on disk sets and its replacement does not. A default channel is no addition by hand.
fn lost_keys(path: &Path, new: &str, keys: fn(&str) -> Vec<String>) -> Vec<String> {
    let old = keys(&disk::text(path).unwrap_or_default());
    let new: HashSet<_> = keys(new).into_iter().collect();
    old.into_iter()
        .filter(|key| !new.contains(key) && key != DEFAULT_CHANNEL)
        .collect()
}

/// The keys that an `annotations.yaml` sets.
fn annotation_keys(text: &str) -> Vec<String> {
    let documents = yaml::parse(text, Pos::NONE)
        .map(|parsed| parsed.documents)
        .unwrap_or_default();
    documents
        .iter()
        .flat_map(|document| document["annotations"].entries())
        .map(|(key, _)| key.to_owned())
        .collect()
}

/// The first key of each `LABEL` line of a Dockerfile, and each other instruction whole.
fn dockerfile_keys(text: &str) -> Vec<String> {
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let keys = lines.filter_map(|line| match line.strip_prefix("LABEL ") {
        Some(label) => label
            .split('=')
            .next()
            .map(|key| key.trim_matches([' ', '"'])),
        None => (!["/manifests/", "/metadata/", "/tests/scorecard/"]
            .iter()
            .any(|to| line.contains(to)))
        .then_some(line),
    });
    keys.map(str::to_owned).collect()
}
