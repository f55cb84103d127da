//! `bundle diff` on what a release needs of the cluster, and on what its upgrade deletes there.

use crate::inspect::diff::{found, pair};
use crate::support::*;

/// The texts of the changes that are worth a review under one rule.
fn reviews(work: &Work, rule: &str) -> String {
    let all = found(work, "review");
    let texts = all.iter().filter_map(|it| it.strip_prefix(rule));
    texts.collect()
}

#[test]
fn only_a_higher_min_kube_version_is_a_requirement() {
    let work = pair(&[], "0.2.0", &[]);
    let csv = work.yaml(&CSV.replace("bundle/", "old/"));
    let new_csv = work.yaml(&CSV.replace("bundle/", "new/"));
    for (before, after, is_raised) in [
        ("1.9.0", "1.28.0", true),
        ("1.28.0", "1.28.3", true),
        ("", "v1.28", true),
        ("1.28.0", "1.28.0-0", false),
        ("1.28.0", "1.9.0", false),
        ("1.28.0", "", false),
    ] {
        for (folder, csv, version) in [("old/", &csv, before), ("new/", &new_csv, after)] {
            let mut csv = csv.clone();
            csv["spec"]["minKubeVersion"] = version.into();
            work.write(&CSV.replace("bundle/", folder), csv.to_string());
        }
        let is_reviewed = reviews(&work, "requirement-added").contains("minKubeVersion");
        let is_listed = found(&work, "info").concat().contains("minKubeVersion");
        assert_eq!((is_reviewed, is_listed), (is_raised, !is_raised), "{after}");
    }
}

#[test]
fn an_api_that_the_csv_requires() {
    let api = "group: a.io, version: v1, kind: Gear";
    let above = |entry: String| format!("  minKubeVersion: =>   {entry}\n  minKubeVersion:");
    let crd = "required: [{name: gears.a.io, version: v1, kind: Gear}]";
    for edit in [
        above(format!("nativeAPIs: [{{{api}}}]")),
        above(format!(
            "apiservicedefinitions: {{required: [{{{api}, name: gears}}]}}"
        )),
        format!("    owned: =>     {crd}\n    owned:"),
    ] {
        let added = reviews(&pair(&[], "0.2.0", &[&edit]), "requirement-added");
        assert_eq!(added, ": now requires `Gear` in `a.io/v1`", "{edit}");
        let dropped = reviews(&pair(&[&edit], "0.2.0", &[]), "requirement-added");
        assert_eq!(dropped, "");
    }
}

#[test]
fn dependencies() {
    let work = pair(&[], "0.2.0", &[]);
    let added = |before: &str, after: &str| {
        for (folder, entry) in [("old", before), ("new", after)] {
            let path = format!("{folder}/metadata/dependencies.yaml");
            work.write(&path, format!("dependencies: [{entry}]"));
        }
        reviews(&work, "requirement-added")
    };
    let package =
        |range| format!("{{type: olm.package, value: {{packageName: db, version: '{range}'}}}}");
    let constraint = |message| {
        format!("{{type: olm.constraint, value: {{failureMessage: {message}, cel: {{rule: x}}}}}}")
    };
    let api = "{type: olm.gvk, value: {group: a.io, version: v1, kind: Gear}}";
    let label = "{type: olm.label, value: {label: fast}}";

    for (words, before, after) in [
        ("`db` at `>=1.0.0`", "", &*package(">=1.0.0")),
        (
            "in place of `>=1.0.0`",
            &package(">=1.0.0"),
            &package(">=1.2.0"),
        ),
        ("`Gear`", "", api),
        ("fast", "", label),
        ("cel", "", &constraint("a")),
    ] {
        assert!(added(before, after).contains(words), "{after}");
        assert_eq!(added(after, before), "");
    }
    assert_eq!(added(&constraint("a"), &constraint("b")), "");
}

#[test]
fn olm_v0_deletes_only_what_the_old_csv_owns() {
    let work = pair(&[], "0.2.0", &[]);
    let rbac = "rbac.authorization.k8s.io/v1";
    for (api, kind, is_deleted) in [
        ("v1", "ConfigMap", true),
        ("v1", "Secret", true),
        ("v1", "Service", true),
        ("monitoring.coreos.com/v1", "ServiceMonitor", true),
        ("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", true),
        ("v1", "ServiceAccount", false),
        (rbac, "Role", false),
        (rbac, "ClusterRole", false),
        ("scheduling.k8s.io/v1", "PriorityClass", false),
    ] {
        for (folder, name) in [("old", "before"), ("new", "renamed")] {
            let object = format!("{{apiVersion: {api}, kind: {kind}, metadata: {{name: {name}}}}}");
            work.write(&format!("{folder}/manifests/shipped.yaml"), object);
        }
        let is_reviewed = reviews(&work, "object-deleted").contains("`before`");
        assert_eq!(is_reviewed, is_deleted, "{kind}");
        work.run("bundle diff old new --olm v1")
            .ok()
            .says("`before` is removed, so OLM deletes it");
    }
}
