//! The API server's constraints on RBAC roles and bindings.

use super::Constraint::*;
use super::Table;
use crate::model::kube::syntax::names::Form;

const GROUP: &[&str] = &["rbac.authorization.k8s.io"];

#[rustfmt::skip]
pub const TABLE: Table = &[
    ("rbac.AggregationRule", &[Required("clusterRoleSelectors")]),
    ("rbac.ClusterRoleBinding", &[OneOf("roleRef.kind", &["ClusterRole"])]),
    ("rbac.RoleBinding", &[OneOf("roleRef.kind", &["Role", "ClusterRole"])]),
    ("rbac.RoleRef", &[
        OneOf("apiGroup", GROUP),
        Required("kind"),
        Required("name"),
        Named("name", Form::PathSegment),
    ]),
    ("rbac.Subject", &[
        Required("kind"),
        OneOf("kind", &["ServiceAccount", "User", "Group"]),
        Required("name"),
        When("kind", &["ServiceAccount"], &[Forbidden("apiGroup"), Named("name", Form::Subdomain)]),
        When("kind", &["User", "Group"], &[OneOf("apiGroup", GROUP)]),
    ]),
];
