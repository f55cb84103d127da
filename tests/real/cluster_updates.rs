//! `bundle diff` calls breaking the updates that the API server refuses.

use std::thread::sleep;
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use crate::api_client::collection_of;
use crate::cluster::{Cluster, Webhooks};
use crate::support::*;
use crate::updates::updates;

#[test]
#[ignore = "needs kube-apiserver: make test-cluster"]
fn cluster_refuses_the_updates_that_break() {
    let cluster = Cluster::start(Webhooks::Off);
    check_shipped_objects(&cluster);
    check_selectors(&cluster);
    check_crds(&cluster);
}

/// OLM v0 sends all that differs from the live object, as `replace` does. OLM v1 has Helm merge
/// both releases with it, as `apply` does.
fn check_shipped_objects(cluster: &Cluster) {
    let mut updates = updates();
    for (index, update) in updates.iter_mut().enumerate() {
        let name = json!(format!("shipped-{index}"));
        update.old["metadata"]["name"] = name.clone();
        update.new["metadata"]["name"] = name;
    }
    let old: String = updates.iter().map(|it| it.old.to_string()).collect();
    let new: String = updates.iter().map(|it| it.new.to_string()).collect();
    cluster.kubectl("apply -n operators -f -", &old).ok();

    for verb in ["replace", "apply"] {
        let words = format!("{verb} -n operators --dry-run=server -o name -f -");
        let ran = cluster.kubectl(&words, &new);
        for (index, update) in updates.iter().enumerate() {
            assert_eq!(
                ran.out.contains(&format!("/shipped-{index}\n")),
                update.refused_field.is_none(),
                "{verb} {} with {}:\n{}",
                update.old,
                update.new,
                ran.err
            );
        }
    }
}

fn check_selectors(cluster: &Cluster) {
    let deployment = |keys: [&str; 2]| {
        let terms = keys.map(|key| json!({"key": key, "operator": "Exists"}));
        json!({
            "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "shipped"},
            "spec": {
                "selector": {"matchExpressions": terms},
                "template": {
                    "metadata": {"labels": {"a": "", "b": ""}},
                    "spec": {"containers": [{"name": "a", "image": "a"}]},
                },
            },
        })
    };
    let client = cluster.client();
    let old = deployment(["a", "b"]);
    client
        .send(Method::POST, &collection_of(&old), &old)
        .unwrap();

    let path = format!("{}/shipped", collection_of(&old));
    client.send(Method::PUT, &path, &old).unwrap();
    let refusal = client.send(Method::PUT, &path, &deployment(["b", "a"]));
    assert!(refusal.unwrap_err().contains("immutable"));
}

/// Edits to a CRD whose singular is `gadget` and whose short name is `g`.
const CRD_EDITS: [&str; 11] = [
    "scope: Cluster => scope: Namespaced",
    "kind: Gadget => kind: Gizmo",
    "scope: => preserveUnknownFields: true, scope:",
    "[g] => [g, h]",
    "[g] => [g, gadget]",
    "[g] => [gadgets]",
    "[g] => [g], singular: gadgets",
    "[g] => [gadget], singular: one",
    "[g] => [h], singular: g",
    "[g] => [gadget], singular: g",
    "[g] => [g], listKind: Gadgets",
];

fn check_crds(cluster: &Cluster) {
    let work = Work::new();
    work.generate("--output-dir old", &widget()).ok();
    work.generate("--output-dir new --version 0.2.0", &widget())
        .ok();

    for (index, edit) in CRD_EDITS.iter().enumerate() {
        let old = format!(
            "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: gadgets.g{index}.example.com}}
spec: {{group: g{index}.example.com, scope: Cluster,
  names: {{kind: Gadget, plural: gadgets, shortNames: [g]}},
  versions: [{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {{type: object}}}}}}]}}"
        );
        let new = edited(&old, &[edit]);
        cluster.kubectl("create -f -", &old).ok();
        cluster
            .kubectl("wait --for condition=Established -f -", &old)
            .ok();
        let is_stored = cluster.kubectl("replace -f -", &new).code == 0;
        let works = is_stored && accepts_names(cluster, &new);

        work.write("old/manifests/gadgets.yaml", &old);
        work.write("new/manifests/gadgets.yaml", &new);
        let ran = work.run("bundle diff old new");
        assert_eq!(ran.code == 0, works, "{edit}: {}", ran.out);
    }
}

/// A name that the update itself frees is refused at first, so only a lasting refusal counts.
fn accepts_names(cluster: &Cluster, crd: &str) -> bool {
    for _ in 0..5 {
        let live = cluster.kubectl("get -o json -f -", crd).ok();
        let live: Value = serde_json::from_str(&live.out).unwrap();
        let crd = &live["items"][0];
        assert!(crd.is_object(), "{live}");
        if crd["spec"]["names"] == crd["status"]["acceptedNames"] {
            return true;
        }
        sleep(Duration::from_millis(200));
    }
    false
}
