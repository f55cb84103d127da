//! Objects in an API that the cluster lacks.

use super::*;

/// A generated bundle with one more file, as its author would add by hand.
fn shipping(edits: &[&str], api_version: &str, kind: &str) -> Work {
    let work = Work::new();
    work.generate("", &widget_with(edits)).ok();
    work.write(
        "bundle/manifests/extra.yaml",
        format!("{api_version}\nkind: {kind}\nmetadata: {{name: extra}}\n"),
    );
    work
}

#[test]
fn never_served() {
    for (api, kind) in [
        ("v1", "PodDisruptionBudget"),
        ("policy/v2", "PodDisruptionBudget"),
        ("extensions/v1beta1", "NetworkPolicy"),
        ("network.k8s.io/v1", "NetworkPolicy"),
        ("monitoring.coreos.io/v1", "ServiceMonitor"),
    ] {
        let work = shipping(&[], &format!("apiVersion: {api}"), kind);
        work.run(VALIDATE).says("error[api-unserved]").exits(1);
    }
    shipping(&[], "apiVersion: projectcalico.org/v3", "NetworkPolicy")
        .run(VALIDATE)
        .clean();
}

#[test]
fn removed() {
    let budget = |edits| shipping(edits, "apiVersion: policy/v1beta1", "PodDisruptionBudget");
    budget(&[])
        .run(VALIDATE)
        .says("error[api-unserved]")
        .says("1.25 removed")
        .exits(1);

    let older = budget(&["minKubeVersion: 1.28.0 => minKubeVersion: 1.20.0"]);
    older.run(VALIDATE).says("warning[api-unserved]").ok();
    let on = |version: &str| {
        older.run(&format!(
            "{VALIDATE} --optional-values k8s-version={version}"
        ))
    };
    on("1.24").clean();
    on("1.25").exits(1);
}

#[test]
fn olm_v0_goes_by_the_kind_of_core_objects_and_roles() {
    for api in [
        "",
        "apiVersion: v1",
        "apiVersion: rbac.authorization.k8s.io/v1beta1",
    ] {
        let work = shipping(&[], api, "ClusterRole");
        work.run(VALIDATE).says("warning[api-unserved]").ok();
    }
    let budget = shipping(&[], "", "PodDisruptionBudget");
    budget.run(VALIDATE).says("error[missing-field]").exits(1);

    let sample = |kind| shipping(&[], "apiVersion: example.com/v1", kind).run(VALIDATE);
    sample("Role").says("warning[kind-unsupported]").ok();
    sample("Secret").says("warning[kind-unsupported]").ok();
    sample("Service").says("error[kind-unsupported]").exits(1);
    sample("RoleBinding")
        .says("error[kind-unsupported]")
        .exits(1);
}

#[test]
fn console_plugins() {
    let offered_to = |versions: &str| {
        let work = shipping(&[], "apiVersion: console.openshift.io/v1", "ConsolePlugin");
        let annotation = format!(
            "annotations:\n => annotations:\n  com.redhat.openshift.versions: {versions}\n"
        );
        work.edit("bundle/metadata/annotations.yaml", &[&annotation]);
        work.run(VALIDATE)
    };
    offered_to("v4.19-v4.21")
        .says("warning[api-unserved]: ConsolePlugin")
        .ok();
    offered_to("v4.20").clean();
}
