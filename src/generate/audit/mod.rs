//! Reports problems that the finished bundle cannot show, such as dropped fields and objects. It
//! compares the input with the output, so that no generation step has to report its own losses.

mod api_services;
mod base;
mod cert_management;
mod fields;
mod objects;
mod own_secrets;
mod renamed;
mod secret_access;
mod selectors;
#[cfg(test)]
mod tests;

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

/// Everything that the audit compares: the resolved input, the base CSV and the generated CSV.
pub struct AuditInput<'a> {
    pub facts: &'a Facts<'a>,
    pub certificates: &'a Certificates<'a>,
    pub base: Csv<'a>,
    pub csv: Csv<'a>,
    /// The sample custom resources in the CSV's `alm-examples` annotation.
    pub examples: &'a [Object],
    pub package: &'a str,
    /// The objects that are written to the bundle as separate manifest files.
    pub shipped: &'a HashSet<ObjectId>,
    /// The positions of cert-manager Certificates and issuers that are dropped without a warning.
    pub superseded: &'a HashSet<Pos>,
    pub own_secrets: &'a [OwnSecret],
}

/// Reports the parts of the input that did not reach the bundle. Call it before patching the CSV,
/// so that fields which the user's patches remove are not reported.
pub fn report_losses(audit: &AuditInput, findings: &mut Vec<Finding>) {
    api_services::check_entries(audit, findings);
    fields::report_dropped(audit, findings);
    objects::report_dropped(audit, findings);
    objects::report_moved(audit, findings);
    base::report_dropped_crds(audit, findings);
    base::report_dropped_images(audit, findings);
    base::report_replaced_entries(audit, findings);
    base::report_replaced_examples(audit, findings);
}

/// Reports where the patched CSV relies on a Secret, name or selector that OLM replaces or drops.
pub fn check_patched(audit: &AuditInput, findings: &mut Vec<Finding>) {
    own_secrets::check_self_made(audit, findings);
    own_secrets::check_still_needed(audit, findings);
    renamed::check_services(audit, findings);
    renamed::check_configurations(audit, findings);
    selectors::check_lost(audit, findings);
}

impl<'a> AuditInput<'a> {
    fn parameters(&self) -> Parameters<'a> {
        Parameters::new(self.csv, self.facts.objects.all::<ConfigMap>())
    }

    /// Whether an object is merged into the CSV, as Deployments, webhooks and their RBAC are.
    fn is_folded(&self, object: &Object) -> bool {
        let is_described = object.kind == Kind::Deployment || object.kind.is_webhooks();
        is_described || self.facts.permissions.folded.contains(&object.id)
    }
}
