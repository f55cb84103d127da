//! Typed views of a NetworkPolicy and its ingress and egress rules.

use crate::model::view::{Int, List, Port, Text, objects, views};

objects! {
    NetworkPolicy[NetworkPolicy] in "networking.NetworkPolicy" {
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
        range: Text = "ipBlock"."cidr";
        exceptions: List<Text> = "ipBlock"."except";
    }

    PortRange in "networking.NetworkPolicyPort" {
        first: Port = "port";
        last: Int = "endPort";
    }
}

impl<'a> NetworkPolicy<'a> {
    pub fn all_peers(self) -> impl Iterator<Item = Peer<'a>> {
        let sources = self.ingress().iter().flat_map(Ingress::peers);
        sources.chain(self.egress().iter().flat_map(Egress::peers))
    }

    pub fn all_ports(self) -> impl Iterator<Item = PortRange<'a>> {
        let inward = self.ingress().iter().flat_map(Ingress::ports);
        inward.chain(self.egress().iter().flat_map(Egress::ports))
    }
}
