//! The bundle's own files, as OLM installs them.

use std::collections::{HashMap, HashSet};

use super::{Install, certificates, webhooks};
use crate::model::kube::{Kind, Object};
use crate::model::olm::{self, Scope};
use crate::text::yaml::{Node, map};

pub fn crds(install: &Install, out: &mut Vec<Node>) {
    let conversions = install
        .bundle
        .csv
        .webhooks()
        .filter(|webhook| webhook.is_conversion());
    let converters: HashMap<_, _> = conversions
        .flat_map(|webhook| {
            webhook.0["conversionCRDs"]
                .strs()
                .map(move |name| (name, webhook))
        })
        .collect();
    for object in install.bundle.of(Kind::Crd) {
        let mut crd = copy(object);
        if let Some(&webhook) = converters.get(object.name()) {
            let mut client = webhooks::client(install, webhook);
            client
                .make("service")
                .set("path", webhook["webhookPath"].as_str().unwrap_or("/"));
            let settings = map! { "clientConfig": client, "conversionReviewVersions": &webhook["admissionReviewVersions"] };
            crd.make("spec").set(
                "conversion",
                map! { "strategy": "Webhook", "webhook": settings },
            );
            certificates::inject(install, webhook.deployment(), &mut crd);
        }
        out.push(crd);
    }
}

/// A shipped Service with the name of OLM's own gives way to it.
pub fn others(install: &Install, out: &mut Vec<Node>) {
    let taken: HashSet<_> = install
        .servers
        .keys()
        .map(|name| install.service_name(name))
        .collect();
    let is_replaced =
        |object: &Object| object.kind == Kind::Service && taken.contains(object.name());
    for object in install
        .bundle
        .manifests
        .iter()
        .filter(|object| object.kind != Kind::Crd && !is_replaced(object))
    {
        let mut node = copy(object);
        if olm::scope_of(object.kind_name()) == Some(Scope::Namespaced) {
            node.make("metadata").set("namespace", install.namespace());
        }
        out.push(node);
    }
}

fn copy(object: &Object) -> Node {
    let mut node = object.node.clone();
    node.remove("status");
    node.make("metadata").remove("creationTimestamp");
    node
}
