//! Deployments, with the CSV's annotations and the certificate's volumes.

use std::collections::HashSet;

use super::Install;
use crate::model::kube::pod;
use crate::model::olm::{self, API_SERVICE_CERT, CERT_VOLUMES, CertVolume, WEBHOOK_CERT};
use crate::text::yaml::{Node, map};

pub fn deployments(install: &Install, out: &mut Vec<Node>) {
    for entry in install.bundle.csv.deployments() {
        let name = entry["name"].str();
        let mut deployment = install.object("apps/v1", "Deployment", name);
        deployment
            .make("metadata")
            .set_or_remove("labels", &entry["label"]);
        deployment.set("spec", &entry["spec"]);
        deployment.make("spec").set("revisionHistoryLimit", 1);
        deployment
            .make("spec.template.metadata")
            .set("annotations", annotations(install, entry));
        let (spec, secret) = (deployment.make(pod::SPEC), install.secret_name(name));
        match (install.servers.contains_key(name), install.is_v0()) {
            (true, true) => [API_SERVICE_CERT, WEBHOOK_CERT]
                .into_iter()
                .for_each(|volume| mount_v0(spec, volume, &secret)),
            (true, false) => mount_v1(spec, &secret),
            (false, _) => {}
        }
        for container in spec
            .items_mut("containers")
            .iter_mut()
            .filter(|_| install.is_v0())
        {
            let variable =
                map! { "name": "OPERATOR_CONDITION_NAME", "value": install.bundle.csv.name() };
            replace_or_add(container, "env", "name", variable);
        }
        out.push(deployment);
    }
}

/// Where both have a key, v0 prefers the CSV's value and v1 the pod's.
fn annotations(install: &Install, entry: &Node) -> Node {
    let (csv, pod) = (
        install.bundle.csv.at("metadata.annotations"),
        entry.at("spec.template.metadata.annotations"),
    );
    let (under, over) = if install.is_v0() {
        (pod, csv)
    } else {
        (csv, pod)
    };
    let mut merged: Node = under.entries().chain(over.entries()).collect();
    merged.set("olm.targetNamespaces", install.options.targets.join(","));
    if install.is_v0() {
        merged.set("olm.operatorNamespace", install.namespace());
    }
    merged
}

fn volume(own: CertVolume, secret: &str) -> Node {
    let items = WEBHOOK_CERT
        .files
        .into_iter()
        .zip(own.files)
        .map(|(key, path)| map! { "key": key, "path": path });
    map! { "name": own.name, "secret": map! { "secretName": secret, "items": items.collect::<Vec<_>>() } }
}

fn mount(own: CertVolume) -> Node {
    map! { "name": own.name, "mountPath": own.path }
}

/// A volume of OLM's name is replaced and its mount kept. A mount at OLM's path is replaced.
fn mount_v0(spec: &mut Node, own: CertVolume, secret: &str) {
    replace_or_add(spec, "volumes", "name", volume(own, secret));
    for container in spec.items_mut("containers") {
        if container["volumeMounts"]
            .items()
            .iter()
            .all(|known| known["name"].str() != own.name)
        {
            replace_or_add(container, "volumeMounts", "mountPath", mount(own));
        }
    }
}

/// A volume of OLM's name, or at OLM's path, goes with all its mounts.
fn mount_v1(spec: &mut Node, secret: &str) {
    let mounts = spec["containers"]
        .items()
        .iter()
        .flat_map(|container| container["volumeMounts"].items());
    let in_the_way: HashSet<_> = mounts
        .filter(|it| olm::is_cert_path(it["mountPath"].str()))
        .map(|it| it["name"].to_text())
        .collect();
    let rebuilt = |list: &Node, own: [Node; 2]| {
        let kept = list.items().iter().filter(|it| {
            !olm::is_cert_volume(it["name"].str()) && !in_the_way.contains(it["name"].str())
        });
        kept.cloned().chain(own).collect::<Vec<_>>()
    };
    spec.set(
        "volumes",
        rebuilt(
            &spec["volumes"],
            CERT_VOLUMES.map(|own| volume(own, secret)),
        ),
    );
    for container in spec.items_mut("containers") {
        container.set(
            "volumeMounts",
            rebuilt(&container["volumeMounts"], CERT_VOLUMES.map(mount)),
        );
    }
}

fn replace_or_add(parent: &mut Node, list: &str, key: &str, item: Node) {
    let mut items = parent[list].items().to_vec();
    match items
        .iter_mut()
        .find(|known| known[key].str().trim_end_matches('/') == item[key].str())
    {
        Some(known) => *known = item,
        None => items.push(item),
    }
    parent.set(list, items);
}
