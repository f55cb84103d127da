//! Fail-closed webhooks that do harm without their `namespaceSelector`.

use std::collections::HashMap;

use super::Ledger;
use crate::check::runtime::lockout::{blocks_own_pods, spare};
use crate::finding::{Code, Finding};
use crate::model::kube::admission::WebhookRule;
use crate::model::kube::selector::Selector;
use crate::model::kube::suggestion::offer;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::suggestions::Listed;

pub fn check_lost(ledger: &Ledger, findings: &mut Vec<Finding>) {
    let mut lost = HashMap::new();
    for webhook in ledger
        .facts
        .routes
        .iter()
        .filter_map(|route| route.admission)
    {
        let selector = webhook.namespace_selector();
        if selector.keys().next().is_some() {
            lost.insert(webhook.name(), selector);
        }
    }
    let deployments: HashMap<_, _> = ledger
        .csv
        .deployments()
        .iter()
        .map(|it| (it.name(), it))
        .collect();

    for listed in ledger.csv.listed_webhooks() {
        let webhook = listed.webhook;
        let (Some(&selector), Some(&server)) = (
            lost.get(&webhook.name()),
            deployments.get(&webhook.deployment()),
        ) else {
            continue;
        };
        // The bundle alone shows a webhook that blocks its own pods.
        if !webhook.fails_closed() || blocks_own_pods(webhook, server) {
            continue;
        }
        let covers_deployments = webhook
            .rules()
            .iter()
            .any(|it| it.covers_creating("apps", "deployments"));
        let has_opt_in_left = webhook.object_selector().is_opt_in();
        if covers_deployments && webhook.object_selector().matches(server.labels()) {
            findings.push(blocks_own_deployment(listed, selector, server));
        } else if selector.is_opt_in()
            && !has_opt_in_left
            && webhook.rules().iter().any(is_on_workloads)
        {
            findings.push(opt_in_lost(listed, selector));
        }
    }
}

/// Whether it covers what every namespace has, unlike an operator's own kinds.
fn is_on_workloads(rule: WebhookRule) -> bool {
    let mut groups = ["", "apps", "batch", "networking.k8s.io"].into_iter();
    groups.any(|group| rule.groups().covers(group))
}

fn blocks_own_deployment(listed: Listed, selector: Selector, server: DeploymentEntry) -> Finding {
    let cause = format!(
        "webhook `{}` fails closed on Deployments and loses its `namespaceSelector`, \
         so OLM cannot put back its own server, `{}`, while that is down",
        listed.webhook.name(),
        server.name()
    );
    Code::WebhookDeadlock
        .at(selector, cause)
        .help(spare(listed, server.labels()))
}

fn opt_in_lost(listed: Listed, selector: Selector) -> Finding {
    let cause = format!(
        "webhook `{}` fails closed and loses the `namespaceSelector` by which a namespace opts in, \
         so it acts on all that the operator watches, and blocks them while its server is down",
        listed.webhook.name()
    );
    let words = "have objects opt in by an `objectSelector`, or at least let it fail open";
    Code::WebhookOptInLost
        .at(selector, cause)
        .help(offer(words, Some(listed.failing_open())))
}
