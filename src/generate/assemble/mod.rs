//! Builds the ClusterServiceVersion from the hand-written base CSV and the input manifests.

mod apis;
pub mod chart;
pub mod decorate;
mod webhooks;

pub use apis::{describe_from_schemas, samples};

use super::resolve::images::related_images;
use super::resolve::permissions::{Grants, Permissions};
use super::resolve::webhooks::Route;
use crate::finding::Finding;
use crate::model::kube::{Collection, Object};
use crate::model::olm::csv::Csv;
use crate::model::olm::draft::{Draft, Part};
use crate::model::olm::entries;
use crate::project::base;
use crate::text::yaml::Node;

/// The input objects, with the webhook routes, RBAC rules and samples that were found in them.
pub struct Facts<'a> {
    pub objects: &'a Collection,
    pub routes: &'a [Route<'a>],
    pub permissions: &'a Permissions<'a>,
    pub samples: &'a [&'a Object],
}

pub fn assemble(base: Csv, facts: &Facts, findings: &mut Vec<Finding>) -> Draft {
    let mut csv = Draft::new(base::tidied(base.object().clone()));
    csv.set_examples(facts.samples);
    csv.set_deployments(facts.objects.all().map(entries::deployment).collect());
    csv.set(
        Part::Permissions,
        permission_entries(&facts.permissions.namespaced),
    );
    csv.set(
        Part::ClusterPermissions,
        permission_entries(&facts.permissions.cluster),
    );
    csv.set(Part::OwnedCrds, apis::owned_crds(base, facts.objects));
    csv.set(
        Part::OwnedApiServices,
        apis::owned_api_services(base, facts.routes),
    );
    csv.set(Part::RelatedImages, related_images(facts.objects));
    csv.set(
        Part::Webhooks,
        webhooks::definitions(facts.routes, findings),
    );
    csv
}

fn permission_entries(grants: &Grants) -> Vec<Node> {
    let grants = grants.iter();
    grants
        .map(|(account, rules)| entries::permission(account, rules))
        .collect()
}
