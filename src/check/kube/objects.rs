//! The name, labels and annotations of any object.

use crate::finding::{Code, Finding};
use crate::model::kube::meta::{Labels, Meta};
use crate::model::kube::names::Form;
use crate::model::kube::{Kind, Object};
use crate::model::olm::bundle::Bundle;
use crate::text::yaml::Node;

/// What the API server allows an object's annotations.
const ANNOTATIONS_LIMIT: usize = 256 << 10;

pub fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in &bundle.manifests {
        let form = match object.kind {
            Kind::Service => Form::DnsLabelFromLetter,
            kind if kind.is_role() || kind.is_binding() => Form::PathSegment,
            _ => Form::Subdomain,
        };
        if !form.allows(object.name()) {
            findings.push(form.refusal(object.name_pos(), object.kind_name(), object.name()));
        }
    }
}

pub fn check_labels(bundle: &Bundle, findings: &mut Vec<Finding>) {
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
        } else if value.is_set() && value.get().is_none() {
            findings.push(not_a_string(key, value.node()));
        } else if !Form::LabelValue.allows(value.or_empty()) {
            findings.push(Form::LabelValue.refusal(value.node(), "label value", value));
        }
    }
}

pub fn check_annotations(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for meta in all_metadata(bundle) {
        let mut size = 0;
        for (key, value) in meta.annotations().iter() {
            size += key.len() + value.or_empty().len();
            if !Form::Key.allows(&key.to_lowercase()) {
                findings.push(Form::Key.refusal(value.node(), "annotation", key));
            } else if value.is_set() && value.get().is_none() {
                findings.push(not_a_string(key, value.node()));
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

/// That of each object, and of each pod template.
fn all_metadata(bundle: &Bundle) -> impl Iterator<Item = Meta<'_>> {
    let deployments = bundle.csv().deployments().iter();
    let of_pods = deployments.map(|deployment| deployment.pod().meta());
    bundle.objects().map(Object::meta).chain(of_pods)
}

fn not_a_string(key: &str, value: &Node) -> Finding {
    let got = value.type_name();
    let cause = format!("the value of `{key}` is {got}, and must be a string");
    Code::ObjectInvalid
        .at(value, cause)
        .help("put it in quotes")
}
