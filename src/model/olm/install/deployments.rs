//! Generates the Deployments that OLM creates, with the CSV's annotations and certificate volumes.

use std::collections::HashSet;

use super::Install;
use crate::model::kube::workload::container::Container;
use crate::model::kube::workload::pod::Pod;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::{self, API_SERVICE_CERT, CERT_VOLUMES, CertVolume, WEBHOOK_CERT};
use crate::text::yaml::{Node, map};

pub fn add_deployments(install: &Install, out: &mut Vec<Node>) {
    for entry in install.csv.deployments() {
        out.push(deployment(install, entry));
    }
}

fn deployment(install: &Install, entry: DeploymentEntry) -> Node {
    let name = entry.name().or_empty();
    let mut deployment = install.new_object("apps/v1", "Deployment", name);
    let metadata = deployment.make("metadata");
    metadata.set_or_remove("labels", entry.labels());
    deployment.set("spec", entry.spec());
    deployment.make("spec").set("revisionHistoryLimit", 1);

    let pod_metadata = deployment.make("spec.template.metadata");
    pod_metadata.set("annotations", pod_annotations(install, entry.pod()));

    let pod_spec = deployment.make("spec.template.spec");
    if install.servers.contains_key(name) {
        let secret = install.secret_name(name);
        if install.is_v0() {
            mount_as_v0(pod_spec, API_SERVICE_CERT, &secret);
            mount_as_v0(pod_spec, WEBHOOK_CERT, &secret);
        } else {
            mount_as_v1(pod_spec, &volumes_in_the_way(entry.pod()), &secret);
        }
    }
    if install.is_v0() {
        set_variable(pod_spec, "OPERATOR_CONDITION_NAME", install.csv.name());
    }
    deployment
}

/// Merges the CSV's annotations with the pod's. On a conflict OLM v0 keeps the CSV's, v1 the pod's.
fn pod_annotations(install: &Install, pod: Pod) -> Node {
    let of_csv = install.csv.meta().annotations().iter();
    let of_pod = pod.meta().annotations().iter();
    let mut merged: Node = if install.is_v0() {
        of_pod.chain(of_csv).collect()
    } else {
        of_csv.chain(of_pod).collect()
    };

    merged.set("olm.targetNamespaces", install.options.targets.join(","));
    if install.is_v0() {
        merged.set("olm.operatorNamespace", install.namespace());
    }
    merged
}

fn set_variable(pod_spec: &mut Node, name: &str, value: &str) {
    for container in pod_spec.items_mut("containers") {
        let variable = map! { "name": name, "value": value };
        replace_or_add(container, "env", "name", variable);
    }
}

/// Adds a certificate volume as OLM v0 does. An existing volume of the same name is replaced but
/// keeps its mounts, and another volume's mount at the same path is replaced.
fn mount_as_v0(pod_spec: &mut Node, cert: CertVolume, secret: &str) {
    replace_or_add(pod_spec, "volumes", "name", volume(cert, secret));
    for container in pod_spec.items_mut("containers") {
        let mut mounts = Container::of(container).mounts().iter();
        if !mounts.any(|mount| mount.name() == cert.name) {
            replace_or_add(container, "volumeMounts", "mountPath", mount(cert));
        }
    }
}

/// The volumes that OLM v1 removes, because their name or mount path clashes with its own volumes.
fn volumes_in_the_way(pod: Pod<'_>) -> HashSet<&str> {
    let mut names = HashSet::from(CERT_VOLUMES.map(|cert| cert.name));
    for mount in pod.containers().iter().flat_map(Container::mounts) {
        if olm::is_cert_path(mount.path().or_empty())
            && let Some(name) = mount.name().get()
        {
            names.insert(name);
        }
    }
    names
}

fn mount_as_v1(pod_spec: &mut Node, in_the_way: &HashSet<&str>, secret: &str) {
    let mut volumes = without(&pod_spec["volumes"], in_the_way);
    volumes.extend(CERT_VOLUMES.map(|cert| volume(cert, secret)));
    pod_spec.set("volumes", volumes);

    for container in pod_spec.items_mut("containers") {
        let mut mounts = without(&container["volumeMounts"], in_the_way);
        mounts.extend(CERT_VOLUMES.map(mount));
        container.set("volumeMounts", mounts);
    }
}

fn volume(cert: CertVolume, secret: &str) -> Node {
    let [cert_file, key_file] = cert.files;
    let items = vec![
        map! { "key": "tls.crt", "path": cert_file },
        map! { "key": "tls.key", "path": key_file },
    ];
    map! { "name": cert.name, "secret": map! { "secretName": secret, "items": items } }
}

fn mount(cert: CertVolume) -> Node {
    map! { "name": cert.name, "mountPath": cert.path }
}

/// Returns the volumes or mounts in `list` whose name is not in `names`.
fn without(list: &Node, names: &HashSet<&str>) -> Vec<Node> {
    let mut items = list.items().to_vec();
    items.retain(|item| !names.contains(item["name"].str()));
    items
}

/// Appends `item` to `parent[list]`, or replaces the item that has the same value for `key`.
fn replace_or_add(parent: &mut Node, list: &str, key: &str, item: Node) {
    let mut items = parent[list].items().to_vec();
    let is_same = |known: &Node| known[key].str().trim_end_matches('/') == item[key].str();
    match items.iter().position(is_same) {
        Some(index) => items[index] = item,
        None => items.push(item),
    }
    parent.set(list, items);
}
