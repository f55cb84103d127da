//! Accounts, roles and bindings.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::{Install, object};
use crate::model::kube::pod;
use crate::model::olm;
use crate::text::yaml::{Node, map};

const GROUP: &str = "rbac.authorization.k8s.io";
const API: &str = "rbac.authorization.k8s.io/v1";

fn account(permission: &Node) -> &str {
    Some(permission["serviceAccountName"].str())
        .filter(|name| !name.is_empty())
        .unwrap_or(pod::DEFAULT_ACCOUNT)
}

pub fn accounts(install: &Install, out: &mut Vec<Node>) {
    let names: BTreeSet<_> = install
        .bundle
        .csv
        .all_permissions()
        .map(account)
        .filter(|name| *name != pod::DEFAULT_ACCOUNT)
        .collect();
    out.extend(
        names
            .into_iter()
            .map(|name| install.object("v1", "ServiceAccount", name)),
    );
}

/// OLM v0 grants `permissions` in the install namespace too, whatever the operator watches.
pub fn roles(install: &Install, out: &mut Vec<Node>) {
    let own = install.is_v0().then(|| install.namespace());
    let namespaces: indexmap::IndexSet<_> = own
        .into_iter()
        .chain(install.options.targets.iter().map(String::as_str))
        .collect();
    for namespace in namespaces {
        for permission in install.bundle.csv.permissions() {
            grant(
                install,
                account(permission),
                permission["rules"].items().to_vec(),
                Some(namespace),
                out,
            );
        }
    }
}

/// An operator that watches all namespaces gets its `permissions` in all of them, and may list them.
pub fn cluster_roles(install: &Install, out: &mut Vec<Node>) {
    for permission in install.bundle.csv.cluster_permissions() {
        grant(
            install,
            account(permission),
            permission["rules"].items().to_vec(),
            None,
            out,
        );
    }
    let listing = map! { "apiGroups": vec![""], "resources": vec!["namespaces"], "verbs": vec!["get", "list", "watch"] };
    for permission in install
        .bundle
        .csv
        .permissions()
        .iter()
        .filter(|_| install.options.targets.is_empty())
    {
        grant(
            install,
            account(permission),
            [permission["rules"].items(), std::slice::from_ref(&listing)].concat(),
            None,
            out,
        );
    }
}

/// OLM v0 lets each server read its certificate and check its callers.
pub fn for_servers(install: &Install, out: &mut Vec<Node>) {
    for deployment in install
        .bundle
        .csv
        .deployments()
        .iter()
        .filter(|it| install.is_v0() && install.servers.contains_key(it["name"].str()))
    {
        let name = deployment["name"].str();
        let (account, service, secret) = (
            pod::account(deployment),
            install.service_name(name),
            install.secret_name(name),
        );
        let mut role = install.object(API, "Role", &secret);
        role.set("rules", vec![map! { "apiGroups": vec![""], "resources": vec!["secrets"], "resourceNames": vec![&secret], "verbs": vec!["get"] }]);
        out.push(role);
        for (name, namespace, role) in [
            (secret.clone(), Some(install.namespace()), secret.as_str()),
            (
                format!("{service}-system:auth-delegator"),
                None,
                "system:auth-delegator",
            ),
            (
                format!("{service}-auth-reader"),
                Some("kube-system"),
                "extension-apiserver-authentication-reader",
            ),
        ] {
            out.push(binding(install, &name, namespace, role, account));
        }
    }
}

fn grant(
    install: &Install,
    account: &str,
    rules: Vec<Node>,
    namespace: Option<&str>,
    out: &mut Vec<Node>,
) {
    let rules = Node::from(rules);
    let digest = Sha256::digest(format!(
        "{} {account} {}",
        install.bundle.csv.name(),
        rules.to_json()
    ));
    let suffix: String = digest[..5]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let name = olm::shortened(&format!("{}-{account}", install.bundle.csv.name()), &suffix);
    let mut role = object(API, role_kind(namespace), &name, namespace);
    role.set("rules", rules);
    out.extend([role, binding(install, &name, namespace, &name, account)]);
}

fn role_kind(namespace: Option<&str>) -> &'static str {
    if namespace.is_some() {
        "Role"
    } else {
        "ClusterRole"
    }
}

fn binding(
    install: &Install,
    name: &str,
    namespace: Option<&str>,
    role: &str,
    account: &str,
) -> Node {
    let mut binding = object(
        API,
        &format!("{}Binding", role_kind(namespace)),
        name,
        namespace,
    );
    binding.set(
        "roleRef",
        map! { "apiGroup": GROUP, "kind": role_kind(namespace), "name": role },
    );
    binding.set(
        "subjects",
        vec![map! { "kind": "ServiceAccount", "name": account, "namespace": install.namespace() }],
    );
    binding
}
