//! Finds the requests that the API server refused an operator, by the messages in its log.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex_lite::Regex;

use super::Snapshot;
use crate::cluster::{Cluster, Error, Right};

/// Each refusal costs a request, and nobody would read more.
const MOST_REFUSALS: usize = 20;

static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r#"(?:"(?<name>[^" ]+)" is )?forbidden: "#,
        r#"User "system:serviceaccount:(?<home>[a-z0-9-]+):(?<account>[a-z0-9.-]+)" "#,
        r#"cannot (?<verb>[a-z]+) resource "(?<resource>[a-z0-9/.-]+)" "#,
        r#"in API group "(?<group>[a-z0-9.-]*)"(?: in the namespace "(?<namespace>[a-z0-9-]+)")?"#,
    );
    Regex::new(pattern).expect("the pattern is constant")
});

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(serde::Serialize, serde::Deserialize))]
pub struct Refusal {
    pub account: String,
    pub right: Right,
    /// The line of the log that shows it.
    pub line: String,
    /// Whether we may not ask if the account still lacks the right.
    #[cfg_attr(test, serde(default))]
    pub may_be_over: bool,
}

/// The refusals in the operator's logs, without those of rights that it has been given since.
pub fn standing(cluster: &Cluster, snapshot: &Snapshot) -> Result<Vec<Refusal>, Error> {
    let namespace = &snapshot.site.namespace;
    let pods = snapshot.operator_pods();
    let mut distinct = IndexMap::new();
    for line in snapshot.facts.logs.iter().flat_map(|log| log.text.lines()) {
        // An operator may also log what was refused to its users, or to its operands.
        if let Some(refusal) = refusal_in(line, namespace)
            && pods
                .iter()
                .any(|pod| pod.spec().running_account() == refusal.account)
        {
            distinct.insert(
                (refusal.account.clone(), refusal.right.to_string()),
                refusal,
            );
        }
    }

    let mut standing = Vec::new();
    for refusal in distinct.into_values().take(MOST_REFUSALS) {
        match cluster.allows_account(namespace, &refusal.account, &refusal.right) {
            Ok(true) => {}
            Ok(false) => standing.push(refusal),
            Err(error) if error.is_forbidden() => standing.push(Refusal {
                may_be_over: true,
                ..refusal
            }),
            Err(error) => return Err(error),
        }
    }
    Ok(standing)
}

/// The refusal to an account of `namespace` that a line reports.
fn refusal_in(line: &str, namespace: &str) -> Option<Refusal> {
    if !line.contains("forbidden") {
        return None;
    }
    // Loggers escape the message's quotes, some of them more than once.
    let unescaped = line.replace('\\', "");
    let parts = REFUSAL.captures(&unescaped)?;
    let part = |name| Some(parts.name(name)?.as_str().to_owned());
    part("home").filter(|home| home == namespace)?;
    Some(Refusal {
        account: part("account")?,
        right: Right {
            verb: part("verb")?,
            group: part("group")?,
            resource: part("resource")?,
            name: part("name"),
            namespace: part("namespace"),
        },
        line: line.to_owned(),
        may_be_over: false,
    })
}

#[test]
fn a_refusal_is_read_however_it_is_quoted() {
    let lease = r#"E1 error retrieving resource lock ops/a1: leases.coordination.k8s.io "a1" is forbidden: User "system:serviceaccount:ops:manager" cannot get resource "leases" in API group "coordination.k8s.io" in the namespace "ops""#;
    let escaped = lease.replace('"', r#"\""#);
    for line in [lease, &escaped, &escaped.replace('\\', r"\\\")] {
        let refusal = refusal_in(line, "ops").unwrap();
        let right = "get `leases` of `coordination.k8s.io` in namespace `ops`";
        assert_eq!(refusal.right.to_string(), right);
        assert_eq!(refusal.right.name.as_deref(), Some("a1"));
        assert_eq!(refusal.account, "manager");
    }
    assert_eq!(refusal_in(lease, "other"), None);

    let pods = r#"pods is forbidden: User "system:serviceaccount:ops:manager" cannot list resource "pods" in API group "" at the cluster scope"#;
    let right = refusal_in(pods, "ops").unwrap().right;
    assert_eq!(right.to_string(), "list `pods` across the cluster");
    assert_eq!(right.name, None);
}
