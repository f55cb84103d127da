//! Reads a finished bundle.

use std::path::Path;

use super::folder::is_stray;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report, say};
use crate::model::kube::{self, Kind, Object, Origin};
use crate::model::olm::bundle::{Bundle, Files, Metadata};
use crate::model::olm::layout::{ANNOTATIONS, MANIFESTS};
use crate::model::olm::metadata::PACKAGE;
use crate::model::olm::old_csv::Csv;
use crate::text::source::{Pos, holds_key_in_file};
use crate::text::yaml::{self, Node, scalar_text};

/// The folders that a bundle's image holds.
pub const FOLDERS: [&str; 3] = [MANIFESTS, "metadata", "tests/scorecard"];

/// Why a bundle is read, which decides what stops the run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Validate,
    /// As `Validate`, but for the files that its image would hold.
    Publish,
    /// To say what OLM creates, for which each manifest must parse.
    Install,
    /// Whatever opm or OLM would go past is a warning.
    Read,
}

/// `name` is the folder or image that the files came from.
pub fn parse(
    name: &str,
    mut files: Files,
    purpose: Purpose,
    report: &mut Report,
) -> Outcome<Bundle> {
    let mark = report.mark();
    take_out_strays(name, &mut files, purpose, report);
    let metadata = read_metadata(name, &files, report);
    if matches!(purpose, Purpose::Install | Purpose::Read) {
        report.tolerate_since(mark, |_| true);
    }

    let mark = report.mark();
    let objects = read_manifests(name, &files, report)?;
    let (csvs, manifests): (Vec<_>, Vec<_>) = objects
        .into_iter()
        .partition(|object| object.kind == Kind::Csv);
    let mut csvs = csvs.into_iter();
    let Some(csv) = csvs.next() else {
        // It may be what could not be read.
        report.stop_if_fatal()?;
        return Err(say::no_csv(Pos::NONE, name).into());
    };
    if let Some(second) = csvs.next() {
        report.add(
            say::second_csv(second.name_pos(), second.name())
                .with([say::first_here(csv.name_pos())]),
        );
    }
    report.tolerate_since(mark, |finding| match purpose {
        Purpose::Validate | Purpose::Publish => false,
        Purpose::Install => !matches!(
            finding.code,
            Code::LimitExceeded | Code::YamlSyntax | Code::Io
        ),
        Purpose::Read => finding.code != Code::LimitExceeded,
    });
    report.stop_if_fatal()?;
    Ok(Bundle {
        csv: Csv(csv),
        manifests,
        samples: Vec::new(),
        metadata,
        files,
    })
}

/// Reports and drops the files that must not reach an image. A key in a manifest is the rules' to find.
fn take_out_strays(name: &str, files: &mut Files, purpose: Purpose, report: &mut Report) {
    files.retain(|path, content| {
        let in_manifests = path.starts_with(MANIFESTS);
        let holds_key = !in_manifests && holds_key_in_file(content);
        if !is_stray(path) && !holds_key {
            return true;
        }
        let shown = format!("{name}/{path}");
        let pos = report.sources.mention(&shown);
        let is_leftover = disk::is_leftover(&disk::name_of(Path::new(path)));
        report.add(if !is_stray(path) {
            key_in_file(pos, &shown)
        } else if in_manifests && !is_leftover && purpose != Purpose::Publish {
            say::misplaced_file(pos, shown)
        } else {
            let cause = format!("`{shown}` is hidden or a backup, so it is no part of the bundle");
            Code::FileLeftOut
                .at(pos, cause)
                .help("remove it: `bundle push` leaves it out, but `docker build` would publish it")
        });
        false
    });
}

pub fn key_in_file(pos: Pos, path: &str) -> Finding {
    let cause =
        format!("`{path}` holds a private key, which anyone who pulls the bundle could read");
    Code::PrivateKey
        .at(pos, cause)
        .help("take the key out of the bundle's folder")
}

fn read_manifests(name: &str, files: &Files, report: &mut Report) -> Outcome<Vec<Object>> {
    let mut starts = Vec::new();
    let mut is_empty = true;
    for (path, content) in files {
        let Some((MANIFESTS, file)) = path.split_once('/') else {
            continue;
        };
        let shown = format!("{name}/{path}");
        if file.contains('/') {
            let pos = report.sources.mention(&shown);
            report.add(say::misplaced_file(pos, shown));
        } else {
            is_empty = false;
            starts.extend(read_text(&shown, content, report));
        }
    }
    if is_empty {
        return Err(say::no_manifests(Pos::NONE, name).into());
    }
    let objects = kube::read(&starts, Origin::Bundle, report);
    report.extend(shared_files(&objects, &starts));
    Ok(objects)
}

fn read_text(shown: &str, content: &[u8], report: &mut Report) -> Option<Pos> {
    let read = disk::read_stream(shown, content, content.len(), &mut report.sources);
    let start = read.map_err(|finding| report.add(finding)).ok()?;
    if content.starts_with(b"\xff\xfe") || content.starts_with(b"\xfe\xff") {
        report.add(say::utf16_file(start, shown));
    }
    Some(start)
}

fn read_metadata(name: &str, files: &Files, report: &mut Report) -> Metadata {
    let mut metadata = Metadata::default();
    if !files.contains_key(ANNOTATIONS) {
        metadata.annotations.pos = report.sources.mention(format!("{name}/{ANNOTATIONS}"));
    }
    for (path, content) in files
        .iter()
        .filter(|(path, _)| path.starts_with("metadata/"))
    {
        if !disk::has_yaml_name(Path::new(path)) {
            continue;
        }
        let Some(start) = read_text(&format!("{name}/{path}"), content, report) else {
            continue;
        };
        let tree = kube::read_tree(start, &report.sources).unwrap_or_else(|finding| {
            report.add(finding);
            first_document(report.sources.text_from(start), start)
        });
        // opm takes the annotations from a file of another name too, though OLM v1 does not.
        let stands_in = !files.contains_key(ANNOTATIONS) && !tree["annotations"][PACKAGE].is_null();
        if stands_in {
            report.add(say::no_metadata(start));
        }
        add_metadata(
            &mut metadata,
            if stands_in { ANNOTATIONS } else { path },
            tree,
            report,
        );
    }
    metadata
}

/// All that opm reads of a metadata file.
fn first_document(text: &str, start: Pos) -> Node {
    let pieces = yaml::split(text)
        .into_iter()
        .map_while(|range| yaml::parse(&text[range.clone()], start + range.start).ok());
    pieces
        .flat_map(|parsed| parsed.documents)
        .next()
        .unwrap_or_default()
        .placed(start)
}

/// opm knows a metadata file by its content, not by its name.
fn add_metadata(metadata: &mut Metadata, path: &str, tree: Node, report: &mut Report) {
    if path == ANNOTATIONS {
        let annotations = &tree["annotations"];
        let text = |(key, value): (&str, &Node)| {
            (
                key.to_owned(),
                Node::from(scalar_text(&value.value).unwrap_or_default()).placed(value.pos),
            )
        };
        let nested = annotations
            .entries()
            .filter(|(_, value)| value.is_map() || value.is_seq());
        report
            .extend(nested.map(|(key, value)| {
                say::wrong_type(value.pos, key, "a string", value.type_name())
            }));
        metadata.annotations = annotations
            .entries()
            .map(text)
            .collect::<Node>()
            .placed(annotations.pos.or(tree.pos));
    }
    for (key, list) in [
        ("dependencies", &mut metadata.dependencies),
        ("properties", &mut metadata.properties),
    ] {
        if !tree[key].is_null() && !tree[key].is_seq() {
            report.add(say::wrong_type(
                tree[key].pos,
                key,
                "a list",
                tree[key].type_name(),
            ));
        }
        list.extend_from_slice(tree[key].items());
    }
}

fn shared_files(objects: &[Object], files: &[Pos]) -> Vec<Finding> {
    let file_of = |object: &Object| files.partition_point(|start| *start <= object.pos);
    let later = objects
        .windows(2)
        .filter(|pair| file_of(&pair[0]) == file_of(&pair[1]));
    later
        .map(|pair| say::shared_file(pair[1].name_pos(), &pair[1]))
        .collect()
}
