//! Accounts for the input. It compares what went in with what came out, so no step has to remember to report a loss.

mod base;
mod fields;
mod objects;
pub mod workloads;

#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::assemble::Facts;
use crate::finding::Finding;
use crate::model::kube::{Kind, Object, ObjectId};
use crate::model::olm::old_csv::Csv;

/// Where the input went.
pub struct Ledger<'a> {
    pub facts: &'a Facts<'a>,
    pub base: &'a Object,
    pub csv: &'a Csv,
    pub package: &'a str,
    /// The objects that have a file of their own.
    pub shipped: &'a HashSet<ObjectId>,
    /// The Certificates and issuers that need no warning.
    pub superseded: &'a HashSet<crate::text::source::Pos>,
}

pub fn audit(ledger: &Ledger, findings: &mut Vec<Finding>) {
    let Facts {
        objects,
        routes,
        permissions,
        samples,
    } = ledger.facts;
    let kept = fields::Kept::by(ledger.csv);
    let samples: HashSet<_> = samples.iter().map(|sample| sample.id).collect();
    let apis = objects::Apis::of(objects);
    for object in objects
        .iter()
        .filter(|object| !ledger.shipped.contains(&object.id) && !samples.contains(&object.id))
    {
        if object.kind == Kind::Deployment
            || object.kind.is_webhooks()
            || permissions.folded.contains(&object.id)
        {
            kept.object(object, findings);
        } else if !std::ptr::eq(object, ledger.base) {
            findings.push(objects::dropped(object, &apis, ledger));
        }
    }
    objects::moved(ledger, findings);
    // A webhook that has no Deployment has a finding of its own.
    for route in routes
        .iter()
        .filter(|route| route.owner.kind.is_webhooks() && route.backend.is_ok())
    {
        kept.webhook(route, findings);
    }
    base::replaced(ledger.base, ledger.csv, ledger.facts, findings);
}
