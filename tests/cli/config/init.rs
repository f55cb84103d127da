//! `config init`: finding the input and the package, and writing the file.

use serde_json::json;

use crate::support::*;

pub const SETTINGS: &str = "bundlesmith.yaml";
pub const INIT: &str = "config init --package widget-operator";

/// An edit that makes the example operator lose its base CSV.
const NO_BASE: &str =
    "operators.coreos.com/v1alpha1\nkind: ClusterServiceVersion => example.com/v1\nkind: Other";

/// A project with the example operator in `deploy/`, and no bundle.
pub fn project() -> Work {
    let work = Work::new();
    work.write("deploy/all.yaml", widget());
    work
}

#[test]
fn the_settings_name_the_input_and_the_package() {
    let work = project();
    work.run(INIT).clean().says("Wrote bundlesmith.yaml");

    let wanted = json!({"package": "widget-operator", "input": {"dir": "deploy"}});
    assert_eq!(work.yaml(SETTINGS), wanted);
    assert_eq!(work.files().len(), 2);
    work.run("generate bundle --version 1.0.0").ok();
}

#[test]
fn an_existing_file_is_never_replaced() {
    let work = project();
    work.write(SETTINGS, "not: [even, yaml");
    work.run(INIT).exits(1).says("is never replaced");
    assert_eq!(work.read(SETTINGS), "not: [even, yaml");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_not_followed() {
    let work = project();
    std::os::unix::fs::symlink("elsewhere.yaml", work.path(SETTINGS)).unwrap();
    work.run(INIT).exits(1).says("is never replaced");
    assert!(!work.path("elsewhere.yaml").exists());
}

#[test]
fn a_dry_run_prints_the_file_and_writes_nothing() {
    let work = project();
    let printed = work.run(&format!("{INIT} --dry-run")).ok().out;
    assert_eq!(work.files().len(), 1);

    work.run(INIT).ok();
    assert_eq!(printed, work.read(SETTINGS));
}

#[test]
fn a_flag_that_would_be_ignored_is_refused() {
    let work = project();
    work.run(&format!("{INIT} --set channels=fast"))
        .says("`--set`")
        .exits(2);
    work.run(&format!("{INIT} --variant a"))
        .says("`--variant`")
        .exits(2);
    assert!(!work.path(SETTINGS).exists());
}

#[test]
fn paths_are_relative_to_the_settings_file() {
    let work = project();
    work.run(&format!("{INIT} --config olm/settings.yaml")).ok();
    assert_eq!(work.yaml("olm/settings.yaml")["input"]["dir"], "../deploy");
    work.run("generate bundle --version 1.0.0 --config olm/settings.yaml")
        .ok();
}

#[test]
fn the_package_comes_from_the_most_reliable_place() {
    let work = Work::new();
    work.write("deploy/all.yaml", widget_with(&[NO_BASE]));
    let found = |text| work.run("config init --dry-run").ok().says(text);
    found("widget, from the name of a Deployment");
    work.write("deploy/all.yaml", widget());
    found("widget-operator, from the base CSV");
    work.write("PROJECT", "projectName: gadget");
    found("gadget, from PROJECT");
    work.write(
        "Makefile",
        "NAME = gizmo\nb:\n\toperator-sdk generate bundle --package=$(NAME)\n",
    );
    found("gizmo, from the Makefile");
}

#[test]
fn a_project_with_no_input_is_told_the_flags() {
    let work = Work::new();
    work.run(INIT)
        .exits(2)
        .says("`--kustomize-dir`, `--chart` or `--input-dir`");
    work.run(&format!("{INIT} --input-dir gone"))
        .exits(1)
        .says("no folder `gone`");
    work.write("deploy/all.yaml", "a: [");
    work.run(INIT).exits(1).says("deploy/all.yaml");
    assert_eq!(work.files().len(), 1);
}

#[test]
fn with_no_base_it_says_how_to_make_one_and_what_operatorhub_asks() {
    let work = Work::new();
    let scaffolded = "example.com/widget-operator:0.1.0 => controller:latest";
    work.write("deploy/all.yaml", widget_with(&[NO_BASE, scaffolded]));
    work.run(INIT)
        .ok()
        .says("  bundlesmith generate kustomize manifests\n")
        .says("the hub needs one icon")
        .says("`Provider Name` is a placeholder");

    let example = "# images:\n#   controller: example.com/widget-operator:v{version}\n";
    assert!(work.read(SETTINGS).contains(example));
    assert!(!project().run(INIT).ok().out.contains("no base"));
}

#[test]
fn the_release_example_is_yaml_with_the_makefiles_repository() {
    let work = project();
    let makefile = "BASE ?= example.org/team/widget # ours
BUNDLE_IMG ?= ${BASE}-bundle:$(shell git describe)\n";
    work.write("Makefile", makefile);
    work.run(INIT).ok();

    let text = work.read(SETTINGS);
    let example = &text[text.find("# release:").unwrap()..];
    work.write("example.yaml", example.replace("# ", ""));
    let release = &work.yaml("example.yaml")["release"];
    assert_eq!(
        release["bundleImage"],
        "example.org/team/widget-bundle:v{version}"
    );
    assert_eq!(
        release["catalogs"][0]["image"],
        "example.org/team/widget-catalog:v4.17"
    );
}

#[test]
fn an_input_without_the_operator_is_passed_over() {
    let work = Work::new();
    work.write(
        "deploy/settings.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
    );
    work.write("manifests/all.yaml", widget());
    work.run(INIT).clean();
    assert_eq!(work.yaml(SETTINGS)["input"], json!({"dir": "manifests"}));
}
