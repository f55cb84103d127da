//! Merges the descriptors that markers give with those that the base has.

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

/// The descriptor of a marked field.
struct Marked<'a> {
    order: i64,
    path: &'a str,
    descriptor: Node,
}

/// The descriptors of the marked fields, and after them those that the author wrote in the base.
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

/// What a field's markers for this side say together, if it has any.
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

/// `copies` are the base's descriptors of this field.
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

    // operator-sdk lists a field twice where two packages have a type of one name. That does no
    // harm.
    if copies.iter().any(|copy| *copy.node() == new) {
        copies.iter().copied().map(Node::from).collect()
    } else {
        vec![new]
    }
}

/// An embedded field has no name, and goes by its key.
fn title_of(field: &Field) -> String {
    match field.declared.name.as_str() {
        "" => display_name(field.path.rsplit('.').next().unwrap_or_default()),
        name => display_name(name),
    }
}

fn repeats_comment(descriptor: Descriptor, doc: &str) -> bool {
    same_words(doc, descriptor.description().or_empty())
}

/// Of the base's descriptors that no marker gives, keeps the author's and reports the others.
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
            // One without a field is of no use.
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

/// One that repeats its field's comment came from a marker that is gone.
fn is_handwritten(descriptor: Descriptor, field: &Declared) -> bool {
    if !repeats_comment(descriptor, &field.doc) {
        return true;
    }

    let says_more = descriptor.display_name() != display_name(&field.name).as_str()
        || !descriptor.hints().is_empty()
        || descriptor.value().is_set();
    field.doc.is_empty() && says_more
}

/// For a path that is not spelt as any field's.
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

/// `parts[1].id` and `parts.1.id` as a marker would give them: `parts[0].id`.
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
