//! Merges the spec and status descriptors from Go markers with the descriptors in the base CSV.

use std::collections::{HashMap, HashSet};

use super::fields::{Field, Fields};
use super::go::Declared;
use super::marker::{Arguments, Target, read_markers};
use super::wrapping::{Wrapping, same_words};
use crate::finding::{Code, Finding};
use crate::model::olm::apis::Descriptor;
use crate::model::olm::descriptor::{NewDescriptor, Side};
use crate::model::view::List;
use crate::project::display_name::display_name;
use crate::text::yaml::Node;

/// A descriptor generated from the markers on a Go field, with its sort keys.
struct Marked<'a> {
    order: i64,
    path: &'a str,
    descriptor: Node,
}

/// Returns the descriptors generated from markers, followed by the base CSV's hand-written ones.
pub fn merge_descriptors<'a>(
    fields: &Fields,
    side: Side,
    wrapping: Wrapping,
    old: List<'a, Descriptor<'a>>,
    findings: &mut Vec<Finding>,
) -> Vec<Node> {
    let mut old_by_path: HashMap<&str, Vec<Descriptor>> = HashMap::new();
    for descriptor in old {
        let path = descriptor.path().or_empty();
        old_by_path.entry(path).or_default().push(descriptor);
    }

    let mut marked = Vec::new();
    for field in &fields.found {
        let Some(arguments) = arguments_for(field, side, findings) else {
            continue;
        };
        let path = field.path.as_str();
        let order = arguments.order.unwrap_or(i64::MAX);
        let copies = old_by_path.get(path).map(Vec::as_slice).unwrap_or_default();
        for descriptor in describe(field, arguments, wrapping, copies) {
            marked.push(Marked {
                order,
                path,
                descriptor,
            });
        }
    }
    marked.sort_by_key(|it| (it.order, it.path));

    let handwritten = keep_handwritten(fields, &marked, old, findings);
    let generated = marked.into_iter().map(|it| it.descriptor);
    generated.chain(handwritten).collect()
}

/// Merges the arguments of a field's markers for `side` (spec or status). `None` if it has none.
fn arguments_for(field: &Field, side: Side, findings: &mut Vec<Finding>) -> Option<Arguments> {
    let mut faults = Vec::new();
    let mut markers = read_markers(&field.declared.markers, Target::Field, &mut faults);
    if field.is_api {
        findings.extend(faults);
    } else {
        findings.extend(faults.into_iter().map(Finding::tolerated));
    }

    markers.retain(|marker| marker.side == Some(side));
    if markers.is_empty() {
        return None;
    }
    Some(Arguments::merged(&markers))
}

/// Builds a field's descriptor. `copies` are the base CSV's existing descriptors for that field.
fn describe(
    field: &Field,
    arguments: Arguments,
    wrapping: Wrapping,
    copies: &[Descriptor],
) -> Vec<Node> {
    let doc = &field.declared.doc;
    let old = copies
        .iter()
        .max_by_key(|copy| repeats_comment(**copy, doc));
    let new = Node::from(NewDescriptor {
        path: &field.path,
        display_name: arguments.display_name.unwrap_or_else(|| title_of(field)),
        description: wrapping.description(doc, old.map(|old| old.description())),
        hints: arguments.x_descriptors,
        value: old.map(|old| old.value()),
    });

    // Keep the base CSV's duplicates if one is up to date. operator-sdk lists a field twice when
    // two packages have a type of the same name, which is harmless.
    if copies.iter().any(|copy| *copy.node() == new) {
        copies.iter().copied().map(Node::from).collect()
    } else {
        vec![new]
    }
}

/// Derives a display name from a Go field's name, or from its JSON key if the field is embedded.
fn title_of(field: &Field) -> String {
    match field.declared.name.as_str() {
        "" => display_name(field.path.rsplit('.').next().unwrap_or_default()),
        name => display_name(name),
    }
}

fn repeats_comment(descriptor: Descriptor, doc: &str) -> bool {
    same_words(doc, descriptor.description().or_empty())
}

/// Returns the base CSV's hand-written descriptors, and reports the stale ones that are removed.
fn keep_handwritten<'a>(
    fields: &Fields,
    marked: &[Marked],
    old: List<'a, Descriptor<'a>>,
    findings: &mut Vec<Finding>,
) -> Vec<Node> {
    let marked_paths: HashSet<&str> = marked.iter().map(|it| it.path).collect();
    let mut by_path = HashMap::new();
    for field in &fields.found {
        by_path.insert(field.path.as_str(), field.declared);
    }

    let mut kept = Vec::new();
    for descriptor in old {
        let path = descriptor.path().or_empty();
        if marked_paths.contains(path) {
            continue;
        }
        let is_kept = match by_path.get(path) {
            Some(field) => is_handwritten(descriptor, field),
            // No Go field has this exact path, so keep the descriptor only if one could exist.
            None => may_name_a_field(path, fields, &by_path),
        };
        if is_kept {
            kept.push(descriptor.into());
        } else {
            findings.push(removed(descriptor));
        }
    }
    kept
}

fn removed(descriptor: Descriptor) -> Finding {
    let path = descriptor.path();
    let cause = format!(
        "the descriptor of `{path}` is removed from the base: its marker or its field is gone"
    );
    Code::Changed.at(path, cause)
}

/// Whether a descriptor looks hand-written. One that repeats the Go comment came from a marker.
fn is_handwritten(descriptor: Descriptor, field: &Declared) -> bool {
    if !repeats_comment(descriptor, &field.doc) {
        return true;
    }

    let says_more = descriptor.display_name() != display_name(&field.name).as_str()
        || !descriptor.hints().is_empty()
        || descriptor.value().is_set();
    field.doc.is_empty() && says_more
}

/// Whether a descriptor path that matches no Go field exactly could still refer to a real field.
fn may_name_a_field(path: &str, fields: &Fields, by_path: &HashMap<&str, &Declared>) -> bool {
    if fields.found.is_empty() || fields.open_paths.contains("") {
        return true;
    }

    let general = with_first_items(path);
    if by_path.contains_key(general.trim_end_matches("[0]")) {
        return true;
    }

    let mut parent_ends = general.match_indices(['.', '[']);
    parent_ends.any(|(end, _)| fields.open_paths.contains(&general[..end]))
}

/// Normalises list indexes in a descriptor path: `parts[1].id` and `parts.1.id` give `parts[0].id`.
fn with_first_items(path: &str) -> String {
    let mut general = String::new();
    for step in path.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
        let is_index = step == "*" || step.bytes().all(|byte| byte.is_ascii_digit());
        if is_index {
            if !general.ends_with("[0]") {
                general.push_str("[0]");
            }
        } else {
            if !general.is_empty() {
                general.push('.');
            }
            general.push_str(step);
        }
    }
    general
}
