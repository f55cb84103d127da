//! The API server's constraints on Services.

use super::Constraint::*;
use super::{Syntax, Table};
use crate::model::kube::syntax::address::{is_routable, parse_cidr, parse_ip};
use crate::model::kube::syntax::names::{Form, is_subdomain};

const HOST: Syntax = Syntax {
    allows: |text| is_subdomain(text.strip_suffix('.').unwrap_or(text)),
    description: "a host name in lower case, without a scheme or port",
};

const CLUSTER_IP: Syntax = Syntax {
    allows: |text| text == "None" || parse_ip(text).is_some(),
    description: "`None` or an IP address",
};

const EXTERNAL_IP: Syntax = Syntax {
    allows: |text| parse_ip(text).is_some_and(is_routable),
    description: "an IP address that is neither all zeros, nor for loopback, nor link-local",
};

const PADDED_CIDR: Syntax = Syntax {
    allows: |text| parse_cidr(text.trim()).is_some(),
    description: "an address range such as `10.0.0.0/8`",
};

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("core.ServicePort", &[
        Named("name", Form::DnsLabel),
        Within("port", 1..=65535),
        OneOf("protocol", &["TCP", "UDP", "SCTP"]),
        // A `targetPort` that is absent or 0 is valid, and defaults to the Service's `port`.
        Unless("targetPort", &["", "0"], &[
            Within("targetPort", 1..=65535),
            Named("targetPort", Form::PortName),
        ]),
        // Each cluster configures its own node port range, so any valid port is accepted here.
        Within("nodePort", 1..=65535),
        Named("appProtocol", Form::Key),
    ]),
    ("core.ServiceSpec", &[
        OneOf("type", &["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]),
        Unique("ports.name"),
        KeysNamed("selector", Form::Key),
        Named("selector", Form::LabelValue),
        OneOf("sessionAffinity", &["None", "ClientIP"]),
        When("sessionAffinity", &["ClientIP"], &[
            Within("sessionAffinityConfig.clientIP.timeoutSeconds", 1..=86400),
        ]),
        When("type", &["", "ClusterIP"], &[Forbidden("ports.nodePort")]),
        When("type", &["ExternalName"], &[
            Required("externalName"),
            Matches("externalName", HOST),
            Forbidden("clusterIP"),
            Forbidden("clusterIPs"),
            Forbidden("ipFamilies"),
            Forbidden("ipFamilyPolicy"),
        ]),
        When("type", &["", "ClusterIP", "NodePort", "ExternalName"], &[
            Forbidden("allocateLoadBalancerNodePorts"),
            Forbidden("healthCheckNodePort"),
            Forbidden("loadBalancerClass"),
            Forbidden("loadBalancerSourceRanges"),
        ]),
        Named("loadBalancerClass", Form::Key),
        Matches("loadBalancerSourceRanges", PADDED_CIDR),
        Matches("externalIPs", EXTERNAL_IP),
        OneOf("externalTrafficPolicy", &["Cluster", "Local"]),
        When("externalTrafficPolicy", &["", "Cluster"], &[Forbidden("healthCheckNodePort")]),
        Within("healthCheckNodePort", 1..=65535),
        OneOf("internalTrafficPolicy", &["Cluster", "Local"]),
        OneOf("trafficDistribution", &["PreferClose", "PreferSameZone", "PreferSameNode"]),
        Matches("clusterIP", CLUSTER_IP),
        Matches("clusterIPs", CLUSTER_IP),
        MaxItems("clusterIPs", 2),
        With("clusterIPs", &[Required("clusterIP")]),
        OneOf("ipFamilies", &["IPv4", "IPv6"]),
        Unique("ipFamilies"),
        OneOf("ipFamilyPolicy", &["SingleStack", "PreferDualStack", "RequireDualStack"]),
    ]),
];
