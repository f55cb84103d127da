//! Finds Deployments that lack the tolerations or node selector of a webhook's Deployment.

use std::collections::HashSet;

use crate::check::{Rule, webhook_servers};
use crate::finding::{Code, ENOUGH, Finding, list};
use crate::model::kube::workload::pod::{Pod, Toleration};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::strategy::DeploymentEntry;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_schedulable_with_webhooks)];

/// Checks that every Deployment can run on the same nodes as the webhooks, which may depend on it.
fn check_schedulable_with_webhooks(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    let is_new = |server: &DeploymentEntry| {
        let tolerations = server.pod().tolerations();
        let selector = server.pod().node_selector();
        let is_constrained = tolerations.is_set() || selector.is_set();
        is_constrained && seen.insert([tolerations.node().to_json(), selector.node().to_json()])
    };
    let servers = webhook_servers(bundle.csv())
        .into_iter()
        .map(|it| it.deployment);
    for server in servers.filter(is_new).take(ENOUGH) {
        for deployment in bundle.csv().deployments() {
            let taints = untolerated(deployment.pod(), server.pod());
            if !taints.is_empty() {
                findings.push(scheduled_apart(deployment, "toleration", &taints, server));
            }
            let own = deployment.pod().node_selector();
            let wanted = server.pod().node_selector().keys();
            let labels: Vec<_> = wanted.filter(|key| !own.contains(key)).collect();
            if !labels.is_empty() {
                findings.push(scheduled_apart(
                    deployment,
                    "node selector",
                    &labels,
                    server,
                ));
            }
        }
    }
}

/// Returns the keys of the taints that `server` tolerates and `pod` does not.
fn untolerated<'a>(pod: Pod, server: Pod<'a>) -> Vec<&'a str> {
    let mut taints = Vec::new();
    for wanted in server.tolerations() {
        if !pod.tolerations().iter().any(|own| covers(own, wanted)) {
            taints.push(wanted.key().get().unwrap_or("any taint"));
        }
    }
    taints
}

fn covers(own: Toleration, wanted: Toleration) -> bool {
    if !own.effect().is_empty() && own.effect() != wanted.effect() {
        return false;
    }
    if own.operator() == "Exists" {
        return own.key().is_empty() || own.key() == wanted.key();
    }
    wanted.operator() != "Exists" && own.key() == wanted.key() && own.value() == wanted.value()
}

fn scheduled_apart(
    deployment: DeploymentEntry,
    what: &str,
    keys: &[&str],
    server: DeploymentEntry,
) -> Finding {
    let name = deployment.name();
    let cause = format!(
        "Deployment `{name}` lacks the {what} for {} that the webhooks' Deployment `{}` has, \
         so it may not run where that does",
        list(keys),
        server.name()
    );
    let fix = "add it there too, or set `scheduling` in `bundlesmith.yaml` for all Deployments";
    Code::SchedulingDiffers
        .at(name, cause)
        .help(fix)
        .recurring()
}
