//! Reports fail-closed webhooks that become harmful when OLM drops their `namespaceSelector`.

use std::collections::HashMap;

use super::AuditInput;
use crate::check::runtime::lockout::{blocks_own_pods, spare};
use crate::finding::{Code, Finding};
use crate::model::kube::network::admission::{AdmissionWebhook, WebhookConfiguration, WebhookRule};
use crate::model::kube::patch::webhook::WebhookEntry;
use crate::model::olm::strategy::DeploymentEntry;

pub fn check_lost(audit: &AuditInput, findings: &mut Vec<Finding>) {
    let csv = audit.csv;
    let definitions: HashMap<_, _> = csv.webhooks().iter().map(|it| (it.name(), it)).collect();
    let servers: HashMap<_, _> = csv.deployments().iter().map(|it| (it.name(), it)).collect();

    for owner in audit.facts.objects.all::<WebhookConfiguration>() {
        for webhook in owner.webhooks() {
            let has_selector = webhook.namespace_selector().keys().next().is_some();
            // Skip a webhook that blocks its own pods: a rule in `check` already reports that.
            if has_selector
                && let Some(&definition) = definitions.get(&webhook.name())
                && let Some(&server) = servers.get(&definition.deployment())
                && definition.fails_closed()
                && !blocks_own_pods(definition, server)
            {
                let entry = WebhookEntry::InConfiguration(owner, webhook);
                findings.extend(check_webhook(webhook, entry, server));
            }
        }
    }
}

fn check_webhook(
    webhook: AdmissionWebhook,
    entry: WebhookEntry,
    server: DeploymentEntry,
) -> Option<Finding> {
    let rules = webhook.rules();
    let covers_deployments = rules
        .iter()
        .any(|it| it.covers_creating("apps", "deployments"));
    if covers_deployments && webhook.object_selector().matches(server.labels()) {
        return Some(blocks_own_deployment(webhook, entry, server));
    }
    let loses_opt_in =
        webhook.namespace_selector().is_opt_in() && !webhook.object_selector().is_opt_in();
    (loses_opt_in && rules.iter().any(is_on_workloads)).then(|| opt_in_lost(webhook))
}

/// Whether a webhook rule covers a workload or networking API group, which most namespaces use.
fn is_on_workloads(rule: WebhookRule) -> bool {
    let mut groups = ["", "apps", "batch", "networking.k8s.io"].into_iter();
    groups.any(|group| rule.groups().covers(group))
}

fn blocks_own_deployment(
    webhook: AdmissionWebhook,
    entry: WebhookEntry,
    server: DeploymentEntry,
) -> Finding {
    let cause = format!(
        "webhook `{}` fails closed on Deployments and loses its `namespaceSelector`, \
         so OLM cannot recreate the webhook's Deployment `{}` while the webhook is down",
        webhook.name(),
        server.name()
    );
    Code::WebhookDeadlock
        .at(webhook.namespace_selector(), cause)
        .help(spare(entry, server.labels()))
}

fn opt_in_lost(webhook: AdmissionWebhook) -> Finding {
    let cause = format!(
        "webhook `{}` fails closed and loses the `namespaceSelector` by which a namespace opts in, \
         so it acts on all watched namespaces, and blocks them while its server is down",
        webhook.name()
    );
    // No patch is offered: failing open would end this finding, and still act on all namespaces.
    let fix = "have objects opt in by an `objectSelector`, or remove the webhook";
    Code::WebhookOptInLost
        .at(webhook.namespace_selector(), cause)
        .help(fix)
}
