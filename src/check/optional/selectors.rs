//! Finds selectors that also match the pods of other operators in the same namespace.

use super::Values;
use crate::finding::{Code, ENOUGH, Finding, list};
use crate::model::kube::meta::Labels;
use crate::model::kube::network::service::Service;
use crate::model::olm::ALL_NAMESPACES;
use crate::model::olm::bundle::Bundle;
use crate::text::words::words_of;

/// The words of labels that say what a pod is, and not whose it is.
const COMMON_WORDS: &[&str] = &[
    "admission",
    "app",
    "component",
    "control",
    "controller",
    "instance",
    "io",
    "k8s",
    "kubernetes",
    "manager",
    "metrics",
    "name",
    "operator",
    "plane",
    "server",
    "webhook",
    "webhooks",
];

pub fn check_are_own(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    // Operators in the other modes mostly get a namespace to themselves.
    if !csv.supported_modes().contains(&ALL_NAMESPACES) {
        return;
    }
    for deployment in csv.deployments() {
        let selector = deployment.spec().selector();
        if is_generic(selector.pairs()) && selector.expressions().is_empty() {
            let owner = format!("Deployment `{}`", deployment.name());
            let fix = "add a label such as `app.kubernetes.io/name` to the selector and the pods; \
                       a selector cannot change, so rename a released Deployment too";
            findings.push(generic(&owner, selector.pairs()).help(fix));
        }
    }

    let servers = csv.servers();
    for service in bundle
        .all::<Service>()
        .filter(|it| is_generic(it.selector()))
        .take(ENOUGH)
    {
        // Nothing calls a webhook's old Service, since OLM makes its own.
        let is_replaced = |port| servers.iter().any(|server| server.is_behind(service, port));
        if service.ports().iter().all(is_replaced) {
            continue;
        }
        let fix = "add a label such as `app.kubernetes.io/name` to the selector and the pods";
        findings.push(generic(&service.to_string(), service.selector()).help(fix));
    }
}

fn is_generic(selector: Labels) -> bool {
    // The tool in `managed-by` is the same for many operators, whatever its name.
    let pairs = selector
        .iter()
        .filter(|(key, _)| !key.ends_with("managed-by"));
    let texts = pairs.flat_map(|(key, value)| [key, value.or_empty()]);
    let mut words = texts.flat_map(words_of);
    !selector.is_empty() && words.all(|word| COMMON_WORDS.contains(&word.as_str()))
}

fn generic(owner: &str, selector: Labels) -> Finding {
    let pairs = selector
        .iter()
        .map(|(key, value)| format!("{key}: {value}"));
    let cause = format!(
        "{owner} selects only {}, which the pods of other operators in its namespace may have too",
        list(pairs)
    );
    Code::SelectorGeneric.at(selector, cause)
}
