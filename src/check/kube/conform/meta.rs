//! Validates the `apiVersion`, `kind` and `metadata` of custom resources and embedded resources.

use super::Subject;
use super::faults::{Faults, Path};
use crate::model::kube::crd::Crd;
use crate::model::kube::fields::Shape;
use crate::model::kube::meta::{Header, Labels, Meta};
use crate::model::kube::syntax::names::Form;
use crate::model::view::Text;
use crate::text::yaml::{Node, Value};

/// A stand-in for the random suffix that the API server appends to a `generateName`.
const NAME_ENDING: &str = "bcdfg";
/// The length to which the API server truncates a `generateName` before it appends the suffix.
const LONGEST_PREFIX: usize = 58;

/// Validates a resource's metadata, and derives a missing name from `generateName` for CEL rules.
pub fn check_resource(resource: &mut Node, crd: Crd, faults: &mut Faults) {
    let path = Path::Key(&Path::Root, "metadata");
    let meta = Header::of(resource).meta();
    check_meta(meta, path, Subject::Resource, faults);
    check_name(
        meta.name(),
        Form::Subdomain,
        Path::Key(&path, "name"),
        faults,
    );
    // The API server ignores `metadata.namespace` on a cluster-scoped resource.
    if crd.scope() != "Cluster" {
        let path = Path::Key(&path, "namespace");
        check_name(meta.namespace(), Form::DnsLabel, path, faults);
    }

    if let Some(prefix) = meta.generate_name().non_empty() {
        let mut name: String = prefix.chars().take(LONGEST_PREFIX).collect();
        name.push_str(NAME_ENDING);
        if !Form::Subdomain.allows(&name) {
            let path = Path::Key(&path, "generateName");
            faults.add(meta.generate_name().node(), path, must_be(Form::Subdomain));
        }
        if meta.name().is_empty() {
            resource.make("metadata").set("name", name);
        }
    } else if meta.name().is_empty() {
        faults.add(resource, Path::Key(&path, "name"), "is required");
    }
}

pub fn check_embedded(resource: &Node, path: Path, subject: Subject, faults: &mut Faults) {
    let header = Header::of(resource);
    let version_path = Path::Key(&path, "apiVersion");
    match header.api_version().non_empty() {
        None => faults.add(resource, version_path, "is required, as a string"),
        Some(version) if version.matches('/').count() > 1 => {
            let fault = "must be `version` or `group/version`";
            faults.add(header.api_version().node(), version_path, fault);
        }
        Some(_) => {}
    }

    let kind_path = Path::Key(&path, "kind");
    match header.kind().non_empty() {
        None => faults.add(resource, kind_path, "is required, as a string"),
        Some(kind) if !Form::DnsLabelFromLetter.allows(&kind.to_lowercase()) => {
            let fault = "must be letters, digits and `-`, starting with a letter";
            faults.add(header.kind().node(), kind_path, fault);
        }
        Some(_) => {}
    }

    let meta = header.meta();
    let path = Path::Key(&path, "metadata");
    check_meta(meta, path, subject, faults);
    for (key, name, form) in [
        ("name", meta.name(), Form::PathSegment),
        ("generateName", meta.generate_name(), Form::PathSegment),
        ("namespace", meta.namespace(), Form::DnsLabel),
    ] {
        check_name(name, form, Path::Key(&path, key), faults);
    }
}

fn check_meta(meta: Meta, path: Path, subject: Subject, faults: &mut Faults) {
    let shape = Shape::named("meta.ObjectMeta");
    check_shape(meta.node(), &shape, path, subject, faults);
    check_labels(meta.labels(), Path::Key(&path, "labels"), faults);

    let annotations = Path::Key(&path, "annotations");
    for (key, value) in meta.annotations().iter() {
        if !Form::Key.allows(&key.to_lowercase()) {
            faults.add(value.node(), annotations, wrong_key(key));
        }
    }

    let finalizers = Path::Key(&path, "finalizers");
    for (index, name) in meta.finalizers().iter().enumerate() {
        if !Form::Key.allows(name.or_empty()) {
            let path = Path::Index(&finalizers, index);
            faults.add(name.node(), path, must_be(Form::Key));
        }
    }
}

fn check_labels(labels: Labels, path: Path, faults: &mut Faults) {
    for (key, value) in labels.iter() {
        if !Form::Key.allows(key) {
            faults.add(value.node(), path, wrong_key(key));
        }
        check_name(value, Form::LabelValue, Path::Key(&path, key), faults);
    }
}

fn check_name(name: Text, form: Form, path: Path, faults: &mut Faults) {
    if name.non_empty().is_some_and(|name| !form.allows(name)) {
        faults.add(name.node(), path, must_be(form));
    }
}

fn must_be(form: Form) -> String {
    format!("must be {}", form.description())
}

fn wrong_key(key: &str) -> String {
    format!("has the key `{key}`, which {}", must_be(Form::Key))
}

/// Checks the types in `metadata` against Kubernetes' `ObjectMeta`, as a CRD has no schema for it.
fn check_shape(node: &Node, shape: &Shape, path: Path, subject: Subject, faults: &mut Faults) {
    let wanted = match (shape, &node.value) {
        (_, Value::Null) => return,
        (Shape::Struct(id), Value::Map(_)) => {
            for (key, child) in node.entries() {
                let path = Path::Key(&path, key);
                match id.get().field(key) {
                    Some(field) => check_shape(child, &field.shape, path, subject, faults),
                    None if subject == Subject::Resource => faults.add_unknown_field(child, path),
                    None => {}
                }
            }
            return;
        }
        (Shape::Map(inner), Value::Map(_)) => {
            for (key, child) in node.entries() {
                check_shape(child, inner, Path::Key(&path, key), subject, faults);
            }
            return;
        }
        (Shape::List(inner), Value::Seq(items)) => {
            for (index, item) in items.iter().enumerate() {
                check_shape(item, inner, Path::Index(&path, index), subject, faults);
            }
            return;
        }
        (Shape::Struct(_) | Shape::Map(_), _) => "a map",
        (Shape::List(_), _) => "a list",
        (Shape::String | Shape::Time, _) if node.as_str().is_none() => "a string",
        (Shape::Int, _) if node.number().is_none() => "an integer",
        (Shape::Bool, value) if !matches!(value, Value::Bool(_)) => "a boolean",
        _ => return,
    };
    let got = node.type_name();
    faults.add(node, path, format!("must be {wanted}, but is {got}"));
}
