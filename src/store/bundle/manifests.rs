//! Reads the objects in a bundle's `manifests/`.

use super::text::read_text;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::kube::{self, Object, Origin};
use crate::model::olm::bundle::Files;
use crate::model::olm::layout::MANIFESTS;
use crate::text::source::Pos;

pub fn read_manifests(name: &str, files: &Files, report: &mut Report) -> Outcome<Vec<Object>> {
    let mut starts = Vec::new();
    let mut has_files = false;
    for (path, content) in files {
        let Some((MANIFESTS, file)) = path.split_once('/') else {
            continue;
        };
        let shown = format!("{name}/{path}");
        if file.contains('/') {
            let place = report.sources.mention(&shown);
            report.add(misplaced_file(place, &shown));
            continue;
        }

        has_files = true;
        starts.extend(read_text(&shown, content, report));
    }
    if !has_files {
        return Err(no_manifests(name).into());
    }

    let objects = kube::read(&starts, Origin::Bundle, report);
    check_one_object_per_file(&objects, &starts, report);
    Ok(objects)
}

pub fn misplaced_file(place: Pos, path: &str) -> Finding {
    let cause = format!("`{path}` is hidden or in a subfolder, and `manifests/` may hold neither");
    Code::BundleLayout
        .at(place, cause)
        .help("delete it, or keep it in `manifests/` itself under a name that is not hidden")
}

fn no_manifests(name: &str) -> Finding {
    let cause = format!("`{name}` is not a bundle: it has no files in `manifests/`");
    Code::NotABundle
        .at(Pos::NONE, cause)
        .help("name the folder that holds `manifests/` and `metadata/`")
}

fn check_one_object_per_file(objects: &[Object], file_starts: &[Pos], report: &mut Report) {
    let mut previous_file = None;
    for object in objects {
        let file = file_starts.partition_point(|start| *start <= object.node.pos);
        if previous_file == Some(file) {
            report.add(shared_file(object));
        }
        previous_file = Some(file);
    }
}

fn shared_file(object: &Object) -> Finding {
    let cause =
        format!("{object} is not the first object in its file, and OLM v0 installs only the first");
    Code::SeveralDocuments
        .at(object.name_pos(), cause)
        .help("give it a file of its own")
}
