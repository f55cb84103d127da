//! The install strategy: Deployments and permissions.

use crate::generate::resolve::permissions::{Grants, Permissions};
use crate::model::kube::{Collection, Kind, Object};
use crate::text::yaml::{Node, map};

pub fn fill(install: &mut Node, objects: &Collection, permissions: &Permissions) {
    if install["strategy"].is_empty() {
        install.set("strategy", "deployment");
    }
    let spec = install.make("spec");
    spec.set(
        "deployments",
        objects
            .of(Kind::Deployment)
            .map(deployment)
            .collect::<Vec<_>>(),
    );
    spec.set_or_remove("permissions", entries(&permissions.namespaced));
    spec.set_or_remove("clusterPermissions", entries(&permissions.cluster));
}

fn entries(grants: &Grants) -> Vec<Node> {
    grants
        .iter()
        .map(|(account, rules)| map! { "serviceAccountName": *account, "rules": rules.clone() })
        .collect()
}

fn deployment(object: &Object) -> Node {
    let mut spec = object["spec"].clone();
    for container in spec.items_mut("template.spec.containers") {
        for variable in container
            .items_mut("env")
            .iter_mut()
            .filter(|variable| variable["name"].str() == "WATCH_NAMESPACE")
        {
            variable.remove("value");
            let watched = map! { "fieldPath": "metadata.annotations['olm.targetNamespaces']" };
            variable.set("valueFrom", map! { "fieldRef": watched });
        }
    }
    map! { "name": object.at("metadata.name"), "label": object.at("metadata.labels"), "spec": spec }
        .placed(object.name_pos())
}
