//! `--check` and `--prune`

use crate::support::*;

const SETTINGS: &str = "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}";
const FILE: &str = "bundle/manifests/settings_v1_configmap.yaml";

fn check(work: &Work, flags: &str, edits: &[&str]) -> Ran {
    let before = work.files();
    let ran = Ran::of(
        work.command(&format!("{GENERATE} --check {flags}"), widget_with(edits))
            .env_remove("SOURCE_DATE_EPOCH"),
    );
    assert_eq!(work.files(), before);
    ran
}

#[test]
fn a_fresh_bundle_passes_on_any_day_and_from_any_builder() {
    let work = Work::with_bundle(&[]);
    assert_eq!(check(&work, "", &[]).clean().out, "");
    for path in [CSV, ANNOTATIONS, "bundle.Dockerfile"] {
        work.edit(path, &["bundlesmith-v => operator-sdk-v"]);
    }
    check(
        &work,
        "",
        &["kind: Namespace => kind: Namespace # No change."],
    )
    .clean();
    Ran::of(
        work.command(&format!("{GENERATE} --check"), widget())
            .env("SOURCE_DATE_EPOCH", "2000000000"),
    )
    .clean();
}

#[test]
fn any_change_fails_with_a_diff() {
    let work = Work::with_bundle(&[]);
    let ran = check(&work, "", &["maximum: 10 => maximum: 12"]).exits(1);
    crate::snapshot!(ran.out + &ran.err);
    check(&work, "", &[SETTINGS])
        .says("+kind: ConfigMap")
        .exits(1);
    check(&work, "--channels beta", &[])
        .says("bundle.Dockerfile")
        .exits(1);
    check(&Work::new(), "", &[]).exits(1);
    let secret = check(
        &work,
        "--allow credential",
        &["+ {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {password: hunter2}}"],
    )
    .exits(1);
    assert!(secret.out.contains("a_v1_secret.yaml") && !secret.out.contains("hunter2"));
}

#[test]
fn pruning_removes_only_stale_manifests() {
    let work = Work::with_bundle(&[SETTINGS]);
    for path in [
        "bundle/manifests/own.yaml",
        "bundle/metadata/own.yaml",
        "bundle/own.yaml",
    ] {
        work.write(path, "ours");
    }
    work.write("bundlesmith.yaml", "keep: [own.yaml]");
    check(&work, "", &[]).says("warning[stale-manifest]").ok();
    check(&work, "--prune", &[])
        .says("-kind: ConfigMap")
        .exits(1);

    let mut expected = work.files();
    expected.remove(FILE);
    work.generate("--prune", &widget()).says("is removed").ok();
    assert_eq!(work.files(), expected);
    check(&work, "--prune", &[]).clean();
}

#[test]
fn only_what_could_have_been_generated_is_pruned() {
    let work = Work::with_bundle(&[SETTINGS]);
    let named = |name: &str| work.read(FILE).replace("settings", name);
    for (name, text) in [
        ("README.md", "Ask first.".to_owned()),
        (".gitkeep", String::new()),
        ("kustomization.yaml", "resources: []".to_owned()),
        ("mine.yaml", named("mine")),
        ("a_v1_configmap.yaml", format!("# Mine\n{}", named("a"))),
        (
            "b_v1_configmap.yaml",
            format!("{}---\n{}", named("b"), named("c")),
        ),
        ("d_v1_configmap.yaml", named("d") + "  namespace: ours\n"),
        (
            "base.clusterserviceversion.yaml",
            work.read(CSV).replace("io/builder", "io/other"),
        ),
    ] {
        work.write(&format!("bundle/manifests/{name}"), text);
    }
    let mut expected = work.files();
    expected.remove(FILE);
    work.write(
        "bundle/manifests/renamed.clusterserviceversion.yaml",
        work.read(CSV),
    );
    work.generate("--prune", &widget())
        .says("mine.yaml` is not generated and is never pruned")
        .ok();
    assert_eq!(work.files(), expected);
}
