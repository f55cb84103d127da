//! The RBAC roles that are built into Kubernetes and OpenShift.

use super::RoleRef;
use crate::text::yaml::{Node, map};

const AUTH_DELEGATOR: &str = "system:auth-delegator";
const AUTH_READER: &str = "extension-apiserver-authentication-reader";

impl RoleRef<'_> {
    pub fn is_built_in(self) -> bool {
        let name = self.name().or_empty();
        let is_for_users = matches!(name, "view" | "edit" | "admin" | "cluster-admin");
        name.starts_with("system:")
            || self.is_auth_reader()
            || (is_for_users && self.kind() == "ClusterRole")
    }

    /// Whether this is the `kube-system` Role that lets an extension API server read client CAs.
    pub fn is_auth_reader(self) -> bool {
        self.name() == AUTH_READER
    }

    /// Whether this is one of the two roles that a server needs for delegated authentication.
    pub fn is_for_servers(self) -> bool {
        self.name() == AUTH_DELEGATOR || self.is_auth_reader()
    }

    /// For a role that a bundle lacks, whether the cluster may have one that lets an account write.
    /// A Role would have to be in the namespace that the user chooses, so there is none.
    pub fn may_allow_writing(self) -> bool {
        let is_for_reading = self.name().or_empty().ends_with("view");
        self.kind() == "ClusterRole" && !is_for_reading && self.built_in_rules().is_none()
    }

    /// The rules of a built-in role, where they are few and the same in every cluster.
    pub fn built_in_rules(self) -> Option<Vec<Node>> {
        let name = self.name().get()?;
        if let Some(constraints) = name.strip_prefix("system:openshift:scc:") {
            let mut using = rule(
                "security.openshift.io",
                "securitycontextconstraints",
                &["use"],
            );
            using.set("resourceNames", vec![constraints]);
            return Some(vec![using]);
        }
        match name {
            AUTH_DELEGATOR => Some(vec![
                rule("authentication.k8s.io", "tokenreviews", &["create"]),
                rule("authorization.k8s.io", "subjectaccessreviews", &["create"]),
            ]),
            AUTH_READER => {
                let mut reading = rule("", "configmaps", &["get", "list", "watch"]);
                reading.set("resourceNames", vec!["extension-apiserver-authentication"]);
                Some(vec![reading])
            }
            _ => None,
        }
    }
}

/// Builds an RBAC rule for one resource.
pub fn rule(group: &str, resource: &str, verbs: &[&str]) -> Node {
    map! { "apiGroups": vec![group], "resources": vec![resource], "verbs": verbs.to_vec() }
}
