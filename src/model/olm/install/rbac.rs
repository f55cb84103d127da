//! Generates the ServiceAccounts, roles and bindings that OLM creates for a CSV.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use sha2::{Digest, Sha256};

use super::{Install, new_object};
use crate::model::kube::rbac::built_in_roles::rule;
use crate::model::kube::workload::pod::DEFAULT_ACCOUNT;
use crate::model::olm;
use crate::model::olm::grants::NAMESPACE_READING;
use crate::model::olm::strategy::Permission;
use crate::text::yaml::{Node, map};

const GROUP: &str = "rbac.authorization.k8s.io";
const API: &str = "rbac.authorization.k8s.io/v1";

pub fn add_accounts(install: &Install, out: &mut Vec<Node>) {
    let names: BTreeSet<_> = install.csv.all_permissions().map(account_of).collect();
    for name in names {
        if name != DEFAULT_ACCOUNT {
            out.push(install.new_object("v1", "ServiceAccount", name));
        }
    }
}

/// Adds Roles for the CSV's `permissions` in each watched namespace, and for OLM v0 in its own too.
pub fn add_roles(install: &Install, out: &mut Vec<Node>) {
    let mut namespaces = IndexSet::new();
    if install.is_v0() {
        namespaces.insert(install.namespace());
    }
    for target in &install.options.targets {
        namespaces.insert(target.as_str());
    }

    for namespace in namespaces {
        for permission in install.csv.permissions() {
            out.extend(Grant::of(permission).objects(install, Some(namespace)));
        }
    }
}

/// Adds ClusterRoles for `clusterPermissions`, and for `permissions` if all namespaces are watched.
pub fn add_cluster_roles(install: &Install, out: &mut Vec<Node>) {
    for permission in install.csv.cluster_permissions() {
        out.extend(Grant::of(permission).objects(install, None));
    }
    if !install.watches_all_namespaces() {
        return;
    }

    for permission in install.csv.permissions() {
        let mut grant = Grant::of(permission);
        grant.rules.push(NAMESPACE_READING.clone());
        out.extend(grant.objects(install, None));
    }
}

/// Adds the RBAC with which OLM v0 lets a server read its certificate and authenticate its callers.
pub fn add_server_rights(install: &Install, out: &mut Vec<Node>) {
    if !install.is_v0() {
        return;
    }
    let auth_delegator = RoleName {
        name: "system:auth-delegator",
        namespace: None,
    };
    let auth_reader = RoleName {
        name: "extension-apiserver-authentication-reader",
        namespace: Some("kube-system"),
    };

    for (name, server) in &install.servers {
        let account = server.deployment.pod().account();
        let secret = install.secret_name(name);
        let secret_reader = RoleName {
            name: &secret,
            namespace: Some(install.namespace()),
        };
        out.push(secret_reader.object(vec![rule_to_read(&secret)].into()));
        out.push(secret_reader.binding(install.namespace(), &secret, account));

        let service = install.service_name(name);
        let delegator_binding = format!("{service}-system:auth-delegator");
        out.push(auth_delegator.binding(install.namespace(), &delegator_binding, account));
        let reader_binding = format!("{service}-auth-reader");
        out.push(auth_reader.binding(install.namespace(), &reader_binding, account));
    }
}

fn rule_to_read(secret: &str) -> Node {
    rule("", "secrets", &["get"]).with("resourceNames", vec![secret])
}

fn account_of(permission: Permission<'_>) -> &str {
    permission.account().non_empty().unwrap_or(DEFAULT_ACCOUNT)
}

/// RBAC rules, and the ServiceAccount that they are granted to.
struct Grant<'a> {
    account: &'a str,
    rules: Vec<Node>,
}

impl<'a> Grant<'a> {
    fn of(permission: Permission<'a>) -> Grant<'a> {
        Grant {
            account: account_of(permission),
            rules: permission.rules().iter().map(Node::from).collect(),
        }
    }

    /// Builds a Role and RoleBinding in `namespace`, or their cluster-wide kinds if it is `None`.
    fn objects(self, install: &Install, namespace: Option<&str>) -> [Node; 2] {
        let rules = Node::from(self.rules);
        let name = role_name(install.csv.name(), self.account, &rules);
        let role = RoleName {
            name: &name,
            namespace,
        };
        [
            role.object(rules),
            role.binding(install.namespace(), &name, self.account),
        ]
    }
}

/// Names a role after its CSV and ServiceAccount, with a hash of its rules to make the name unique.
fn role_name(csv: &str, account: &str, rules: &Node) -> String {
    let digest = Sha256::digest(format!("{csv} {account} {}", rules.to_json()));
    let bytes = digest[..5].iter();
    let suffix: String = bytes.map(|byte| format!("{byte:02x}")).collect();
    olm::shortened(&format!("{csv}-{account}"), &suffix)
}

/// The name of a Role, or of a ClusterRole if `namespace` is `None`.
#[derive(Clone, Copy)]
pub struct RoleName<'a> {
    pub name: &'a str,
    pub namespace: Option<&'a str>,
}

impl RoleName<'_> {
    fn kind(self) -> &'static str {
        match self.namespace {
            Some(_) => "Role",
            None => "ClusterRole",
        }
    }

    pub fn object(self, rules: Node) -> Node {
        let role = new_object(API, self.kind(), self.name, self.namespace);
        role.with("rules", rules)
    }

    /// Builds a binding called `name` from this role to a ServiceAccount.
    pub fn binding(self, account_namespace: &str, name: &str, account: &str) -> Node {
        let role_ref = map! { "apiGroup": GROUP, "kind": self.kind(), "name": self.name };
        let subject = map! {
            "kind": "ServiceAccount",
            "name": account,
            "namespace": account_namespace,
        };

        let kind = format!("{}Binding", self.kind());
        let mut binding = new_object(API, &kind, name, self.namespace);
        binding.set("roleRef", role_ref);
        binding.set("subjects", vec![subject]);
        binding
    }
}
