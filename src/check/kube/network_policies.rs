//! Checks the port ranges and the CIDR exceptions in a NetworkPolicy.

use super::refusals::Refusals;
use crate::model::kube::network::network_policy::{NetworkPolicy, Peer, PortRange};
use crate::model::kube::syntax::address::parse_cidr;
use crate::model::view::PortRef;

pub fn check(policy: NetworkPolicy, refusals: &mut Refusals) {
    for ports in policy.all_ports() {
        check_order(ports, refusals);
    }
    for peer in policy.all_peers() {
        check_exceptions(peer, refusals);
    }
}

fn check_order(ports: PortRange, refusals: &mut Refusals) {
    let Some(last) = ports.last().get() else {
        return;
    };
    match ports.first().get() {
        Some(PortRef::Name(name)) => {
            let fault = format!("a range cannot start at the named port `{name}`");
            let fix = "give `port` as a number, or remove `endPort`";
            refusals.add(ports.first(), fault, fix);
        }
        Some(PortRef::Number(first)) if last < first => {
            let fault = format!("the range from port {first} ends at {last}");
            refusals.add(ports.last(), fault, format!("use {first} or more"));
        }
        _ => {}
    }
}

fn check_exceptions(peer: Peer, refusals: &mut Refusals) {
    let Some(whole) = parse_cidr(peer.range().or_empty()) else {
        return;
    };
    for exception in peer.exceptions() {
        let Some(part) = parse_cidr(exception.or_empty()) else {
            continue;
        };
        if !whole.contains(&part) || part.prefix_len() == whole.prefix_len() {
            let fault = format!(
                "the exception `{exception}` is not a smaller range within `{}`",
                peer.range()
            );
            let fix = "use a smaller range within `cidr`, or remove it";
            refusals.add(exception, fault, fix);
        }
    }
}
