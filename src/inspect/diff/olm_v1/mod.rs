//! Finds the CRD changes that OLM v1's CRD upgrade safety check rejects before an upgrade.

mod schema;
mod served;

use indexmap::IndexMap;

use super::pair::kept;
use super::{Change, Changes, Level, Rule, crds};
use crate::model::kube::crd::Crd;
use crate::model::olm::bundle::Bundle;

/// Marks the changes that OLM v1 refuses, and adds those that no other comparison lists.
pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let converters = new.csv().converters();
    let mut refused = Changes::default();
    for (name, old, new) in kept(old.all(), new.all(), Crd::name) {
        if !new.is_v1() || old.object().node == new.object().node {
            continue;
        }
        let subject = format!("CRD `{name}`");
        crds::compare_scope(old, new, &subject, &mut refused);
        compare_stored_version(old, new, &subject, &mut refused);
        compare_schemas(old, new, &subject, &mut refused);
        if !new.converts_by_webhook() && !converters.contains_key(name) {
            served::compare(old, new, &subject, &mut refused);
        }
    }
    merge(refused, out);
}

fn compare_stored_version(old: Crd, new: Crd, subject: &str, out: &mut Changes) {
    if let Some(stored) = old.stored_version()
        && new.versions().iter().all(|it| it.name != stored.name)
    {
        crds::report_removed(stored, subject, out);
    }
}

/// Reports the schema changes that OLM v1 rejects, in each CRD version that both releases have.
fn compare_schemas<'a>(old: Crd<'a>, new: Crd<'a>, subject: &str, out: &mut Changes) {
    for (name, old, new) in kept(old.versions(), new.versions(), crds::name_of) {
        let subject = format!("{subject} {name}");
        for refusal in schema::refusals(old.schema, new.schema) {
            out.add(refusal.change.rule, &subject, refusal.change.to_string());
        }
    }
}

/// Adds OLM v1's rejections to `out` as breaking changes, replacing any duplicate already there.
fn merge(refused: Changes, out: &mut Changes) {
    let mut changes = IndexMap::new();
    for change in out.0.drain(..) {
        changes.insert(identity(&change), change);
    }
    for mut change in refused.0 {
        change.level = Level::Breaking;
        change.refused_by_olm_v1 = true;
        changes.insert(identity(&change), change);
    }
    out.0.extend(changes.into_values());
}

fn identity(change: &Change) -> (Rule, String, String) {
    (change.rule, change.subject.clone(), change.gist.clone())
}
