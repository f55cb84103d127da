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
        .says("OperatorHub needs one icon")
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

/// Puts a script in `bin/`, where it is found before any real kustomize or helm.
#[cfg(unix)]
pub fn install(work: &Work, program: &str, script: &str) {
    use std::os::unix::fs::PermissionsExt;

    // A child writes the file. If this process did, another test's fork could hold it open.
    work.write("script", format!("#!/bin/sh\n{script}\n"));
    run_in_shell(
        work,
        &format!("mkdir -p bin && cp script bin/{program} && rm script"),
    )
    .ok();
    let mode = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(work.path(&format!("bin/{program}")), mode).unwrap();
}

#[cfg(unix)]
#[test]
fn the_input_nearest_to_the_committed_bundle_is_chosen() {
    let work = Work::with_bundle(&[]);
    install(&work, "kustomize", "cat $2/all.yaml");
    let other = widget_with(&["Widget Operator => Widget for OpenShift"]);
    for (name, manifests) in [("a", other), ("b", widget())] {
        work.write(&format!("config/manifests/{name}/kustomization.yaml"), "");
        work.write(&format!("config/manifests/{name}/all.yaml"), manifests);
    }
    work.run("config init")
        .clean()
        .says("not `config/manifests/a`");
    assert_eq!(
        work.yaml(SETTINGS)["input"]["kustomize"],
        "config/manifests/b"
    );
}

#[cfg(unix)]
#[test]
fn a_chart_gets_the_values_and_namespace_of_the_makefile() {
    let work = Work::new();
    install(&work, "helm", "cat all.yaml");
    work.write("all.yaml", widget());
    work.write(
        "ops/Chart.yaml",
        "{apiVersion: v2, name: widget, version: 1.0.0}",
    );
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
}

#[cfg(unix)]
#[test]
fn a_failing_kustomize_is_an_error_only_if_the_settings_would_suffer() {
    let break_kustomize = |work: Work| {
        install(&work, "kustomize", "echo no such file >&2; exit 1");
        work.write("config/manifests/kustomization.yaml", "");
        work
    };
    let work = break_kustomize(Work::new());
    work.run(INIT)
        .ok()
        .says("warning[input-failed]")
        .says("There is no base CSV");
    assert_eq!(
        work.yaml(SETTINGS)["input"]["kustomize"],
        "config/manifests"
    );

    let work = break_kustomize(Work::new());
    work.generate("--channels fast", &widget()).ok();
    work.run(INIT).exits(1).says("no such file");
    assert!(!work.path(SETTINGS).exists());

    let pipe = "kustomize build --enable-helm config/manifests |";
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
