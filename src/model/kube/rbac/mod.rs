//! Typed views of ServiceAccounts, RBAC roles and role bindings.

pub mod built_in_roles;
pub mod cluster_wide;

use super::selector::Selector;
use super::{Collection, Kind, ObjectView};
use crate::model::view::{Any, List, Text, objects, views};

objects! {
    Account[ServiceAccount] in "core.ServiceAccount" {
    }

    Role[Role, ClusterRole] in "rbac.ClusterRole" {
        rules: List<PolicyRule> = "rules";
        aggregation: Any = "aggregationRule";
        aggregated: List<Selector> = "aggregationRule"."clusterRoleSelectors";
    }

    Binding[RoleBinding, ClusterRoleBinding] in "rbac.RoleBinding" {
        role_ref: RoleRef = "roleRef";
        subjects: List<Subject> = "subjects";
    }
}

views! {
    PolicyRule in "rbac.PolicyRule" {
        groups: List<Text> = "apiGroups";
        resources: List<Text> = "resources";
        resource_names: List<Text> = "resourceNames";
        urls: List<Text> = "nonResourceURLs";
        verbs: List<Text> = "verbs";
    }

    RoleRef in "rbac.RoleRef" {
        kind: Text = "kind";
        name: Text = "name";
    }

    Subject in "rbac.Subject" {
        kind: Text = "kind";
        name: Text = "name";
        namespace: Text = "namespace";
    }
}

impl<'a> Binding<'a> {
    pub fn is_namespaced(self) -> bool {
        self.object().kind == Kind::RoleBinding
    }

    /// Finds the role in `roleRef`. Prefers one in the binding's namespace, then the last one.
    pub fn role(self, objects: &'a Collection) -> Option<Role<'a>> {
        let kind = match self.role_ref().kind().get()? {
            "Role" if self.is_namespaced() => Kind::Role,
            "ClusterRole" => Kind::ClusterRole,
            _ => return None,
        };
        let namesakes = objects.named(kind, self.role_ref().name().or_empty());
        let roles = namesakes.into_iter().map(Role::assume);
        roles.max_by_key(|role| kind == Kind::Role && role.namespace() == self.namespace())
    }
}

impl<'a> Subject<'a> {
    /// The subject's name if it is a ServiceAccount. Its namespace is often stale, so is ignored.
    pub fn account(self) -> Option<&'a str> {
        let is_account = self.kind() == "ServiceAccount";
        is_account.then(|| self.name().or_empty())
    }
}
