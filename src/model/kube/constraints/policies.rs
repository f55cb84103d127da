//! The API server's constraints on PodDisruptionBudgets, PriorityClasses and NetworkPolicies.

use super::Constraint::*;
use super::pod::syntax::PERCENT_UP_TO_100;
use super::{Syntax, Table};
use crate::model::kube::syntax::address::parse_cidr;
use crate::model::kube::syntax::names::Form;

const CIDR: Syntax = Syntax {
    allows: |text| parse_cidr(text).is_some(),
    description: "an address range such as `10.0.0.0/8`",
};

const NON_SYSTEM_CLASS: Syntax = Syntax {
    allows: |name| !name.starts_with("system-"),
    description: "a name that does not start with `system-`, which Kubernetes keeps for itself",
};

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("networking.IPBlock", &[Required("cidr"), Matches("cidr", CIDR), Matches("except", CIDR)]),
    ("networking.NetworkPolicyPeer", &[
        AtLeastOne(&["podSelector", "namespaceSelector", "ipBlock"]),
        With("ipBlock", &[Forbidden("podSelector"), Forbidden("namespaceSelector")]),
    ]),
    ("networking.NetworkPolicyPort", &[
        OneOf("protocol", &["TCP", "UDP", "SCTP"]),
        Within("port", 1..=65535),
        Named("port", Form::PortName),
        Within("endPort", 1..=65535),
        With("endPort", &[Required("port")]),
    ]),
    ("networking.NetworkPolicySpec", &[
        OneOf("policyTypes", &["Ingress", "Egress"]),
        MaxItems("policyTypes", 2),
    ]),
    ("policy.PodDisruptionBudgetSpec", &[
        AtMostOne(&["minAvailable", "maxUnavailable"]),
        AtLeast("minAvailable", 0),
        Matches("minAvailable", PERCENT_UP_TO_100),
        AtLeast("maxUnavailable", 0),
        Matches("maxUnavailable", PERCENT_UP_TO_100),
        OneOf("unhealthyPodEvictionPolicy", &["IfHealthyBudget", "AlwaysAllow"]),
    ]),
    ("scheduling.PriorityClass", &[
        Matches("metadata.name", NON_SYSTEM_CLASS),
        Within("value", i32::MIN as i64..=1_000_000_000),
        OneOf("preemptionPolicy", &["PreemptLowerPriority", "Never"]),
    ]),
];
