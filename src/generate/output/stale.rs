//! Files in `manifests/` that a run does not generate.

use std::collections::HashSet;
use std::path::Path;

use crate::disk;
use crate::finding::{Code, Finding, Report};
use crate::generate::Recipe;
use crate::model::kube::{Kind, Object};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{self, MANIFESTS};
use crate::model::olm::metadata::BUILDER_ANNOTATION;
use crate::model::olm::scope_of;
use crate::project::config::Config;
use crate::store::bundle::folder;
use crate::text::source::{Pos, Sources};
use crate::text::yaml;

/// Returns those to remove, as paths within the bundle, and reports the others.
pub fn to_prune(
    output_dir: &Path,
    bundle: &Bundle,
    recipe: &Recipe,
    report: &mut Report,
) -> Vec<String> {
    let config = &recipe.config;
    let on_disk = manifests_on_disk(output_dir);
    let mut wanted: HashSet<_> = bundle.files.keys().cloned().collect();
    wanted.insert(layout::csv_path(&recipe.package));

    let mut may_prune = config.prune;
    for name in &config.keep {
        let path = format!("{MANIFESTS}/{}", disk::name_of(name));
        if on_disk.binary_search(&path).is_err() {
            report.add(keep_unused(config.pos("keep"), name));
            // The file that a mistyped entry was meant for would go.
            may_prune = false;
        }
        wanted.insert(path);
    }

    let mut pruned = Vec::new();
    for path in unused(on_disk, &wanted, output_dir, &report.sources) {
        let file = output_dir.join(&path);
        if !could_be_generated(&file) {
            let place = report.sources.mention(file.to_string_lossy());
            report.add(never_pruned(place, &file));
        } else if may_prune {
            pruned.push(path);
        } else {
            let place = report.sources.mention(file.to_string_lossy());
            report.add(no_longer_generated(place, &file, config));
        }
    }
    pruned
}

fn keep_unused(place: Pos, name: &Path) -> Finding {
    let name = name.display();
    let cause = format!("`{name}` in `keep` matches no file in `manifests/`, so nothing is pruned");
    Code::SettingUnused
        .at(place, cause)
        .help("correct it, or remove it")
}

fn never_pruned(place: Pos, file: &Path) -> Finding {
    let file = file.display();
    let cause =
        format!("`{file}` is not generated and is never pruned, but it is part of the bundle");
    Code::StaleManifest
        .at(place, cause)
        .help("remove it, or list it under `keep` in `bundlesmith.yaml`")
}

fn no_longer_generated(place: Pos, file: &Path, config: &Config) -> Finding {
    let file = file.display();
    let cause = format!("`{file}` is no longer generated, but OLM will go on installing it");
    let removal = if config.prune {
        "correct `keep`, and it is pruned"
    } else {
        "pass `--prune` to remove it"
    };
    let fix =
        format!("{removal}, or list it under `keep` in `bundlesmith.yaml` if you added it by hand");
    Code::StaleManifest.at(place, cause).help(fix)
}

/// The files in `manifests/`, as sorted paths within the bundle.
fn manifests_on_disk(output_dir: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in disk::entries(&output_dir.join(MANIFESTS)) {
        if disk::is_folder(&entry) {
            continue;
        }
        if let Some(name) = entry.file_name().and_then(|name| name.to_str()) {
            paths.push(format!("{MANIFESTS}/{name}"));
        }
    }
    paths.sort();
    paths
}

/// Those of these paths that the run neither wants nor reads.
fn unused(
    mut paths: Vec<String>,
    wanted: &HashSet<String>,
    output_dir: &Path,
    sources: &Sources,
) -> Vec<String> {
    paths.retain(|path| !wanted.contains(path) && !folder::is_stray(path));
    if paths.is_empty() {
        return paths;
    }

    // A file that is read, or is written through a link or under another spelling, is still in use.
    let real_path = |path: &String| disk::resolved(output_dir.join(path));
    let read = sources.names().filter_map(disk::resolved);
    let written = wanted.iter().filter_map(real_path);
    let in_use: HashSet<_> = read.chain(written).collect();

    paths.retain(|path| real_path(path).is_none_or(|real| !in_use.contains(&real)));
    paths
}

/// Whether a file is as we write one: a single object under its own name, with no namespace and
/// no comment.
fn could_be_generated(file: &Path) -> bool {
    if disk::is_link(file) {
        return false;
    }
    let Some(object) = disk::text(file).and_then(|text| bare_object(&text)) else {
        return false;
    };

    let name = disk::name_of(file);
    if object.kind == Kind::Csv {
        // A base has no builder.
        let has_builder = object.meta().annotations().contains(BUILDER_ANNOTATION);
        return has_builder && name.ends_with(".clusterserviceversion.yaml");
    }
    scope_of(object.kind_name()).is_some()
        && object.namespace().is_empty()
        && name == layout::file_name(&object)
}

/// The object in a text that holds nothing else: no separator, comment or second document.
fn bare_object(text: &str) -> Option<Object> {
    let mut documents = yaml::parse(text, Pos::NONE).ok()?.documents;
    let is_bare = documents.len() == 1
        && !text.starts_with("---")
        && yaml::split(text).len() == 1
        && yaml::comments(text).is_empty();
    if !is_bare {
        return None;
    }
    documents.pop().map(Object::new)
}
