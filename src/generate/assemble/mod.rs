//! The ClusterServiceVersion: its base, and the parts that are filled in from the input.

mod apis;
pub mod decorate;
mod install;
mod webhooks;

pub use apis::samples;

use super::resolve::images::related_images;
use super::resolve::permissions::Permissions;
use super::resolve::webhooks::Route;
use crate::finding::Finding;
use crate::model::kube::{Collection, Object};
use crate::model::olm::old_csv::Csv;
use crate::project::base;

/// What the resolvers found out about the input.
pub struct Facts<'a> {
    pub objects: &'a Collection,
    pub routes: &'a [Route<'a>],
    pub permissions: &'a Permissions<'a>,
    pub samples: &'a [&'a Object],
}

pub fn assemble(base: &Object, facts: &Facts, findings: &mut Vec<Finding>) -> Csv {
    let mut csv = base::tidied(base.clone());
    csv.node
        .make("metadata.annotations")
        .set("alm-examples", apis::examples(facts.samples));
    let spec = csv.node.make("spec");
    install::fill(spec.make("install"), facts.objects, facts.permissions);
    spec.make("customresourcedefinitions")
        .set_or_remove("owned", apis::owned(base, facts.objects));
    spec.set_or_remove("relatedImages", related_images(facts.objects, findings));
    spec.set_or_remove(
        "webhookdefinitions",
        webhooks::definitions(facts.routes, findings),
    );
    Csv(csv)
}
