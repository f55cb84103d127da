//! What `bundle install` says to a real API server that has no OLM, or that gives it no rights.

use crate::cluster::{Cluster, Webhooks};
use crate::isolation::isolated;
use crate::support::*;

const INSTALL: &str = "bundle install bundle --image unused.invalid/bundle:1 --namespace operators";

/// A CRD with the name of one of OLM v1's, and no controller behind it.
fn crd(kind: &str) -> String {
    let plural = format!("{}s", kind.to_lowercase());
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: {plural}.olm.operatorframework.io}}
spec:
  group: olm.operatorframework.io
  names: {{kind: {kind}, plural: {plural}}}
  scope: Cluster
  versions: [{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {{type: object}}}}}}]
"
    )
}

#[test]
#[ignore = "needs etcd and kube-apiserver"]
fn cluster_without_rights_or_olm() {
    let cluster = Cluster::start(Webhooks::Off);
    let work = Work::with_bundle(&[]);
    let run = |token, words: &str| {
        work.write(".kube/config", cluster.kubeconfig(token));
        isolated(&work, BINARY, words, "")
    };
    run("stranger", INSTALL)
        .says("does not accept your login")
        .exits(1);
    run("test", INSTALL)
        .says("error[olm-missing]")
        .says("`local` has no OLM")
        .exits(1);

    for kind in ["ClusterCatalog", "ClusterExtension"] {
        cluster.kubectl("apply --filename -", &crd(kind)).ok();
    }
    cluster
        .kubectl("wait --for condition=Established crd --all", "")
        .ok();
    run("test", &format!("{INSTALL} --olm v0"))
        .says("has no OLM v0")
        .exits(1);
    run("test", "explain install widget-operator")
        .says("error[not-installed]")
        .exits(1);

    let ran = run("guest", INSTALL)
        .says("error[cluster-forbidden]")
        .exits(1);
    ran.says("may not list `deployments`")
        .says("nor create `clusterextensions`");
    run("guest", "bundle uninstall widget-operator")
        .says("error[cluster-forbidden]")
        .exits(1);

    let objects = run("test", &format!("{INSTALL} --dry-run")).ok().out;
    let kinds: Vec<_> = objects
        .lines()
        .filter_map(|line| line.strip_prefix("kind: "))
        .collect();
    assert_eq!(kinds, ["ClusterCatalog", "ClusterExtension"]);
}
