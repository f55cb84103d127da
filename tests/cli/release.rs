//! `release` without a registry: its settings, its checks, and a release to a hub alone.
//! `tests/real/registry_release/` has the rest.

use crate::operatorhub::submit::{PACKAGE, hub};
use crate::support::*;

const SHARED: &str = "package: widget-operator\ninput: {dir: deploy}\n";

fn project(settings: &str) -> Work {
    let work = hub();
    work.write("deploy/all.yaml", widget());
    work.write("bundlesmith.yaml", format!("{SHARED}{settings}\n"));
    work
}

/// A project whose listing is complete, and which releases to the checkout in `repo`.
fn hub_project() -> Work {
    let work = project("");
    let listing = std::fs::read_to_string(testdata("widget-settings.yaml")).unwrap();
    let settings = edited(&listing, &["csv:\n => csv:\n  replaces: auto\n"]);
    let release = "input: {dir: deploy}\nrelease: {submitTo: [repo]}\n";
    work.write("bundlesmith.yaml", settings + release);
    work
}

#[track_caller]
fn refused(work: &Work, words: &str) -> Ran {
    let before = work.files();
    let ran = work.run(words).exits(1);
    assert!(work.files() == before, "files changed");
    assert_eq!(ran.out, "");
    ran
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let bundle = "bundleImage: 'a.invalid/b:{version}'";
    let variants = "variants:\n  a: {outputDir: a, dockerfile: a.txt, release: {bundleImage: 'a.invalid/a:1'}}";
    let mut printed = String::new();
    for settings in [
        String::new(),
        "release: {catalogs: [{path: c}]}".to_owned(),
        "release: {bundleImage: a.invalid/b}".to_owned(),
        "release: {bundleImage: 'a.invalid/B:{version}'}".to_owned(),
        format!("release: {{{bundle}, catalogs: [{{path: c, openshift: v4.16-v4.18}}]}}"),
        format!(
            "release: {{{bundle}, catalogs: [{{path: c, image: 'a.invalid/c:1', base: 'x y'}}]}}"
        ),
        format!("release: {{{bundle}, catalogs: [{{path: c, image: 'a.invalid/b:1.0.0'}}]}}"),
        format!("release: {{{bundle}, catalogs: [{{path: c}}, {{path: c, openshift: v4.16}}]}}"),
        format!("release: {{{bundle}, catalogs: [{{path: c}}, {{path: c/d}}]}}"),
        format!("release: {{{bundle}, catalogs: [{{path: .}}]}}"),
        format!("release: {{{bundle}, catalogs: [{{path: c}}]}}\n{variants}"),
        "release: {submitTo: [gone]}".to_owned(),
        "release: {bundleImage: 'a.invalid/b:{version}+1'}".to_owned(),
        format!("release: {{{bundle}}}\nchannels: ['v{{majr}}']"),
        "variants: {a: {outputDir: a, dockerfile: a.txt, release: {catalogs: [{path: c}]}}}"
            .to_owned(),
    ] {
        printed += &refused(&project(&settings), "release 1.0.0").err;
    }
    crate::snapshot!(printed);
}

#[test]
fn an_image_that_cannot_be_pulled_is_refused() {
    for (image, finding) in [
        ("controller:latest", "error[image-placeholder]"),
        ("${IMG}", "error[image-malformed]"),
    ] {
        let work = hub_project();
        work.edit(
            "deploy/all.yaml",
            &[&format!("example.com/widget-operator:0.1.0 => {image}")],
        );
        refused(&work, "release 1.0.0")
            .says(finding)
            .says("deploy/all.yaml");
    }

    let work = hub_project();
    work.edit(
        "deploy/all.yaml",
        &["example.com/widget-operator:0.1.0 => controller:latest"],
    );
    work.run("release 1.0.0 --image controller=example.com/w:{version}")
        .ok();
}

#[test]
fn what_bundle_validate_refuses_is_an_error_at_the_authors_line() {
    let work = hub_project();
    work.edit("deploy/all.yaml", &["type: integer => type: int"]);
    let ran = refused(&work, "release 1.0.0").says("--> deploy/all.yaml");
    assert!(!ran.err.contains("bundle/manifests"), "{}", ran.err);
}

#[test]
fn what_the_hub_refuses_is_an_error_at_the_authors_line() {
    let work = hub_project();
    work.edit(
        "bundlesmith.yaml",
        &["support: Example => support: Example\n    capabilities: Some"],
    );
    let ran = refused(&work, "release 1.0.0").says("--> bundlesmith.yaml");
    assert!(!ran.err.contains("bundle/manifests"), "{}", ran.err);
}

#[test]
fn a_stale_file_is_published_only_if_it_is_kept() {
    let work = hub_project();
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: old\n";
    let file = "manifests/old_v1_configmap.yaml";
    work.write(&format!("bundle/{file}"), map);
    refused(&work, "release 1.0.0").says("error[stale-manifest]");

    work.run("release 1.0.0 --set keep=old_v1_configmap.yaml")
        .ok();
    assert_eq!(work.read(&format!("{PACKAGE}/1.0.0/{file}")), map);
    work.run("release 1.1.0 --prune").ok();
    assert!(!work.path(&format!("{PACKAGE}/1.1.0/{file}")).exists());
}

#[test]
fn a_kept_file_is_validated() {
    let work = hub_project();
    work.write(
        "bundle/manifests/own.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: Bad_Name}}\n",
    );
    refused(&work, "release 1.0.0 --set keep=own.yaml").says("--> bundle/manifests/own.yaml");
}

#[test]
fn a_hub_alone_is_enough() {
    let work = hub_project();
    work.run("release v1.0.0")
        .says("git -C repo switch --create add-widget-operator-1.0.0")
        .ok();
    let before = work.files();
    work.run("release 1.1.0 --dry-run")
        .says(
            "Would submit it to OpenShift's community hub as repo/operators/widget-operator/1.1.0",
        )
        .ok();
    assert_eq!(work.files(), before);

    work.run("release 1.1.0")
        .says("replacing widget-operator.v1.0.0")
        .ok();
    let submitted = work.read(&CSV.replace("bundle", &format!("{PACKAGE}/1.1.0")));
    assert_eq!(submitted, work.read(CSV));

    // A later run in a fresh checkout gets the published time back.
    let before = work.files();
    std::fs::remove_dir_all(work.path("bundle")).unwrap();
    Ran::of(
        work.command("release 1.1.0", "")
            .env("SOURCE_DATE_EPOCH", "1"),
    )
    .ok();
    assert_eq!(work.files(), before);

    work.edit("deploy/all.yaml", &["maximum: 10 => maximum: 5"]);
    refused(&work, "release 1.1.0")
        .says("error[already-released]")
        .says("example.com_widgets.yaml")
        .says("properties.size.maximum");
    let ran = refused(&work, "release 1.2.0")
        .says("error[upgrade-breaks]")
        .says("spec.size");
    let rule = ran
        .err
        .split("`--accept ")
        .nth(1)
        .unwrap()
        .split('`')
        .next()
        .unwrap();
    work.run(&format!("release 1.2.0 --accept {rule}")).ok();
}

#[test]
fn a_second_run_still_lists_a_new_packages_ci_file() {
    let work = hub_project();
    for _ in 0..2 {
        work.run("release 1.0.0")
            .says("add -- operators/widget-operator/1.0.0 operators/widget-operator/ci.yaml")
            .ok();
    }
}

#[test]
fn the_default_channel_may_be_one_that_only_the_hub_has() {
    let work = hub_project();
    let release = |words: &str| work.run(&format!("release {words} --default-channel stable"));
    release("1.0.0 --channels stable").ok();
    let ran = release("1.1.0 --channels fast").ok();
    assert!(!ran.err.contains("default channel"), "{}", ran.err);
}

#[test]
fn a_run_outside_the_project_does_not_miss_its_base() {
    let work = project("");
    work.write("other/bundlesmith.yaml", SHARED);
    work.write("other/PROJECT", "projectName: widget-operator\n");
    let before = work.files();
    work.run("release 1.0.0 --config other/bundlesmith.yaml")
        .says("run `release` in that folder")
        .exits(2);
    assert_eq!(work.files(), before);
}

#[test]
fn json_has_the_findings_of_a_refusal_too() {
    let ran = project("").run("release 1.0.0 -o json").exits(1);
    let printed: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(printed["findings"][0]["code"], "config-invalid");
}
