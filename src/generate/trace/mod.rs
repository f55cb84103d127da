//! Traces findings in kustomize's output back to the files that it was built from.

mod files;
mod patches;
mod replay;

use std::collections::{BTreeMap, HashSet};

use crate::finding::{Report, Severity};
use crate::model::kube::{Kind, Object};
use crate::model::kustomize::{Replayed, Resource, objects_in};
use crate::text::source::{Pos, Sources};
use crate::text::yaml;

const CRD: &str = "CustomResourceDefinition";

/// Positions in the stream, each with the text of the findings and notes that point at it.
type Messages = BTreeMap<Pos, String>;

/// Makes the findings of at least the severity `least` point into the kustomization's files.
/// It reads no file unless such a finding points into a stream, and it never adds a finding.
pub fn trace_findings(report: &mut Report, least: Severity) {
    let Some(folder) = report.kustomize_dir.clone() else {
        return;
    };
    let messages = piped_messages(report, least);
    let Some(&in_stream) = messages.keys().next() else {
        return;
    };

    let sources = &mut report.sources;
    let objects = objects_around(&messages, sources);
    let crds = objects.values().filter(|object| object.kind == Kind::Crd);
    let crds: Vec<_> = crds.map(Object::name).collect();
    let Some((resources, vars)) = replay::replay(&folder, &crds, sources) else {
        return;
    };
    let replayed = Replayed::new(&resources, vars);
    if !is_build_of(&replayed, &resources, sources.objects_beside(in_stream)) {
        return;
    }

    let mut remaining = messages;
    for (start, object) in objects.iter().rev() {
        let own = remaining.split_off(start);
        if let Some(pairing) = replayed.pair(object) {
            for (pos, message) in own {
                sources.add_trace(pos, pairing.trace(pos, &message));
            }
        }
    }
}

/// Collects what the shown findings say about a stream of objects. Helm's output is left out,
/// because it already names its templates.
fn piped_messages(report: &Report, least: Severity) -> Messages {
    let mut messages = Messages::new();
    for (_, finding) in report.shown(least) {
        let notes = finding.notes.iter().map(|note| (note.pos, &note.text));
        for (pos, text) in notes.chain([(finding.pos, &finding.cause)]) {
            if let Some(place) = report.sources.place(pos)
                && place.is_piped()
                && place.template.is_none()
                && report.sources.objects_beside(pos).next().is_some()
            {
                messages.entry(pos).or_default().extend([text, "\n"]);
            }
        }
    }
    messages
}

/// Parses the documents that findings point into again, since the run has changed their objects.
fn objects_around(messages: &Messages, sources: &Sources) -> BTreeMap<Pos, Object> {
    let positions = messages.keys();
    let documents: BTreeMap<_, _> = positions
        .filter_map(|&pos| sources.document_around(pos))
        .collect();

    let mut objects = BTreeMap::new();
    for (start, text) in documents {
        let parsed = yaml::parse_stream(text, start).unwrap_or_default();
        // An object that matches no resource keeps the rest of a broken document at the stream.
        objects.insert(start, Object::new(yaml::Node::default()));
        for node in objects_in(parsed.documents) {
            objects.insert(node.pos, Object::new(node));
        }
    }
    objects
}

/// Whether the stream, with the objects `built`, came from the replayed kustomization. Most objects
/// of one must be in the other: a stream may add remote bases, or be built from only one base.
/// CRDs do not count, because they have the same names in every way of packaging an operator.
fn is_build_of<'a>(
    replayed: &Replayed,
    resources: &[Resource],
    built: impl Iterator<Item = &'a str>,
) -> bool {
    let built = built.filter_map(|object| object.split_once('/'));
    let built: HashSet<_> = built.filter(|(kind, _)| *kind != CRD).collect();
    let written = resources.iter().filter(|it| it.object.kind != Kind::Crd);
    let shared = built
        .iter()
        .filter(|(kind, name)| replayed.builds(kind, name));
    shared.count() * 2 > built.len().min(written.count())
}
