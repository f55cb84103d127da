//! The rights that accounts gain and lose.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use super::rights::{Right, rights_beyond};
use super::{Changes, Rule};
use crate::model::kube::rbac::{Binding, PolicyRule, Role};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::strategy::Permission;
use crate::model::view::List;

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let before = Grants::of(old);
    let after = Grants::of(new);

    for holder in after.holders() {
        for rights in describe(&after.beyond(&before, holder)) {
            let text = format!("gains {rights}");
            out.add(Rule::PermissionGained, &holder.to_string(), text);
        }
    }
    for holder in before.holders() {
        for rights in describe(&before.beyond(&after, holder)) {
            let text = format!("loses {rights}");
            out.add(Rule::PermissionLost, &holder.to_string(), text);
        }
    }
}

/// One phrase for each set of verbs, such as "get, list on `pods`, `secrets`".
fn describe(rights: &[Right]) -> Vec<String> {
    let mut verbs_by_target: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for right in rights {
        let verbs = verbs_by_target.entry(right.target.describe()).or_default();
        verbs.insert(right.verb);
    }

    let mut targets_by_verbs: BTreeMap<BTreeSet<&str>, Vec<String>> = BTreeMap::new();
    for (target, verbs) in verbs_by_target {
        let targets = targets_by_verbs.entry(verbs).or_default();
        targets.push(format!("`{target}`"));
    }

    let mut phrases = Vec::new();
    for (verbs, targets) in targets_by_verbs {
        let verbs = if verbs.contains("*") {
            "every verb".to_owned()
        } else {
            Vec::from_iter(verbs).join(", ")
        };
        phrases.push(format!("{verbs} on {}", targets.join(", ")));
    }
    phrases
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Namespaced,
    Cluster,
}

/// Who holds rules, and where they apply.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Holder {
    subject: String,
    reach: Reach,
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reach {
            Reach::Namespaced => write!(f, "{}, in its namespaces", self.subject),
            Reach::Cluster => write!(f, "{}, cluster-wide", self.subject),
        }
    }
}

/// The rules that a bundle grants, through its CSV or its own roles.
#[derive(Default)]
struct Grants<'a>(BTreeMap<Holder, Vec<PolicyRule<'a>>>);

impl<'a> Grants<'a> {
    fn of(bundle: &'a Bundle) -> Grants<'a> {
        let mut grants = Grants::default();
        grants.add_permissions(bundle.csv().permissions(), Reach::Namespaced);
        grants.add_permissions(bundle.csv().cluster_permissions(), Reach::Cluster);
        grants.add_bindings(bundle);
        grants
    }

    fn add_permissions(&mut self, permissions: List<'a, Permission<'a>>, reach: Reach) {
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
                Reach::Namespaced
            } else {
                Reach::Cluster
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

    fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.0.keys()
    }

    fn rules(&self, holder: &Holder) -> &[PolicyRule<'a>] {
        self.0.get(holder).map_or(&[], Vec::as_slice)
    }

    /// The rights that a holder has here and lacks in `other`.
    fn beyond(&self, other: &Grants, holder: &Holder) -> Vec<Right<'a>> {
        let mut held = other.rules(holder).to_vec();
        // A cluster-wide rule applies in its namespaces too.
        if holder.reach == Reach::Namespaced {
            held.extend(other.rules(&Holder {
                subject: holder.subject.clone(),
                reach: Reach::Cluster,
            }));
        }
        rights_beyond(self.rules(holder), &held)
    }
}
