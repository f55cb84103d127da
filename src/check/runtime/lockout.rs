//! Finds deadlocks in which a webhook blocks the creation of the pods that serve it.

use std::collections::HashMap;

use crate::check::Rule;
use crate::finding::{Code, Finding, Fix, Safety};
use crate::model::kube::meta::Labels;
use crate::model::kube::patch::webhook::WebhookEntry;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::webhook::WebhookDefinition;
use crate::project::config::changes;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_own_pods)];

fn check_own_pods(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let deployments: HashMap<_, _> = csv.deployments().iter().map(|it| (it.name(), it)).collect();
    for webhook in csv.webhooks() {
        let Some(&server) = deployments.get(&webhook.deployment()) else {
            continue;
        };
        if blocks_own_pods(webhook, server) {
            let cause = format!(
                "webhook `{}` fails closed on the pods of its own server, Deployment `{}`, \
                 and OLM keeps no `namespaceSelector` that could spare them, \
                 so once they are down they cannot come back",
                webhook.name(),
                server.name()
            );
            let fix = spare(
                WebhookEntry::InCsv(webhook),
                server.spec().selector().pairs(),
            );
            findings.push(Code::WebhookDeadlock.at(webhook.name(), cause).help(fix));
        }
    }
}

/// Whether a webhook fails closed on the creation of its own server's pods or ReplicaSets.
pub fn blocks_own_pods(webhook: WebhookDefinition, server: DeploymentEntry) -> bool {
    let mut rules = webhook.rules().iter();
    webhook.fails_closed()
        && rules
            .any(|it| it.covers_creating("", "pods") || it.covers_creating("apps", "replicasets"))
        && webhook.object_selector().matches(server.pod().labels())
}

/// Returns advice and a patch that stop a webhook from blocking pods with the given labels.
pub fn spare(entry: WebhookEntry, labels: Labels) -> Fix {
    // Prefer a label that names the app: one like `control-plane` would exempt other operators too.
    let telling = ["app.kubernetes.io/name", "app", "name"].into_iter();
    let mut keys = telling.chain(labels.keys());
    let (sentence, patch) = match keys.find(|key| labels.contains(key)) {
        Some(key) => (
            "let it fail open, or spare the server by its label",
            entry.excluding_label(key, labels.at(key).or_empty()),
        ),
        None => ("let it fail open", entry.failing_open()),
    };
    let safety = Safety::Unsafe("it loosens the webhook");
    Fix::from(sentence).by(safety, [changes::patch_webhook(patch)])
}
