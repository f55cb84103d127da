//! Checks the name, labels and annotations of every object in a bundle.

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::meta::{Labels, Meta};
use crate::model::kube::syntax::names::Form;
use crate::model::kube::{Kind, Object};
use crate::model::olm::bundle::Bundle;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_names),
    Rule::seen_at_install(check_name_prefixes),
    Rule::seen_by_sdk(check_labels),
    Rule::seen_by_sdk(check_annotations),
];

/// The API server's limit on the total size of one object's annotations, in bytes.
const ANNOTATIONS_LIMIT: usize = 256 << 10;

fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in &bundle.manifests {
        let form = name_form(object.kind);
        if !form.allows(object.name()) {
            findings.push(form.refusal(object.name_pos(), object.kind_name(), object.name()));
        }
    }
}

/// Checks `generateName`, which the API server validates even when `name` is set and overrides it.
fn check_name_prefixes(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in bundle.objects() {
        let prefix = object.meta().generate_name();
        if prefix.non_empty().is_some_and(|it| !is_prefix(it, object)) {
            let cause =
                format!("the API server refuses `{prefix}` as the `generateName` of {object}");
            let fix = "remove `generateName`; an object in a bundle goes by its `name`";
            findings.push(Code::NameInvalid.at(prefix, cause).help(fix));
        }
    }
}

fn is_prefix(prefix: &str, object: &Object) -> bool {
    if object.kind == Kind::Crd {
        return prefix == object.name();
    }
    match name_form(object.kind) {
        // For a role or a binding, the API server validates `generateName` like a complete name.
        Form::PathSegment if object.kind != Kind::DisruptionBudget => {
            Form::PathSegment.allows(prefix)
        }
        Form::PathSegment => !prefix.contains(['/', '%']),
        form => form.allows_prefix(prefix),
    }
}

fn name_form(kind: Kind) -> Form {
    match kind {
        Kind::Service => Form::DnsLabelFromLetter,
        Kind::DisruptionBudget => Form::PathSegment,
        kind if kind.is_role() || kind.is_binding() => Form::PathSegment,
        _ => Form::Subdomain,
    }
}

fn check_labels(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for meta in all_metadata(bundle) {
        check_label_pairs(meta.labels(), findings);
    }
    for deployment in bundle.csv().deployments() {
        check_label_pairs(deployment.labels(), findings);
    }
}

fn check_label_pairs(labels: Labels, findings: &mut Vec<Finding>) {
    for (key, value) in labels.iter() {
        if !Form::Key.allows(key) {
            findings.push(Form::Key.refusal(value.node(), "label", key));
        } else if !Form::LabelValue.allows(value.or_empty()) {
            findings.push(Form::LabelValue.refusal(value.node(), "label value", value));
        }
    }
}

fn check_annotations(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for meta in all_metadata(bundle) {
        let mut size = 0;
        for (key, value) in meta.annotations().iter() {
            size += key.len() + value.or_empty().len();
            if !Form::Key.allows(&key.to_lowercase()) {
                findings.push(Form::Key.refusal(value.node(), "annotation", key));
            }
        }

        if size > ANNOTATIONS_LIMIT {
            let cause = format!(
                "these annotations come to {} KiB, over Kubernetes' limit of 256 KiB",
                size >> 10
            );
            let fix = "shorten them; in a CSV, use fewer or smaller samples";
            findings.push(Code::ObjectInvalid.at(meta.annotations(), cause).help(fix));
        }
    }
}

/// Returns the metadata of every object in the bundle, and of every Deployment's pod template.
fn all_metadata(bundle: &Bundle) -> impl Iterator<Item = Meta<'_>> {
    let deployments = bundle.csv().deployments().iter();
    let of_pods = deployments.map(|deployment| deployment.pod().meta());
    bundle.objects().map(Object::meta).chain(of_pods)
}
