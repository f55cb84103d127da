//! Reports credentials in a bundle's files outside `manifests/`, which are published in its image.

use crate::finding::{Code, Finding, Report};
use crate::model::kube::Object;
use crate::model::kube::secret::Secret;
use crate::model::olm::bundle::Files;
use crate::model::olm::layout::MANIFESTS;
use crate::text::secret::credentials_in;
use crate::text::source::{Pos, Quoting, decode};
use crate::text::yaml;

pub fn report_credentials(name: &str, files: &Files, report: &mut Report) {
    for (path, content) in files {
        if path.starts_with(MANIFESTS) {
            continue;
        }
        let Ok(text) = decode(&content[..], content.len()) else {
            continue;
        };
        let shown = format!("{name}/{path}");
        let findings = findings_in(&shown, &text);
        if findings.is_empty() {
            continue;
        }

        let start = report.sources.add(shown, text).unwrap_or_default();
        report.sources.restrict(start, Quoting::Nothing);
        for finding in findings {
            let offset = finding.pos.offset_from(Pos::FIRST).unwrap_or_default();
            report.add(finding.placed(start + offset));
        }
    }
}

/// Returns a file's credential findings, with positions counted from `Pos::FIRST` as its start.
fn findings_in(path: &str, text: &str) -> Vec<Finding> {
    // In a file of Kubernetes objects, check only Secrets: test samples often have fake passwords.
    if let Some(objects) = objects_in(text) {
        let secrets = objects.iter().filter_map(Object::read_as);
        return secrets.filter_map(Secret::credential_finding).collect();
    }

    let first = credentials_in(text).next();
    Vec::from_iter(first.map(|range| credential_in_file(Pos::FIRST + range.start, path)))
}

/// Parses `text` as Kubernetes objects. `None` if it is invalid YAML or no object has a name.
fn objects_in(text: &str) -> Option<Vec<Object>> {
    let documents = yaml::parse_stream(text, Pos::FIRST).ok()?.documents;
    let objects: Vec<_> = documents.into_iter().map(Object::new).collect();
    let has_named = objects.iter().any(|object| !object.name().is_empty());
    has_named.then_some(objects)
}

fn credential_in_file(place: Pos, path: &str) -> Finding {
    let cause = format!(
        "`{path}` holds a password, a token or a login, which anyone who pulls the bundle could read"
    );
    Code::Credential
        .at(place, cause)
        .help("remove it from that file, or the file from the bundle's folder")
}
