//! Collects the RBAC rules that a bundle grants to each subject.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::LazyLock;

use super::ALL_NAMESPACES;
use super::bundle::Bundle;
use super::strategy::Permission;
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
pub struct Grants<'a>(BTreeMap<Holder, Vec<PolicyRule<'a>>>);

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
        for (holder, rules) in &mut grants.0 {
            if holder.reach == GrantScope::Promoted {
                rules.push(PolicyRule::of(&NAMESPACE_READING));
            }
        }
        grants
    }

    fn add_permissions(&mut self, permissions: List<'a, Permission<'a>>, reach: GrantScope) {
        for permission in permissions {
            let subject = format!("ServiceAccount `{}`", permission.account());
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
            let Some(role) = roles.get(&(role_ref.kind(), role_ref.name())) else {
                continue;
            };
            let reach = if binding.is_namespaced() {
                GrantScope::Namespaced
            } else {
                GrantScope::Cluster
            };
            for subject in binding.subjects() {
                let subject = format!("{} `{}`", subject.kind(), subject.name());
                self.add(Holder { subject, reach }, role.rules());
            }
        }
    }

    fn add(&mut self, holder: Holder, rules: List<'a, PolicyRule<'a>>) {
        self.0.entry(holder).or_default().extend(rules);
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.0.keys()
    }

    pub fn rules(&self, holder: &Holder) -> &[PolicyRule<'a>] {
        self.0.get(holder).map_or(&[], Vec::as_slice)
    }
}
