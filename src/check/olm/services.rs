//! Rules for the Service that OLM makes for each Deployment with webhooks.

use std::collections::HashMap;

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use crate::finding::{ENOUGH, Finding, list, say};
use crate::model::kube::old_selector::PodIndex;
use crate::model::kube::{Kind, names, pod};
use crate::model::olm;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::old_csv::Webhook;

pub fn ports(bundle: &Bundle, out: &mut Vec<Finding>) {
    for (deployment, webhooks) in bundle.csv.servers() {
        let (name, mut first) = (deployment["name"].str(), HashMap::new());
        for webhook in webhooks {
            let (target, earlier) = (
                webhook.target(),
                *first.entry(webhook.port()).or_insert(webhook),
            );
            if earlier.target() != target {
                let [one, other] = [earlier, webhook]
                    .map(|it| format!("{} (`{}`)", pod::port_text(&it.target()), it.name()));
                out.push(say::port_conflict(
                    webhook.name_pos(),
                    name,
                    webhook.port(),
                    one,
                    other,
                ));
            }
            if let IntOrString::String(port) = &target
                && pod::declared_port(deployment, &target).is_none()
            {
                out.push(say::port_undeclared(
                    webhook.pos_of("targetPort"),
                    webhook.name(),
                    port,
                    name,
                ));
            }
        }
    }
}

pub fn selectors(bundle: &Bundle, out: &mut Vec<Finding>) {
    let pods = PodIndex::new(bundle.csv.deployments().iter());
    let mut shared = 0;
    for (deployment, webhooks) in bundle.csv.servers() {
        let (name, selector) = (
            deployment["name"].str(),
            deployment.at("spec.selector.matchLabels"),
        );
        let pos = deployment.pos_of("spec.selector");
        if selector.is_empty() {
            out.push(say::no_match_labels(pos, name, webhooks[0].name()));
        }
        if shared >= ENOUGH {
            continue;
        }
        // A pod without a named port is no endpoint of it.
        let target = webhooks[0].target();
        let others = pods
            .selected(selector)
            .into_iter()
            .filter(|other| other["name"].str() != name);
        let reached = others.filter(|other| {
            matches!(target, IntOrString::Int(_)) || pod::declared_port(other, &target).is_some()
        });
        let reached: Vec<_> = reached.map(|other| other["name"].str()).collect();
        if !reached.is_empty() {
            shared += 1;
            out.push(say::selector_shared(pos, name, list(reached)));
        }
    }
}

pub fn names(bundle: &Bundle, out: &mut Vec<Finding>) {
    let shipped: HashMap<_, _> = bundle
        .of(Kind::Service)
        .map(|service| (service.name(), service))
        .collect();
    for (deployment, _) in bundle.csv.servers() {
        let (name, own) = (
            deployment["name"].str(),
            olm::service_name(deployment["name"].str()),
        );
        if !names::is_dns_label_from_letter(&own) {
            out.push(say::service_unnameable(
                deployment.pos_of("name"),
                name,
                &own,
            ));
        }
        out.extend(
            shipped
                .get(own.as_str())
                .map(|service| say::service_name_taken(service.name_pos(), &own, name)),
        );
    }
}

/// The only ports on which a private GKE cluster lets its control plane reach pods by default.
const OPEN_PORTS: [i32; 2] = [443, 10250];

pub fn firewall(bundle: &Bundle, _: &crate::check::Values, out: &mut Vec<Finding>) {
    let mut ports = Vec::new();
    for (deployment, webhooks) in bundle.csv.servers() {
        let port_of = |webhook: &Webhook| pod::port_number(deployment, &webhook.target());
        ports.extend(webhooks.iter().filter_map(|it| {
            Some((
                deployment["name"].str(),
                port_of(it)?,
                it.pos_of("targetPort"),
            ))
        }));
    }
    for entry in bundle.csv.api_services() {
        ports.extend(
            entry["containerPort"]
                .int()
                .map(|port| (entry["deploymentName"].str(), port as i32, entry.pos)),
        );
    }
    let mut seen = std::collections::HashSet::new();
    ports.retain(|(deployment, port, _)| {
        !OPEN_PORTS.contains(port) && seen.insert((*deployment, *port))
    });
    out.extend(
        ports
            .into_iter()
            .map(|(deployment, port, pos)| say::port_firewalled(pos, port, deployment)),
    );
}
