//! The ClusterServiceVersion: its base, and the parts that are filled in from the input.

mod apis;
pub mod base;
mod install;
pub mod pins;
mod range;
mod view;
mod webhooks;

pub use apis::samples;
pub use range::Range;
pub use view::{Csv, Webhook};

use crate::finding::Finding;
use crate::manifest::{Collection, Object};
use crate::resolve::images::related_images;
use crate::resolve::permissions::Permissions;
use crate::resolve::webhooks::Route;

/// What the resolvers found out about the input.
pub struct Facts<'a> {
    pub objects: &'a Collection,
    pub routes: &'a [Route<'a>],
    pub permissions: &'a Permissions<'a>,
    pub samples: &'a [&'a Object],
}

pub fn assemble(base: &Object, facts: &Facts, findings: &mut Vec<Finding>) -> Csv {
    let mut csv = base::tidied(base.clone());
    csv.node.make("metadata.annotations").set("alm-examples", apis::examples(facts.samples));
    let spec = csv.node.make("spec");
    install::fill(spec.make("install"), facts.objects, facts.permissions);
    spec.make("customresourcedefinitions").set_or_remove("owned", apis::owned(base, facts.objects));
    spec.set_or_remove("relatedImages", related_images(facts.objects, findings));
    spec.set_or_remove("webhookdefinitions", webhooks::definitions(facts.routes, findings));
    Csv(csv)
}
