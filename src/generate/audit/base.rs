//! Reports entries in the hand-written base CSV that are missing from the generated CSV.

use std::collections::HashSet;
use std::hash::Hash;

use super::AuditInput;
use super::fields::harmless_loss;
use crate::finding::{Code, Finding};
use crate::model::kube::meta::Header;
use crate::model::olm::apis::CrdEntry;
use crate::model::olm::csv::Csv;
use crate::model::olm::strategy::{DeploymentEntry, Permission, RelatedImage};
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::view::{List, Text, View};
use crate::text::source::Pos;
use crate::text::yaml::Node;

const MOVE_OR_REMOVE: &str = "put it in the input as a manifest, or remove it from the base";

/// Returns the entries that `list` has in the base CSV but not in the generated CSV.
fn lost<'a, T: View<'a>, K: Eq + Hash>(
    audit: &AuditInput<'a>,
    list: fn(Csv<'a>) -> List<'a, T>,
    identity: fn(T) -> K,
) -> Vec<T> {
    let kept: HashSet<_> = list(audit.csv).iter().map(identity).collect();
    let entries = list(audit.base).iter();
    entries
        .filter(|entry| !kept.contains(&identity(*entry)))
        .collect()
}

pub fn report_dropped_crds(audit: &AuditInput, findings: &mut Vec<Finding>) {
    for entry in lost(audit, Csv::owned_crds, crd_identity) {
        let [name, version, kind] = crd_identity(entry);
        let cause = format!(
            "the base describes `{name}` in `{version}` as kind `{kind}`, \
             which no CRD in the input serves, so that entry is dropped"
        );
        let fix = "correct its name, version and kind, add the CRD, or remove the entry";
        findings.push(Code::BaseEntryDropped.at(name, cause).help(fix));
    }
}

fn crd_identity(entry: CrdEntry<'_>) -> [Text<'_>; 3] {
    [entry.name(), entry.version(), entry.kind()]
}

pub fn report_dropped_images(audit: &AuditInput, findings: &mut Vec<Finding>) {
    for entry in lost(audit, Csv::related_images, RelatedImage::image) {
        let image = entry.image();
        let cause =
            format!("the base's related image `{image}` is dropped, so mirrors will lack it");
        let fix = "name it in a `RELATED_IMAGE_` variable of a container, \
                   or under `csv.relatedImages` in `bundlesmith.yaml`";
        findings.push(Code::RelatedImageDropped.at(image, cause).help(fix));
    }
}

pub fn report_replaced_entries(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let mut report = |list: &str, name: Text| {
        if !name.is_empty() {
            let cause = format!(
                "the base's entry for `{name}` in `{list}` is dropped: \
                 that list is made from the input"
            );
            findings.push(Code::BaseEntryDropped.at(name, cause).help(MOVE_OR_REMOVE));
        }
    };
    for entry in lost(audit, Csv::deployments, DeploymentEntry::name) {
        report("spec.install.spec.deployments", entry.name());
    }
    for entry in lost(audit, Csv::permissions, permission_identity) {
        report("spec.install.spec.permissions", entry.account());
    }
    for entry in lost(audit, Csv::cluster_permissions, permission_identity) {
        report("spec.install.spec.clusterPermissions", entry.account());
    }
    for entry in lost(audit, Csv::webhooks, WebhookDefinition::name) {
        report("spec.webhookdefinitions", entry.name());
    }

    let base = audit.base;
    let deployment = base.deployments().first().map(DeploymentEntry::pos);
    let webhook = base.webhooks().first().map(WebhookDefinition::pos);
    if let Some(pos) = deployment.or(webhook) {
        let cause = "the base's Deployments and webhooks are replaced by those of the input";
        findings.push(Code::LeftOut.at(pos, cause));
    }
    let status = base.status().node();
    if !status.is_empty() && status.pos != Pos::NONE {
        findings.push(harmless_loss(status.pos, base.object(), "`status`"));
    }
}

fn permission_identity(entry: Permission<'_>) -> (Text<'_>, String) {
    (entry.account(), entry.rules().node().to_json())
}

pub fn report_replaced_examples(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let annotation = audit.base.annotation("alm-examples");
    if annotation.or_empty().trim().is_empty() {
        return;
    }
    let Ok(examples) = Node::from_json(annotation.or_empty()) else {
        let cause = "the base's `alm-examples` is not JSON, and is replaced by the input's samples";
        findings.push(
            Code::BaseEntryDropped
                .at(annotation, cause)
                .help("remove it from the base"),
        );
        return;
    };
    let samples = audit.examples.iter().map(|sample| sample.header());
    let kept: HashSet<_> = samples.map(|it| (it.api_version(), it.kind())).collect();
    for example in List::<Header>::of(&examples) {
        let api = example.api_version();
        let kind = example.kind();
        if !kept.contains(&(api, kind)) {
            let cause = format!(
                "the base's example of {kind} in `{api}` is dropped: \
                 `alm-examples` is made from the input"
            );
            findings.push(
                Code::BaseEntryDropped
                    .at(annotation, cause)
                    .help(MOVE_OR_REMOVE),
            );
        }
    }
}
