//! Checks the constraints that involve several fields of a Service in the bundle.

use std::collections::HashMap;

use super::refusals::Refusals;
use crate::check::repeats;
use crate::model::kube::network::service::Service;
use crate::model::kube::syntax::address::{family_of, parse_cidr, parse_ip};

const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
const TOPOLOGY_MODE: &str = "service.kubernetes.io/topology-mode";
const TOPOLOGY_HINTS: &str = "service.kubernetes.io/topology-aware-hints";

pub fn check(service: Service, refusals: &mut Refusals) {
    check_ports(service, refusals);
    check_repeated_ports(service, refusals);
    check_exposure(service, refusals);
    check_cluster_ips(service, refusals);
    check_families(service, refusals);
    check_source_ranges(service, refusals);
    check_topology(service, refusals);
}

fn check_ports(service: Service, refusals: &mut Refusals) {
    let ports = service.ports();
    if ports.is_empty() && !service.is_headless() && !service.is_alias() {
        let fix = "add a port, or set `clusterIP: None`";
        refusals.add(ports, "it has no `ports`", fix);
    }
    if ports.len() > 1 {
        for port in ports.iter().filter(|port| port.name().is_empty()) {
            let fault = "it has several ports, and this one has no `name`";
            refusals.add(port, fault, "give each port a name");
        }
    }
}

fn check_repeated_ports(service: Service, refusals: &mut Refusals) {
    let ports = service.ports().iter();
    for port in repeats(ports.clone(), |it| {
        (it.number().get(), it.protocol_or_default())
    }) {
        let fault = "an earlier port has this `port` and `protocol`";
        refusals.add(port.number(), fault, "change or remove one of them");
    }

    // Two entries may share a `nodePort` only if they have the same `port`, as for TCP and UDP.
    let mut holders = HashMap::new();
    for port in ports.filter(|_| service.has_node_ports()) {
        let number = port.number().get();
        if let Some(on_nodes) = port.node_port().get()
            && *holders.entry(on_nodes).or_insert(number) != number
        {
            let fault = "another port has this `nodePort`";
            refusals.add(port.node_port(), fault, "change or remove one of them");
        }
    }
}

fn check_exposure(service: Service, refusals: &mut Refusals) {
    if service.is_headless() && service.has_node_ports() {
        let fault = format!("a `{}` cannot be headless", service.type_name());
        refusals.add(service.cluster_ip(), fault, "remove `clusterIP`, or `type`");
    }

    let has_external_ips = !service.external_ips().is_empty() && !service.is_alias();
    let policy = service.external_traffic_policy();
    if policy.is_set() && !service.has_node_ports() && !has_external_ips {
        let fault = "it has an `externalTrafficPolicy`, but no traffic from outside reaches it";
        refusals.add(policy, fault, "remove `externalTrafficPolicy`");
    }
}

fn check_cluster_ips(service: Service, refusals: &mut Refusals) {
    let mut addresses = service.cluster_ips().iter();
    let Some(first) = addresses.next() else {
        return;
    };
    if first != service.cluster_ip() {
        let fault = "`clusterIPs` does not start with `clusterIP`";
        refusals.add(first, fault, "make them the same, or remove `clusterIPs`");
    }

    let Some(second) = addresses.next() else {
        return;
    };
    let families = [first, second].map(|it| parse_ip(it.or_empty()).map(family_of));
    if families.contains(&None) || families[0] == families[1] {
        let fault = "two `clusterIPs` must be an IPv4 and an IPv6 address";
        refusals.add(second, fault, "keep only the first");
    }
}

fn check_families(service: Service, refusals: &mut Refusals) {
    let families = service.ip_families();
    let policy = service.ip_family_policy();
    let is_dual = families.len() > 1 || service.cluster_ips().len() > 1;
    // The API server makes a headless Service without a selector dual-stack by default.
    let is_dual_by_default = service.is_headless() && service.selector().is_empty();
    if is_dual && (policy == "SingleStack" || (!policy.is_set() && !is_dual_by_default)) {
        let fault = "it has two IP families, and its `ipFamilyPolicy` allows one";
        refusals.add(policy, fault, "set `ipFamilyPolicy: PreferDualStack`");
    }

    let later = service.cluster_ips().iter().skip(1);
    let addresses = [service.cluster_ip()].into_iter().chain(later);
    for (address, family) in addresses.zip(families) {
        if let Some(actual) = parse_ip(address.or_empty()).map(family_of)
            && family != actual
        {
            let fault = format!("its address `{address}` is not of the family `{family}`");
            refusals.add(family, fault, format!("write `{actual}`"));
        }
    }
}

/// Checks the source-ranges annotation, which is ignored if `loadBalancerSourceRanges` is set.
fn check_source_ranges(service: Service, refusals: &mut Refusals) {
    let annotation = service.meta().annotations().at(SOURCE_RANGES);
    if !annotation.is_set() || !service.source_ranges().is_empty() {
        return;
    }

    let ranges = annotation.or_empty().trim();
    let is_range = |text: &str| parse_cidr(text.trim()).is_some();
    if service.type_name() != "LoadBalancer" {
        let fault = format!("only a `LoadBalancer` may have `{SOURCE_RANGES}`");
        refusals.add(annotation, fault, "remove the annotation");
    } else if !ranges.is_empty() && !ranges.split(',').all(is_range) {
        let fault = format!("`{SOURCE_RANGES}` is not a list of address ranges");
        let fix = "write it like `10.0.0.0/8,192.168.0.0/16`";
        refusals.add(annotation, fault, fix);
    }
}

fn check_topology(service: Service, refusals: &mut Refusals) {
    let annotations = service.meta().annotations();
    let mode = annotations.at(TOPOLOGY_MODE);
    let hints = annotations.at(TOPOLOGY_HINTS);
    if mode.is_set() && hints.is_set() && mode != hints {
        let fault = format!("`{TOPOLOGY_HINTS}` contradicts `{TOPOLOGY_MODE}`");
        refusals.add(hints, fault, "remove this one, which is deprecated");
    }
}
