//! Collects the RBAC rules that a bundle grants to each subject.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::LazyLock;

use indexmap::IndexMap;

use super::ALL_NAMESPACES;
use super::bundle::Bundle;
use super::strategy::{DeploymentEntry, Permission};
use crate::model::kube::rbac::built_in_roles::rule;
use crate::model::kube::rbac::{Binding, PolicyRule, Role};
use crate::model::view::List;
use crate::text::yaml::Node;

/// The rule to read namespaces, which OLM adds when it grants a CSV's `permissions` cluster-wide.
pub static NAMESPACE_READING: LazyLock<Node> =
    LazyLock::new(|| rule("", "namespaces", &["get", "list", "watch"]));

/// The scope in which RBAC rules apply, ordered from narrowest to widest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GrantScope {
    Namespaced,
    /// A CSV's `permissions`, which OLM grants in the whole cluster for `AllNamespaces`.
    Promoted,
    Cluster,
}

/// An RBAC subject, and the scope in which its rules apply.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    pub subject: String,
    pub reach: GrantScope,
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reach {
            GrantScope::Namespaced => write!(f, "{}, in its namespaces", self.subject),
            GrantScope::Promoted => {
                write!(f, "{}, cluster-wide under {ALL_NAMESPACES}", self.subject)
            }
            GrantScope::Cluster => write!(f, "{}, cluster-wide", self.subject),
        }
    }
}

/// The RBAC rules that a bundle grants to each subject, through its CSV or the roles that it ships.
#[derive(Default)]
pub struct Grants<'a> {
    rules: BTreeMap<Holder, Vec<PolicyRule<'a>>>,
    /// The subjects that are bound to a role whose rules only the cluster knows.
    with_open_roles: HashSet<String>,
}

/// All that one ServiceAccount is granted, in any scope.
pub struct Rights<'a> {
    pub rules: Vec<PolicyRule<'a>>,
    /// Whether `rules` is everything. It is not with an aggregated role, or one such as `edit`.
    pub is_complete: bool,
}

impl Rights<'_> {
    /// Whether a rule of the bundle allows the request, for at least some objects.
    pub fn allow(&self, group: &str, resource: &str, verb: &str) -> bool {
        let mut rules = self.rules.iter();
        rules.any(|rule| rule.allows(group, resource, verb))
    }

    /// Whether the account may give itself, or a pod that it starts, rights that the bundle omits.
    pub fn may_grow(&self) -> bool {
        let raises = |rule: &PolicyRule| {
            let mut ways = [
                ("clusterroles", "escalate"),
                ("clusterroles", "bind"),
                ("roles", "escalate"),
            ]
            .into_iter();
            rule.resource_names().is_empty()
                && ways.any(|(roles, verb)| rule.allows("rbac.authorization.k8s.io", roles, verb))
        };
        !self.is_complete || self.rules.iter().any(raises)
    }
}

impl<'a> Grants<'a> {
    pub fn of(bundle: &'a Bundle) -> Grants<'a> {
        let mut grants = Grants::default();
        let is_promoted = bundle.csv().supported_modes().contains(&ALL_NAMESPACES);
        let reach = if is_promoted {
            GrantScope::Promoted
        } else {
            GrantScope::Namespaced
        };
        grants.add_permissions(bundle.csv().permissions(), reach);
        grants.add_permissions(bundle.csv().cluster_permissions(), GrantScope::Cluster);
        grants.add_bindings(bundle);
        for (holder, rules) in &mut grants.rules {
            if holder.reach == GrantScope::Promoted {
                rules.push(PolicyRule::of(&NAMESPACE_READING));
            }
        }
        grants
    }

    fn add_permissions(&mut self, permissions: List<'a, Permission<'a>>, reach: GrantScope) {
        for permission in permissions {
            let subject = subject_name("ServiceAccount", permission.account().or_empty());
            self.add(Holder { subject, reach }, permission.rules());
        }
    }

    fn add_bindings(&mut self, bundle: &'a Bundle) {
        let mut roles = HashMap::new();
        for role in bundle.all::<Role>() {
            roles.insert((role.object().header().kind(), role.meta().name()), role);
        }

        for binding in bundle.all::<Binding>() {
            let role_ref = binding.role_ref();
            let role = roles.get(&(role_ref.kind(), role_ref.name()));
            let reach = if binding.is_namespaced() {
                GrantScope::Namespaced
            } else {
                GrantScope::Cluster
            };
            let is_open = match role {
                Some(role) => role.aggregation().is_set(),
                None => role_ref.may_allow_writing(),
            };
            for subject in binding.subjects() {
                let subject = subject_name(subject.kind().or_empty(), subject.name().or_empty());
                if is_open {
                    self.with_open_roles.insert(subject.clone());
                }
                if let Some(role) = role {
                    self.add(Holder { subject, reach }, role.rules());
                }
            }
        }
    }

    fn add(&mut self, holder: Holder, rules: List<'a, PolicyRule<'a>>) {
        self.rules.entry(holder).or_default().extend(rules);
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.rules.keys()
    }

    pub fn rules(&self, holder: &Holder) -> &[PolicyRule<'a>] {
        self.rules.get(holder).map_or(&[], Vec::as_slice)
    }

    pub fn of_account(&self, account: &str) -> Rights<'a> {
        let subjects = [
            subject_name("ServiceAccount", account),
            subject_name("Group", "system:serviceaccounts"),
            subject_name("Group", "system:authenticated"),
        ];
        let mut rules = Vec::new();
        for subject in &subjects {
            for reach in [
                GrantScope::Namespaced,
                GrantScope::Promoted,
                GrantScope::Cluster,
            ] {
                let subject = subject.clone();
                rules.extend(self.rules(&Holder { subject, reach }));
            }
        }
        let is_complete = !subjects.iter().any(|it| self.with_open_roles.contains(it));
        Rights { rules, is_complete }
    }

    /// The rights of each account that one of these Deployments runs as.
    pub fn of_accounts_in(
        &self,
        deployments: impl IntoIterator<Item = DeploymentEntry<'a>>,
    ) -> IndexMap<&'a str, Rights<'a>> {
        let mut all = IndexMap::new();
        for deployment in deployments {
            let account = deployment.pod().running_account();
            all.entry(account)
                .or_insert_with(|| self.of_account(account));
        }
        all
    }
}

fn subject_name(kind: &str, name: &str) -> String {
    format!("{kind} `{name}`")
}
