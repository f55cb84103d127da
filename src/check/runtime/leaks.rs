//! Finds private keys and credentials in a bundle, where anyone who pulls it could read them.

use super::certificates::adopting;
use crate::check::Rule;
use crate::finding::common::credential_in_setting;
use crate::finding::{Code, Finding};
use crate::model::kube::Kind;
use crate::model::kube::meta::Labels;
use crate::model::kube::secret::{Secret, private_key_in};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::parameters::Parameters;
use crate::text::secret::is_plain_credential;
use crate::text::source::Pos;
use crate::text::yaml::Node;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_manifests),
    Rule::seen_at_install(check_csv),
    Rule::seen_at_install(check_credentials),
    Rule::seen_at_install(check_parameters),
];

/// Reports private keys in manifests. CRDs are large, so they are searched only on publishing.
fn check_manifests(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for object in bundle.manifests.iter().filter(|it| it.kind != Kind::Crd) {
        if let Some(place) = private_key_in(&object.node) {
            let cause = format!(
                "{object} holds a private key, which anyone who pulls the bundle could read"
            );
            let fix = format!(
                "if a webhook serves with it, {}, and OLM makes one in each cluster; \
                 otherwise have the operator create it",
                bundle.choices.way_to_adopt()
            );
            let fix = adopting(bundle, object.name(), fix);
            findings.push(Code::PrivateKey.at(place, cause).help(fix));
        }
    }
}

fn check_credentials(bundle: &Bundle, findings: &mut Vec<Finding>) {
    findings.extend(
        bundle
            .all::<Secret>()
            .filter_map(Secret::credential_finding),
    );
}

fn check_parameters(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for parameter in Parameters::new(bundle.csv(), bundle.all()).all() {
        if is_plain_credential(parameter.name, parameter.value) {
            let fix = "take it from a Secret that the operator or its user creates";
            findings.push(credential_in_setting(parameter, parameter).help(fix));
        }
    }

    let csv = bundle.csv();
    let labels = Labels::of(&bundle.metadata.annotations);
    for (key, text) in csv.meta().annotations().iter().chain(labels.iter()) {
        if text != csv.examples() && is_plain_credential(key, text.or_empty()) {
            findings.push(credential_in_setting(text, format!("`{key}`")));
        }
    }
    for link in csv.links() {
        if is_plain_credential("", link.url().or_empty()) {
            findings.push(credential_in_setting(link.url(), "this link"));
        }
    }
}

/// Reports private keys in the CSV. Samples often hold dummy keys, so only publishing fails on one.
fn check_csv(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let annotation = csv.examples();
    let mut check_tree = |tree: &Node| {
        if let Some(pos) = private_key_in(tree) {
            findings.push(key_in_csv(pos.or(annotation.node().pos)));
        }
    };

    for (_, text) in csv.meta().annotations().iter() {
        if text != annotation {
            check_tree(text.node());
        }
    }
    for deployment in csv.deployments() {
        check_tree(deployment.node());
    }
    for sample in &bundle.samples {
        check_tree(&sample.node);
    }
    if bundle.samples.is_empty()
        && let Ok(examples) = Node::from_json(annotation.or_empty())
    {
        check_tree(&examples);
    }
}

pub fn key_in_csv(place: Pos) -> Finding {
    let cause = "this private key is in the CSV, where anyone who pulls the bundle can read it";
    let fix = "remove it; if it is only for show, pass `--allow private-key-in-csv`";
    Code::KeyInCsv.at(place, cause).help(fix)
}
