//! Checks the code and severity of findings that have no example. Other tests check their wording.

use crate::http::{Http, Reply};
use crate::isolation::isolated;
use crate::operatorhub::submit::{CI, SUBMIT, hub, make, released};
use crate::support::*;

const VALIDATE: &str = "bundle validate bundle --select-optional";

/// The example operator's bundle, with its images in a registry that has no image at all.
fn bundle_with_missing_images() -> (Work, Http) {
    let registry = Http::serve(|_| Reply::new(404, ""));
    let images = format!("{}/widget-", registry.host);
    let work = Work::new();
    let input = widget().replace("example.com/widget-", &images);
    work.generate("", &input).ok();
    (work, registry)
}

#[test]
fn a_pruned_file_is_reported_as_a_change() {
    let work = Work::with_bundle(&["+ {apiVersion: v1, kind: ConfigMap, metadata: {name: old}}"]);
    let ran = work.generate("--prune", &widget());
    ran.says("note[changed]").says("old_v1_configmap").ok();
}

#[test]
fn render_refuses_an_install_mode_that_the_csv_lacks() {
    let render = "bundle render bundle --namespace a --target-namespaces a";
    let ran = Work::with_bundle(&[]).run(render);
    ran.says("error[install-mode-unsupported]").exits(1);
}

#[test]
fn a_missing_bundle_image_is_a_registry_error() {
    let registry = Http::serve(|_| Reply::new(404, ""));
    let validate = format!("bundle validate {}/bundle:1 --use-http", registry.host);
    let ran = isolated(&Work::new(), BINARY, &validate, "");
    ran.says("error[registry-error]").exits(1);
}

#[test]
fn multiarch_warns_of_an_image_that_it_cannot_look_up() {
    let (work, registry) = bundle_with_missing_images();
    let validate = format!("{VALIDATE} name=multiarch --use-http");
    let ran = isolated(&work, BINARY, &validate, "");
    ran.says("warning[platform-differs]").ok();
    assert!(!registry.requests().is_empty());
}

#[test]
fn a_catalog_base_needs_an_image_for_linux() {
    let media_type = "application/vnd.oci.image.index.v1+json";
    let index = format!(r#"{{"schemaVersion": 2, "mediaType": "{media_type}", "manifests": []}}"#);
    let reply = move |_: &_| Reply::new(200, index.clone()).with("Content-Type", media_type);
    let registry = Http::serve(reply);

    let base = format!("{}/opm:1", registry.host);
    let push = format!("catalog push catalog --base {base} --oci-layout image --use-http");
    let ran = isolated(&Work::copy_of("minimal-operator"), BINARY, &push, "");
    ran.says("error[base-unusable]").exits(1);
}

#[test]
fn disconnected_warns_of_an_image_outside_related_images() {
    let ran = Work::with_bundle(&[]).run(&format!("{VALIDATE} name=disconnected"));
    ran.says("warning[image-unlisted]").ok();
}

#[test]
fn the_pipeline_refuses_yaml_that_fails_yamllint() {
    let work = Work::new();
    make(&work, "0.1.0", "");
    let validate = format!("{VALIDATE} name=community-pipeline");
    work.run(&validate).ok();

    let without_last_newline = work.read(ANNOTATIONS).trim_end().to_owned();
    work.write(ANNOTATIONS, without_last_newline);
    work.run(&validate).says("error[yaml-style]").exits(1);
}

#[test]
fn submit_refuses_a_reviewer_that_is_no_github_login() {
    let work = hub();
    make(&work, "0.1.0", "");
    let ran = work.run(&format!("{SUBMIT} --reviewer someone@example.com"));
    ran.says("error[submission-unclear]").exits(1);
}

#[test]
fn submit_reports_a_failed_check_a_waived_check_and_advice() {
    let work = hub();
    released(&work, "0.1.0", "");
    work.write(CI, "updateGraph: replaces-mode\n");
    make(&work, "0.2.0", "");
    let submit = format!("{SUBMIT} --check --verbose");
    work.run(&submit).says("error[pipeline-refuses]").exits(1);

    let waiver = "tests: [{name: check_dangling_bundles, ignore_operators: [widget]}]";
    work.write("repo/config.yaml", waiver);
    let ran = work.run(&submit).ok();
    ran.says("note[check-waived]")
        .says("note[templates-advised]");
}
