//! Reports the RBAC permissions that service accounts and other subjects gain or lose.

use std::collections::{BTreeMap, BTreeSet};

use super::rights::{Right, rights_beyond};
use super::{Changes, Rule};
use crate::model::olm::ALL_NAMESPACES;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::grants::{GrantScope, Grants, Holder};

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let before = Grants::of(old);
    let after = Grants::of(new);
    // If either release supports only `AllNamespaces`, OLM grants `permissions` cluster-wide.
    let watches_all = |bundle: &Bundle| bundle.csv().supported_modes() == [ALL_NAMESPACES];
    let whole_cluster = if watches_all(old) || watches_all(new) {
        GrantScope::Promoted
    } else {
        GrantScope::Cluster
    };

    for holder in after.holders() {
        for rights in describe(&after.beyond(&before, holder, whole_cluster)) {
            let text = format!("gains {rights}");
            out.add(Rule::PermissionGained, &holder.to_string(), text);
        }
    }
    for holder in before.holders() {
        for rights in describe(&before.beyond(&after, holder, whole_cluster)) {
            let text = format!("loses {rights}");
            out.add(Rule::PermissionLost, &holder.to_string(), text);
        }
    }
}

/// Groups permissions by their verbs into phrases such as "get, list on `pods`, `secrets`".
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

impl<'a> Grants<'a> {
    /// Returns the permissions that `holder` has in `self` but not in `other`. `whole_cluster` is
    /// the narrowest `GrantScope` that is known to apply in every namespace.
    fn beyond(&self, other: &Grants, holder: &Holder, whole_cluster: GrantScope) -> Vec<Right<'a>> {
        let mut held = Vec::new();
        for reach in [
            GrantScope::Namespaced,
            GrantScope::Promoted,
            GrantScope::Cluster,
        ] {
            if reach >= holder.reach.min(whole_cluster) {
                let subject = holder.subject.clone();
                held.extend(other.rules(&Holder { subject, reach }));
            }
        }
        rights_beyond(self.rules(holder), &held)
    }
}
