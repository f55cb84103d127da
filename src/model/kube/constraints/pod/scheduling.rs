//! The API server's constraints on a pod's affinities, tolerations and topology spread.

use crate::model::kube::constraints::Constraint::{self, *};
use crate::model::kube::constraints::Table;
use crate::model::kube::syntax::names::Form;

#[rustfmt::skip]
const ON_NODE_LABELS: &[Constraint] = &[
    Named("key", Form::Key),
    OneOf("operator", &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]),
    When("operator", &["In", "NotIn", "Gt", "Lt"], &[Required("values")]),
    When("operator", &["Gt", "Lt"], &[MaxItems("values", 1)]),
    When("operator", &["Exists", "DoesNotExist"], &[Forbidden("values")]),
];

const ON_NODE_FIELDS: &[Constraint] = &[
    OneOf("key", &["metadata.name"]),
    OneOf("operator", &["In", "NotIn"]),
    Required("values"),
    MaxItems("values", 1),
    Named("values", Form::Subdomain),
];

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("core.NodeSelector", &[
        NotEmpty("nodeSelectorTerms"),
        // The API server validates label values only in required node affinity, not in preferred.
        Named("nodeSelectorTerms.matchExpressions.values", Form::LabelValue),
    ]),
    ("core.NodeSelectorTerm", &[
        Each("matchExpressions", ON_NODE_LABELS),
        Each("matchFields", ON_NODE_FIELDS),
    ]),
    ("core.NodeSelectorRequirement", &[Required("key"), Required("operator")]),
    ("core.PreferredSchedulingTerm", &[Within("weight", 1..=100)]),
    ("core.WeightedPodAffinityTerm", &[Within("weight", 1..=100)]),
    ("core.PodAffinityTerm", &[
        Required("topologyKey"),
        Named("topologyKey", Form::Key),
        Named("namespaces", Form::DnsLabel),
        Named("matchLabelKeys", Form::Key),
        Named("mismatchLabelKeys", Form::Key),
        Without("labelSelector", &[Forbidden("matchLabelKeys"), Forbidden("mismatchLabelKeys")]),
    ]),
    ("core.TopologySpreadConstraint", &[
        AtLeast("maxSkew", 1),
        Required("topologyKey"),
        Required("whenUnsatisfiable"),
        OneOf("whenUnsatisfiable", &["DoNotSchedule", "ScheduleAnyway"]),
        AtLeast("minDomains", 1),
        When("whenUnsatisfiable", &["ScheduleAnyway"], &[Forbidden("minDomains")]),
        OneOf("nodeAffinityPolicy", &["Honor", "Ignore"]),
        OneOf("nodeTaintsPolicy", &["Honor", "Ignore"]),
        Named("matchLabelKeys", Form::Key),
        Without("labelSelector", &[Forbidden("matchLabelKeys")]),
    ]),
    ("core.Toleration", &[
        Named("key", Form::Key),
        OneOf("operator", &["Equal", "Exists"]),
        When("operator", &["", "Equal"], &[Required("key"), Named("value", Form::LabelValue)]),
        When("operator", &["Exists"], &[Forbidden("value")]),
        OneOf("effect", &["NoSchedule", "PreferNoSchedule", "NoExecute"]),
        When("effect", &["", "NoSchedule", "PreferNoSchedule"], &[Forbidden("tolerationSeconds")]),
    ]),
    ("core.PodSchedulingGate", &[Required("name"), Named("name", Form::Key)]),
];
