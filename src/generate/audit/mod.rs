//! Says what only the input shows. It compares what went in with what came out,
//! so no step has to remember to report a loss.

mod api_services;
mod base;
mod fields;
mod objects;
mod own_secrets;
mod renamed;
mod selectors;
#[cfg(test)]
mod tests;
mod upkeep;

use std::collections::HashSet;

use super::assemble::Facts;
use super::resolve::certificates::Certificates;
use super::resolve::own_secrets::OwnSecret;
use crate::finding::Finding;
use crate::model::kube::secret::ConfigMap;
use crate::model::kube::{Kind, Object, ObjectId};
use crate::model::olm::csv::Csv;
use crate::model::olm::parameters::Parameters;
use crate::text::source::Pos;

/// Where the input went.
pub struct Ledger<'a> {
    pub facts: &'a Facts<'a>,
    pub certificates: &'a Certificates<'a>,
    pub base: Csv<'a>,
    pub csv: Csv<'a>,
    /// What `alm-examples` holds.
    pub examples: &'a [Object],
    pub package: &'a str,
    /// The objects that have a file of their own.
    pub shipped: &'a HashSet<ObjectId>,
    /// The Certificates and issuers that need no warning.
    pub superseded: &'a HashSet<Pos>,
    pub own_secrets: &'a [OwnSecret],
}

/// Reports what did not reach the CSV. It runs before the CSV is patched, since what a patch
/// removes is no loss.
pub fn report_losses(ledger: &Ledger, findings: &mut Vec<Finding>) {
    api_services::check_entries(ledger, findings);
    fields::report_dropped(ledger, findings);
    objects::report_dropped(ledger, findings);
    objects::report_moved(ledger, findings);
    base::report_dropped_crds(ledger, findings);
    base::report_dropped_images(ledger, findings);
    base::report_replaced_entries(ledger, findings);
    base::report_replaced_examples(ledger, findings);
}

/// Reports what in the patched CSV still depends on a part of the input that OLM replaces.
pub fn check_patched(ledger: &Ledger, findings: &mut Vec<Finding>) {
    own_secrets::check_self_made(ledger, findings);
    own_secrets::check_still_needed(ledger, findings);
    renamed::check_services(ledger, findings);
    renamed::check_configurations(ledger, findings);
    selectors::check_lost(ledger, findings);
}

impl<'a> Ledger<'a> {
    fn parameters(&self) -> Parameters<'a> {
        Parameters::new(self.csv, self.facts.objects.all::<ConfigMap>())
    }

    /// Whether the CSV stands for an object.
    fn is_folded(&self, object: &Object) -> bool {
        let is_described = object.kind == Kind::Deployment || object.kind.is_webhooks();
        is_described || self.facts.permissions.folded.contains(&object.id)
    }
}
