//! Finds errors that the API server accepts in a pod template, but rejects when it creates a pod.

use std::collections::HashSet;

use super::containers::clashing_ports;
use super::resources::{peak_amounts, size};
use crate::check::kube::refusals::Refusals;
use crate::model::kube::workload::container::{Container, ContainerPort};
use crate::model::kube::workload::pod::Pod;
use crate::model::view::Text;

const RULES: &[fn(Pod, &mut Refusals)] = &[
    check_images,
    check_gates,
    check_class_fields,
    check_host_network_ports,
    check_label_keys,
    check_implied_requests,
];

pub fn check(pod: Pod, refusals: &mut Refusals) {
    for rule in RULES {
        rule(pod, refusals);
    }
}

fn check_images(pod: Pod, refusals: &mut Refusals) {
    for image in pod.all_containers().map(Container::image) {
        if image.or_empty().trim() != image.or_empty() {
            let fix = "remove the spaces or line breaks around it";
            refusals.add(image, "`image` starts or ends in white space", fix);
        }
    }
}

fn check_gates(pod: Pod, refusals: &mut Refusals) {
    if !pod.node_name().is_empty() && !pod.scheduling_gates().is_empty() {
        let fault = "a pod with `schedulingGates` cannot have a `nodeName`";
        refusals.add(pod.node_name(), fault, "remove one of them");
    }
}

/// Reports a non-default `priority`, `preemptionPolicy` or `overhead` without its PriorityClass or
/// RuntimeClass. The API server fills these fields in from the class, and rejects other values.
fn check_class_fields(pod: Pod, refusals: &mut Refusals) {
    if pod.priority_class().is_empty() {
        let fix = "remove it, and set `priorityClassName`";
        if pod.priority().get().is_some_and(|priority| priority != 0) {
            refusals.add(pod.priority(), "only a PriorityClass sets `priority`", fix);
        }
        if pod.preemption_policy() == "Never" {
            let fault = "only a PriorityClass sets `preemptionPolicy`";
            refusals.add(pod.preemption_policy(), fault, fix);
        }
    }
    if !pod.runtime_class().is_set() && !pod.overhead().is_empty() {
        let fix = "remove it, and set `runtimeClassName`";
        refusals.add(pod.overhead(), "only a RuntimeClass sets `overhead`", fix);
    }
}

/// Reports port clashes under `hostNetwork`, where `hostPort` defaults to `containerPort`.
fn check_host_network_ports(pod: Pod, refusals: &mut Refusals) {
    if !pod.host_network().is_true() {
        return;
    }
    let on_host = |port: ContainerPort| port.host_port().get().or(port.number().get());
    for port in clashing_ports(pod, on_host) {
        let number = on_host(port).unwrap_or_default();
        let fault = format!("port {number} is taken twice on the host's network");
        refusals.add(port.number(), fault, "change or remove one of them");
    }
}

/// Reports a `matchLabelKeys` entry that the API server would add to a selector that has that key.
fn check_label_keys(pod: Pod, refusals: &mut Refusals) {
    for term in pod.pod_terms() {
        let mut selected: HashSet<_> = term.selector().keys().collect();
        for key in term.match_keys() {
            let is_label = pod.labels().contains(key.or_empty()) || key == "pod-template-hash";
            if is_label && !selected.insert(key.or_empty()) {
                let fault = format!("`matchLabelKeys` adds `{key}` to a selector that has it");
                refusals.add(key, fault, "remove it from `matchLabelKeys`");
            }
        }
    }
}

/// Checks the containers' requests against the pod's `resources`, after requests default to limits.
fn check_implied_requests(pod: Pod, refusals: &mut Refusals) {
    let budget = pod.resources();
    if budget.is_empty() {
        return;
    }
    for (name, needed) in peak_amounts(pod, implied_requests) {
        let request = budget.requests().at(name).if_set();
        let most = request.unwrap_or(budget.limits().at(name));
        if most.is_set() && needed > size(most) {
            let fault = format!("the containers need more `{name}` than the pod's {most}");
            let fix = "raise it, or give the containers lower requests";
            refusals.add(most, fault, fix);
        }
    }
}

fn implied_requests(container: Container<'_>) -> Vec<(&str, Text<'_>)> {
    let requests = container.requests();
    let limits = container.limits().iter();
    let implied = limits.filter(|(name, _)| !requests.contains(name));
    requests.iter().chain(implied).collect()
}
