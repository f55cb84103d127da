//! Finds deadlocks in which a webhook blocks the creation of the pods that serve it.

use std::collections::HashMap;

use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::meta::Labels;
use crate::model::kube::patch::suggestion::{WebhookEntry, offer};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::webhook::WebhookDefinition;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_own_pods)];

fn check_own_pods(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let deployments: HashMap<_, _> = csv.deployments().iter().map(|it| (it.name(), it)).collect();
    for (index, webhook) in csv.webhooks().iter().enumerate() {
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
            let fix = spare(webhook.entry(index), server.spec().selector().pairs());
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
pub fn spare(entry: WebhookEntry, labels: Labels) -> String {
    // Prefer a label that names the app: one like `control-plane` would exempt other operators too.
    let telling = ["app.kubernetes.io/name", "app", "name"].into_iter();
    let mut keys = telling.chain(labels.keys());
    let Some(key) = keys.find(|key| labels.contains(key)) else {
        return offer("let it fail open", Some(entry.failing_open()));
    };
    let patch = entry.excluding_label(key, labels.at(key).or_empty());
    offer(
        "let it fail open, or spare the server by its label",
        Some(patch),
    )
}
