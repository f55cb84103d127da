//! Accounts, roles and the bindings between them.

pub mod built_in_roles;
pub mod cluster_wide;

use super::selector::Selector;
use super::{Collection, Kind, ObjectView};
use crate::model::view::{Any, List, Text, objects, views};

objects! {
    Account[ServiceAccount] in "core.ServiceAccount" {
        image_pull_secrets: List<Any> = "imagePullSecrets";
    }

    /// A Role or a ClusterRole.
    Role[Role, ClusterRole] in "rbac.ClusterRole" {
        rules: List<PolicyRule> = "rules";
        aggregation: Any = "aggregationRule";
        aggregated: List<Selector> = "aggregationRule"."clusterRoleSelectors";
    }

    /// A RoleBinding or a ClusterRoleBinding.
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
        group: Text = "apiGroup";
        kind: Text = "kind";
        name: Text = "name";
    }

    Subject in "rbac.Subject" {
        group: Text = "apiGroup";
        kind: Text = "kind";
        name: Text = "name";
        namespace: Text = "namespace";
    }
}

impl<'a> Binding<'a> {
    pub fn is_namespaced(self) -> bool {
        self.object().kind == Kind::RoleBinding
    }

    /// The role that it refers to: the last of its name, preferring the binding's own namespace.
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
    /// Its name, if it is a ServiceAccount. Its namespace plays no part: real inputs leave stale ones there.
    pub fn account(self) -> Option<&'a str> {
        let is_account = self.kind() == "ServiceAccount";
        is_account.then(|| self.name().or_empty())
    }
}
