//! Reads a finished bundle.

use std::path::Path;

use super::layout::{ANNOTATIONS, MANIFESTS};
use super::{Bundle, Files, Metadata};
use crate::csv::Csv;
use crate::disk;
use crate::finding::{Finding, Outcome, Report, say};
use crate::manifest::{self, Kind, Object, Origin};
use crate::source::{INPUT_LIMIT, Pos};
use crate::yaml::{Node, scalar_text};

/// The folders that a bundle's image holds.
pub const FOLDERS: [&str; 3] = [MANIFESTS, "metadata", "tests/scorecard"];

pub fn folder(path: &Path, report: &mut Report) -> Outcome<Bundle> {
    let name = path.to_string_lossy();
    if !path.is_dir() {
        return Err(say::no_such_bundle(Pos::NONE, name).into());
    }
    let (mut files, mut room) = (Files::new(), INPUT_LIMIT);
    for folder in FOLDERS.map(|folder| path.join(folder)).iter().filter(|folder| folder.is_dir()) {
        for file in disk::files_under(folder, |_| true)? {
            let content = disk::read_bytes(&file, room)?;
            room -= content.len();
            let inner = file.strip_prefix(path).unwrap_or(&file).to_string_lossy();
            files.insert(inner.replace(std::path::MAIN_SEPARATOR, "/"), content);
        }
    }
    parse(name.trim_end_matches('/'), files, report)
}

/// `name` is the folder or image that the files came from.
pub fn parse(name: &str, files: Files, report: &mut Report) -> Outcome<Bundle> {
    let (mut manifest_files, mut metadata) = (Vec::new(), Metadata::default());
    for (path, content) in &files {
        let Some((folder @ (MANIFESTS | "metadata"), file)) = path.split_once('/') else { continue };
        let shown = format!("{name}/{path}");
        if folder == MANIFESTS && (file.contains('/') || file.starts_with('.')) {
            let pos = report.sources.mention(&shown);
            report.add(say::misplaced_file(pos, shown));
        } else if folder == MANIFESTS || disk::has_yaml_name(Path::new(file)) {
            let start = disk::read_stream(&shown, &content[..], content.len(), &mut report.sources)?;
            if content.starts_with(b"\xff\xfe") || content.starts_with(b"\xfe\xff") {
                report.add(say::utf16_file(start, shown));
            }
            if folder == MANIFESTS {
                manifest_files.push(start);
            } else {
                add_metadata(&mut metadata, path, manifest::read_tree(start, &report.sources)?, report);
            }
        }
    }
    if manifest_files.is_empty() {
        return Err(say::no_manifests(Pos::NONE, name).into());
    }

    let objects = manifest::read(&manifest_files, Origin::Bundle, report);
    report.stop_if_fatal()?;
    report.extend(shared_files(&objects, &manifest_files));
    let (csvs, manifests): (Vec<_>, Vec<_>) = objects.into_iter().partition(|object| object.kind == Kind::Csv);
    let mut csvs = csvs.into_iter();
    let csv = csvs.next().ok_or_else(|| say::no_csv(Pos::NONE, name))?;
    match csvs.next() {
        Some(second) => {
            Err(say::second_csv(second.name_pos(), second.name()).with([say::first_here(csv.name_pos())]).into())
        }
        None => Ok(Bundle { csv: Csv(csv), manifests, samples: Vec::new(), metadata, files }),
    }
}

/// opm knows a metadata file by its content, not by its name.
fn add_metadata(metadata: &mut Metadata, path: &str, tree: Node, report: &mut Report) {
    if path == ANNOTATIONS {
        let annotations = &tree["annotations"];
        let text = |(key, value): (&str, &Node)| {
            (key.to_owned(), Node::from(scalar_text(&value.value).unwrap_or_default()).placed(value.pos))
        };
        let nested = annotations.entries().filter(|(_, value)| value.is_map() || value.is_seq());
        report.extend(nested.map(|(key, value)| say::wrong_type(value.pos, key, "a string", value.type_name())));
        metadata.annotations = annotations.entries().map(text).collect::<Node>().placed(annotations.pos.or(tree.pos));
    }
    for (key, list) in [("dependencies", &mut metadata.dependencies), ("properties", &mut metadata.properties)] {
        if !tree[key].is_null() && !tree[key].is_seq() {
            report.add(say::wrong_type(tree[key].pos, key, "a list", tree[key].type_name()));
        }
        list.extend_from_slice(tree[key].items());
    }
}

fn shared_files(objects: &[Object], files: &[Pos]) -> Vec<Finding> {
    let file_of = |object: &Object| files.partition_point(|start| *start <= object.pos);
    let later = objects.windows(2).filter(|pair| file_of(&pair[0]) == file_of(&pair[1]));
    later.map(|pair| say::shared_file(pair[1].name_pos(), &pair[1])).collect()
}
