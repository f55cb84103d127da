//! `config init`, with real kustomize and helm.

use serde_json::json;

use crate::support::*;

const SETTINGS: &str = "bundlesmith.yaml";
const INIT: &str = "config init --package widget-operator";

fn write_kustomization(work: &Work, folder: &str, manifests: &str) {
    work.write(
        &format!("{folder}/kustomization.yaml"),
        "resources: [all.yaml]\n",
    );
    work.write(&format!("{folder}/all.yaml"), manifests);
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn the_input_nearest_to_the_committed_bundle_is_chosen() {
    let work = Work::with_bundle(&[]);
    let other = widget_with(&["Widget Operator => Widget for OpenShift"]);
    write_kustomization(&work, "config/manifests/a", &other);
    write_kustomization(&work, "config/manifests/b", &widget());

    work.run("config init")
        .clean()
        .says("not `config/manifests/a`");
    assert_eq!(
        work.yaml(SETTINGS)["input"]["kustomize"],
        "config/manifests/b"
    );
}

#[test]
#[ignore = "needs helm: make test-tools"]
fn a_chart_gets_the_values_and_namespace_of_the_makefile() {
    let work = Work::new();
    work.write(
        "ops/Chart.yaml",
        "{apiVersion: v2, name: widget, version: 1.0.0}",
    );
    work.write("ops/templates/all.yaml", widget());
    work.write("olm.yaml", "");
    let pipe = "helm template w ./ops -f olm.yaml --namespace=widgets";
    work.write(
        "Makefile",
        format!("b:\n\t{pipe} | operator-sdk generate bundle\n"),
    );
    work.run("config init")
        .clean()
        .says("+ bundlesmith generate bundle\n\n");

    let wanted = json!({"helm": "ops", "values": ["olm.yaml"], "namespace": "widgets"});
    assert_eq!(work.yaml(SETTINGS)["input"], wanted);
    work.run("generate bundle --version 1.0.0").ok();
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn a_failing_kustomize_is_an_error_only_if_the_settings_would_suffer() {
    let broken = || {
        let work = Work::new();
        work.write(
            "config/manifests/kustomization.yaml",
            "resources: [gone.yaml]\n",
        );
        work
    };
    let work = broken();
    work.run(INIT)
        .ok()
        .says("warning[input-failed]")
        .says("There is no base CSV");
    assert_eq!(
        work.yaml(SETTINGS)["input"]["kustomize"],
        "config/manifests"
    );

    let work = broken();
    work.generate("--channels fast", &widget()).ok();
    work.run(INIT).exits(1).says("gone.yaml");
    assert!(!work.path(SETTINGS).exists());
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn a_pipe_with_a_flag_that_the_build_needs_stays() {
    let work = Work::new();
    work.generate("--channels fast", &widget()).ok();
    work.write("config/all.yaml", widget());
    work.write(
        "config/manifests/kustomization.yaml",
        "resources: [../all.yaml]\n",
    );
    let pipe = "kustomize build --load-restrictor LoadRestrictionsNone config/manifests |";
    work.write(
        "Makefile",
        format!("b:\n\t{pipe} operator-sdk generate bundle\n"),
    );

    work.run(INIT)
        .ok()
        .says(&format!("+ {pipe} bundlesmith generate bundle\n"));
    assert_eq!(work.yaml(SETTINGS)["channels"], json!(["fast"]));
    assert!(work.yaml(SETTINGS)["input"].is_null());
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn the_pipe_of_another_input_stays() {
    let work = Work::new();
    write_kustomization(&work, "one", &widget());
    write_kustomization(&work, "two", &widget());
    let recipe =
        |folder| format!("{folder}:\n\tkustomize build {folder} | $(SDK) generate bundle\n");
    work.write("Makefile", recipe("one") + &recipe("two"));
    work.run(INIT)
        .clean()
        .says("+ bundlesmith generate bundle\n")
        .says("+ kustomize build two | bundlesmith generate bundle --input-dir -\n");
}
