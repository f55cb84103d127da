//! Copies a bundle's CRDs and other manifests, with the changes that OLM makes on install.

use std::collections::HashSet;

use super::{Install, certificates, webhooks};
use crate::model::kube::{Kind, Object};
use crate::model::olm::{self, Scope};
use crate::text::yaml::Node;

pub fn add_crds(install: &Install, out: &mut Vec<Node>) {
    let converters = install.csv.converters();
    for object in install.bundle.of(Kind::Crd) {
        let mut crd = installed_copy(object);
        if let Some(&webhook) = converters.get(object.name()) {
            let conversion = webhooks::conversion(install, webhook);
            crd.make("spec").set("conversion", conversion);
            certificates::request_ca_bundle(install, webhook.deployment().or_empty(), &mut crd);
        }
        out.push(crd);
    }
}

/// Adds the bundle's manifests other than CRDs, except any Service that OLM replaces with its own.
pub fn add_others(install: &Install, out: &mut Vec<Node>) {
    let owners = install.certificate_owners().into_iter();
    let own_services: HashSet<_> = owners.map(|name| install.service_name(name)).collect();

    for object in &install.bundle.manifests {
        let is_replaced = object.kind == Kind::Service && own_services.contains(object.name());
        if object.kind == Kind::Crd || is_replaced {
            continue;
        }
        let mut node = installed_copy(object);
        if olm::scope_of(object.kind_name()) == Some(Scope::Namespaced) {
            node.make("metadata").set("namespace", install.namespace());
        }
        out.push(node);
    }
}

fn installed_copy(object: &Object) -> Node {
    let mut node = object.node.clone();
    node.remove("status");
    node.make("metadata").remove("creationTimestamp");
    node
}
