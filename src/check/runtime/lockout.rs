//! Finds deadlocks in which a webhook blocks a step that its own server needs in order to start.

use std::collections::HashMap;

use crate::check::Rule;
use crate::finding::{Code, Finding, Fix, Safety};
use crate::model::kube::meta::Labels;
use crate::model::kube::patch::webhook::{WebhookEntry, WebhookPatch};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::webhook::WebhookDefinition;
use crate::project::config::changes;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_own_pods)];

/// A request that must succeed before a new pod can answer calls.
struct Step {
    operation: &'static str,
    group: &'static str,
    resource: &'static str,
    /// Whether the request's object has the pod's labels, by which an `objectSelector` can spare it.
    has_pod_labels: bool,
}

impl Step {
    const fn new(
        operation: &'static str,
        group: &'static str,
        resource: &'static str,
        has_pod_labels: bool,
    ) -> Step {
        Step {
            operation,
            group,
            resource,
            has_pod_labels,
        }
    }
}

/// The steps without labels come first, because their fix also frees the others.
const STEPS: [Step; 6] = [
    Step::new("CREATE", "", "pods/binding", false),
    Step::new("CREATE", "", "serviceaccounts/token", false),
    Step::new("UPDATE", "discovery.k8s.io", "endpointslices", false),
    Step::new("CREATE", "", "pods", true),
    Step::new("CREATE", "apps", "replicasets", true),
    Step::new("UPDATE", "", "pods/status", true),
];

fn check_own_pods(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let deployments: HashMap<_, _> = csv.deployments().iter().map(|it| (it.name(), it)).collect();
    for webhook in csv.webhooks() {
        let Some(&server) = deployments.get(&webhook.deployment()) else {
            continue;
        };
        let Some(step) = blocked_step(webhook, server) else {
            continue;
        };
        let through = match step.resource {
            "pods" | "replicasets" => String::new(),
            other => format!(", through `{other}`"),
        };
        let cause = format!(
            "webhook `{}` fails closed on the pods of its own server, Deployment `{}`{through}, \
             and OLM keeps no `namespaceSelector` that could spare them, \
             so once they are down they cannot come back",
            webhook.name(),
            server.name()
        );
        let entry = WebhookEntry::InCsv(webhook);
        let fix = if step.has_pod_labels {
            spare(entry, server.spec().selector().pairs())
        } else {
            let sentence = format!(
                "leave `{}` out of its rules, or let it fail open",
                step.resource
            );
            loosening(sentence, entry.failing_open())
        };
        findings.push(Code::WebhookDeadlock.at(webhook.name(), cause).help(fix));
    }
}

/// Whether a webhook fails closed on a request without which its own server cannot start.
pub fn blocks_own_pods(webhook: WebhookDefinition, server: DeploymentEntry) -> bool {
    blocked_step(webhook, server).is_some()
}

fn blocked_step(webhook: WebhookDefinition, server: DeploymentEntry) -> Option<&'static Step> {
    if !webhook.fails_closed() {
        return None;
    }
    let selector = webhook.object_selector();
    STEPS.iter().find(|step| {
        let is_selected = if step.has_pod_labels {
            selector.matches(server.pod().labels())
        } else {
            !selector.is_opt_in()
        };
        let mut rules = webhook.rules().iter();
        is_selected && rules.any(|rule| rule.covers(step.operation, step.group, step.resource))
    })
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
    loosening(sentence.to_owned(), patch)
}

fn loosening(sentence: String, patch: WebhookPatch) -> Fix {
    let safety = Safety::Unsafe("it loosens the webhook");
    Fix::from(sentence).by(safety, [changes::patch_webhook(patch)])
}
