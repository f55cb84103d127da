//! Checks the constraints between a container and its pod, or between the containers of one pod.

use std::collections::HashSet;

use crate::check::kube::refusals::Refusals;
use crate::check::repeats;
use crate::model::kube::workload::container::{Container, ContainerPort};
use crate::model::kube::workload::pod::Pod;

const DEFAULT_GRACE_SECONDS: i64 = 30;

/// Reports a container and an init container with the same name, which OLM's schema does not catch.
pub fn check_names_differ(pod: Pod, refusals: &mut Refusals) {
    let names: HashSet<_> = pod.containers().iter().map(Container::name).collect();
    for name in pod.init_containers().iter().map(Container::name) {
        if names.contains(&name) {
            let fault = format!("`{name}` names both a container and an init container");
            refusals.add(name, fault, "rename one of them");
        }
    }
}

pub fn check_host_ports(pod: Pod, refusals: &mut Refusals) {
    let host_port = |port: ContainerPort| port.host_port().get();
    for port in clashing_ports(pod, host_port) {
        let number = host_port(port).unwrap_or_default();
        let fault = format!("`hostPort` {number} is taken twice");
        refusals.add(port.host_port(), fault, "change or remove one of them");
    }
}

/// Returns the ports whose protocol, host IP and host port are the same as an earlier port's.
pub fn clashing_ports<'a>(
    pod: Pod<'a>,
    host_port: fn(ContainerPort) -> Option<i64>,
) -> Vec<ContainerPort<'a>> {
    let mut groups = vec![Vec::from_iter(pod.containers())];
    // Put each init container in its own group, because the API server checks each one separately.
    groups.extend(pod.init_containers().iter().map(|it| vec![it]));

    let socket = |port: &ContainerPort<'a>| {
        let protocol = port.protocol().get().unwrap_or("TCP");
        (protocol, port.host_ip(), host_port(*port))
    };
    let mut clashes = Vec::new();
    for group in groups {
        let ports = group.into_iter().flat_map(Container::ports);
        let on_host = ports.filter(|port| host_port(*port).is_some());
        clashes.extend(repeats(on_host, socket));
    }
    clashes
}

pub fn check_host_network_ports(pod: Pod, refusals: &mut Refusals) {
    if !pod.host_network().is_true() {
        return;
    }
    for port in pod.containers().iter().flat_map(Container::ports) {
        let on_host = port.host_port();
        if on_host.is_set() && on_host.get() != port.number().get() {
            let fault = "`hostPort` differs from `containerPort` on the host's network";
            refusals.add(on_host, fault, "make them equal, or remove `hostPort`");
        }
    }
}

pub fn check_sleeps(pod: Pod, refusals: &mut Refusals) {
    let grace = pod.grace_seconds().get().unwrap_or(DEFAULT_GRACE_SECONDS);
    for container in pod.all_containers() {
        for sleep in [container.sleep_after_start(), container.sleep_before_stop()] {
            if let Some(seconds) = sleep.get().filter(|seconds| *seconds > grace) {
                let fault = format!("a sleep of {seconds} s is over the grace period of {grace} s");
                let fix = "shorten it, or raise `terminationGracePeriodSeconds`";
                refusals.add(sleep, fault, fix);
            }
        }
    }
}

/// Checks that Windows' `hostProcess` is true for no container, or for all and with `hostNetwork`.
pub fn check_host_processes(pod: Pod, refusals: &mut Refusals) {
    let of_pod = pod.security().host_process();
    let own_flags = pod.all_containers().map(|it| it.security().host_process());
    let mut flags: Vec<_> = own_flags
        .map(|own| own.if_set().unwrap_or(of_pod))
        .collect();
    flags.extend(of_pod.if_set());

    let Some(first) = flags.iter().find(|flag| flag.is_true()) else {
        return;
    };
    if !flags.iter().all(|flag| flag.is_true()) {
        let fault = "`hostProcess` is true for only a part of the pod";
        refusals.add(*first, fault, "set it once, in the pod's `securityContext`");
    } else if !pod.host_network().is_true() {
        let fault = "`hostProcess` needs the host's network";
        refusals.add(*first, fault, "set `hostNetwork: true`");
    }
}
