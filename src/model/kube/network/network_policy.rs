//! Typed views of a NetworkPolicy and its ingress and egress rules.

use crate::model::kube::selector::Selector;
use crate::model::kube::workload::pod::Pod;
use crate::model::view::{Int, List, Port, PortRef, Text, objects, views};

objects! {
    NetworkPolicy[NetworkPolicy] in "networking.NetworkPolicy" {
        pods: Selector = "spec"."podSelector";
        types: List<Text> = "spec"."policyTypes";
        ingress: List<Ingress> = "spec"."ingress";
        egress: List<Egress> = "spec"."egress";
    }
}

views! {
    Ingress in "networking.NetworkPolicyIngressRule" {
        peers: List<Peer> = "from";
        ports: List<PortRange> = "ports";
    }

    Egress in "networking.NetworkPolicyEgressRule" {
        peers: List<Peer> = "to";
        ports: List<PortRange> = "ports";
    }

    Peer in "networking.NetworkPolicyPeer" {
        namespaces: Selector = "namespaceSelector";
        range: Text = "ipBlock"."cidr";
        exceptions: List<Text> = "ipBlock"."except";
    }

    PortRange in "networking.NetworkPolicyPort" {
        protocol: Text = "protocol";
        first: Port = "port";
        last: Int = "endPort";
    }
}

impl Ingress<'_> {
    /// Whether the rule opens this TCP port of the pod, to at least some peers.
    pub fn opens(self, pod: Pod, port: i64) -> bool {
        let mut ranges = self.ports().iter();
        self.ports().is_empty() || ranges.any(|range| range.contains(pod, port))
    }

    /// Whether the rule admits only pods of the policy's own namespace.
    pub fn is_local(self) -> bool {
        let is_local = |peer: Peer| !peer.namespaces().is_set() && !peer.range().is_set();
        !self.peers().is_empty() && self.peers().iter().all(is_local)
    }
}

impl PortRange<'_> {
    fn contains(self, pod: Pod, port: i64) -> bool {
        let is_in_range = match self.first().get() {
            None => true,
            Some(PortRef::Number(first)) => {
                (first..=self.last().get().unwrap_or(first)).contains(&port)
            }
            Some(name) => pod.port_number(name) == Some(port),
        };
        is_in_range && self.protocol().get().unwrap_or("TCP") == "TCP"
    }
}

impl<'a> NetworkPolicy<'a> {
    /// Whether the pod accepts only what this policy, or another that isolates it, lets in.
    pub fn isolates(self, pod: Pod) -> bool {
        let limits_ingress = self.types().is_empty() || self.types().contains("Ingress");
        limits_ingress && self.pods().matches(pod.labels())
    }

    pub fn all_peers(self) -> impl Iterator<Item = Peer<'a>> {
        let sources = self.ingress().iter().flat_map(Ingress::peers);
        sources.chain(self.egress().iter().flat_map(Egress::peers))
    }

    pub fn all_ports(self) -> impl Iterator<Item = PortRange<'a>> {
        let inward = self.ingress().iter().flat_map(Ingress::ports);
        inward.chain(self.egress().iter().flat_map(Egress::ports))
    }
}
