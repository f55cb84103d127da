//! Typed views of ServiceAccounts, RBAC roles and role bindings.

pub mod built_in_roles;
pub mod cluster_wide;

use super::selector::Selector;
use super::{Collection, Kind, Object, ObjectView};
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

impl PolicyRule<'_> {
    /// Whether the rule allows `verb` on some objects of a resource, or of one such as `pods/log`.
    pub fn allows(self, group: &str, resource: &str, verb: &str) -> bool {
        let subresource = resource.split_once('/').map(|(_, subresource)| subresource);
        let covers = |entry: &str| {
            let of_any_resource = entry.strip_prefix("*/");
            entry == "*"
                || entry == resource
                || (of_any_resource.is_some() && of_any_resource == subresource)
        };
        // The name of a new object is not known when its creation is authorized.
        let is_in_vain =
            verb == "create" && subresource.is_none() && !self.resource_names().is_empty();
        self.groups().covers(group)
            && self.verbs().covers(verb)
            && self.resources().strs().any(covers)
            && !is_in_vain
    }
}

impl<'a> Binding<'a> {
    pub fn is_namespaced(self) -> bool {
        self.object().kind == Kind::RoleBinding
    }

    /// Whether the binding grants outside the operator's namespace, which under OLM only the CSV's
    /// `clusterPermissions` can do for an account in that namespace.
    pub fn needs_cluster_permissions(self) -> bool {
        !self.is_namespaced() || self.role_ref().is_auth_reader()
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

impl Object {
    /// Unties the binding's subjects at the sorted `indexes` from their namespace. In a RoleBinding
    /// they then mean the binding's own. Those that the CSV must grant the rules are removed.
    pub fn make_subjects_portable(&mut self, indexes: &[usize]) {
        let is_granted_by_csv = Binding::assume(self).needs_cluster_permissions();
        let mut subjects = Vec::new();
        for (index, subject) in self.node["subjects"].items().iter().enumerate() {
            let mut subject = subject.clone();
            if indexes.binary_search(&index).is_ok() {
                if is_granted_by_csv {
                    continue;
                }
                subject.remove("namespace");
            }
            subjects.push(subject);
        }
        self.node.set("subjects", subjects);
    }
}

impl Account<'_> {
    /// Whether a label may be meant for another program, as those for a cloud's identities are.
    pub fn has_label_for_others(self) -> bool {
        let mut owners = self
            .meta()
            .labels()
            .keys()
            .filter_map(|key| key.split_once('/'));
        owners.any(|(owner, _)| !matches!(owner, "app.kubernetes.io" | "helm.sh"))
    }
}
