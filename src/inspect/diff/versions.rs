//! Compares a CRD's stored objects with a version that newly serves or stores them. Without a
//! conversion webhook, the API server only rewrites their `apiVersion`, and prunes them.

use std::collections::HashSet;

use super::crds::name_of;
use super::pair::kept;
use super::schema::{self, Impact, Outcome};
use super::{Changes, Level, Rule};
use crate::model::kube::crd::{Crd, CrdVersion};
use crate::model::olm::bundle::Bundle;

pub fn compare(old: &Bundle, new: &Bundle, out: &mut Changes) {
    let converters = new.csv().converters();
    for (name, old, new) in kept(old.all(), new.all(), Crd::name) {
        let is_converted = new.converts_by_webhook() || converters.contains_key(name);
        if let Some(stored) = old.stored_version().filter(|_| !is_converted) {
            compare_crd(stored, old, new, out);
        }
    }
}

fn compare_crd<'a>(stored: CrdVersion<'a>, old: Crd<'a>, new: Crd<'a>, out: &mut Changes) {
    let served_before: HashSet<_> = old.served().map(name_of).collect();
    for version in new.versions() {
        let is_newly_served = version.served && !served_before.contains(name_of(version));
        if version.name == stored.name || !(is_newly_served || version.storage) {
            continue;
        }

        let name = new.name();
        let subject = format!("CRD `{name}` from {} to {}", stored.name, version.name);
        for outcome in differences(stored, version, new) {
            let level = match outcome.impact {
                // OLM v0 validates objects in each served version, from the next upgrade on.
                Impact::Refuses if is_newly_served => Level::Breaking,
                // A version that lacks a field only hides it, unless objects are stored in it.
                Impact::Loses if version.storage => Level::Breaking,
                Impact::Refuses | Impact::Loses => Level::Review,
                Impact::Alters => continue,
            };
            outcome.report(level, Rule::VersionsDiffer, &subject, out);
        }
    }
}

fn differences<'a>(stored: CrdVersion<'a>, target: CrdVersion<'a>, new: Crd<'a>) -> Vec<Outcome> {
    let comparison = schema::compare(stored.schema, target.schema, new);
    let mut outcomes: Vec<_> = comparison.outcomes.into_iter().collect();

    // An object is read with the defaults that the new CRD gives the version it is stored in.
    if let Some(updated) = new.versions().iter().find(|it| it.name == stored.name) {
        let remaining = schema::compare(updated.schema, target.schema, new).outcomes;
        outcomes.retain(|it| it.change.rule != Rule::FieldRequired || remaining.contains(it));
    }
    outcomes
}
