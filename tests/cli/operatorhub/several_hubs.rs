//! `release` to several hubs at once.

use serde_json::{Value, json};

use crate::operatorhub::certified::{CERTIFIED, certifiable};
use crate::operatorhub::operatorhub_io::OPERATORHUB_IO;
use crate::operatorhub::submit::{PACKAGE, hub};
use crate::support::*;

/// A project with these further settings, and the checkouts `repo`, `k8s` and `certified`.
fn project(settings: &str) -> Work {
    let work = hub();
    for (folder, config) in [("k8s", OPERATORHUB_IO), ("certified", CERTIFIED)] {
        work.write(&format!("{folder}/config.yaml"), config);
        work.write(&format!("{folder}/operators/README.md"), "");
    }
    work.write("deploy/all.yaml", widget());
    let listing = std::fs::read_to_string(testdata("widget-settings.yaml")).unwrap();
    let listing = edited(&listing, &["csv:\n => csv:\n  replaces: auto\n"]);
    work.write(
        "bundlesmith.yaml",
        format!("{listing}input: {{dir: deploy}}\n{settings}"),
    );
    work
}

fn with_variants() -> Work {
    let certified = certifiable("").replace('\n', "\n    ");
    project(&format!(
        "release: {{submitTo: [repo]}}
variants:
  k8s:
    outputDir: out/k8s
    dockerfile: k8s.Dockerfile
    submit: {{startWith: semver-mode}}
    release: {{submitTo: [k8s]}}
  certified:
    outputDir: out/certified
    dockerfile: certified.Dockerfile
    submit: {{certProjectId: 5f0a}}
    release: {{submitTo: [certified]}}
    {certified}"
    ))
}

fn submitted_csv(work: &Work, checkout: &str) -> Value {
    let folder = format!("{}/1.1.0", PACKAGE.replacen("repo", checkout, 1));
    work.yaml(&CSV.replacen("bundle", &folder, 1))
}

#[test]
fn each_hub_gets_its_variant() {
    let work = with_variants();
    work.run("release 1.0.0")
        .ok()
        .says("To submit it to OpenShift's community hub")
        .says("To submit it to OperatorHub.io")
        .says("To submit it to Red Hat's certified hub");

    let ran = work.run("release 1.1.0 -o json").ok();
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let hubs = Vec::from_iter(
        report["bundles"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| &it["hubs"][0]),
    );
    assert_eq!(
        json!(hubs),
        json!(["community", "certified", "operatorhub-io"])
    );

    let [community, k8s, certified] =
        ["repo", "k8s", "certified"].map(|it| submitted_csv(&work, it));
    assert_eq!(community["spec"]["replaces"], "widget-operator.v1.0.0");
    assert_eq!(certified["spec"]["replaces"], "widget-operator.v1.0.0");
    assert_eq!(k8s["spec"]["replaces"], json!(null));
    let is_pinned = |csv: &Value| csv["spec"]["install"].to_string().contains("@sha256:");
    assert_eq!(
        [community, k8s, certified].each_ref().map(is_pinned),
        [false, false, true]
    );
}

#[test]
fn all_variants_includes_the_shared_settings_own_hub() {
    let ran = with_variants()
        .run("release 1.0.0 --dry-run --all-variants")
        .ok();
    assert_eq!(ran.out.matches("Would submit it").count(), 3, "{}", ran.out);
}

#[test]
fn no_hub_is_written_if_one_refuses() {
    let work = with_variants();
    work.edit("bundlesmith.yaml", &["/proxy-aware: => /other:"]);
    let before = work.files();
    work.run("release 1.0.0")
        .exits(1)
        .says("error[claim-unanswered]");
    assert!(work.files() == before, "files changed");
}

#[test]
fn settings_about_templates_are_for_the_hub_that_has_them() {
    let settings =
        "release: {submitTo: [repo, k8s]}\nsubmit: {startWith: basic-template, channels: [fast]}\n";
    let work = project(settings);
    let ran = work.run("release 1.0.0").ok();
    assert!(!ran.err.contains("setting-unused"), "{}", ran.err);
    assert_eq!(
        work.yaml(&format!("{PACKAGE}/ci.yaml"))["fbc"]["enabled"],
        true
    );
    let ci = work.yaml("k8s/operators/widget-operator/ci.yaml");
    assert_eq!(ci, json!({"updateGraph": "replaces-mode"}));
}

#[test]
fn a_hub_that_is_listed_twice_gets_one_submission() {
    let ran = project("release: {submitTo: [repo, k8s/../repo]}\n")
        .run("release 1.0.0")
        .ok();
    assert_eq!(
        ran.out.matches("open a pull request").count(),
        1,
        "{}",
        ran.out
    );
}
