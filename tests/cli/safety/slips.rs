//! Small mistakes that must neither destroy a file nor pass in silence.

use crate::support::*;

const BASE: &str = "config/manifests/bases/gadget-operator.clusterserviceversion.yaml";

#[test]
fn pruning_spares_the_input() {
    let work = Work::new();
    work.write("manifests/source.yaml", widget());
    work.generate("--input-dir manifests --output-dir . --prune", "")
        .clean();
    assert_eq!(work.read("manifests/source.yaml"), widget());
}

#[test]
fn a_mistyped_keep_stops_pruning() {
    let work = Work::with_bundle(&[]);
    work.write("bundle/manifests/own.yaml", "ours");
    for (entry, finding) in [
        ("own.yml", "warning[setting-unused]"),
        ("bundle/manifests/own.yaml", ""),
    ] {
        work.write("bundlesmith.yaml", format!("keep: [{entry}]"));
        work.generate("--prune", &widget()).says(finding).ok();
        assert_eq!(work.read("bundle/manifests/own.yaml"), "ours");
    }
}

#[test]
fn a_mistyped_folder_keeps_the_base() {
    let work = Work::copy_of("gadget-project");
    work.run("generate kustomize manifests --input-dir config/manifest")
        .clean();
    assert!(work.read(BASE).contains("# The shop team") && work.read(BASE).contains("Restock"));

    let generate = |flags: &str| {
        work.run(&format!(
            "generate bundle --input-dir config/manager {flags}"
        ))
        .ok()
    };
    generate("--kustomize-dir config/manifest")
        .says("warning[base-ignored]")
        .says("version is 0.0.0");
    generate("--package gadget --version 1.0.0").says("bases/gadget.clusterserviceversion.yaml");
    work.edit(
        BASE,
        &["+ {apiVersion: v1, kind: ConfigMap, metadata: {name: beside}}"],
    );
    generate("").says("ConfigMap `beside` is left out");
}

#[test]
fn dependencies_follow_their_setting() {
    let (work, file) = (Work::with_bundle(&[]), "bundle/metadata/dependencies.yaml");
    work.write(file, "dependencies: []");
    work.write(
        "bundlesmith.yaml",
        "dependencies: [{type: olm.label, value: {label: a}}]",
    );
    work.generate("", &widget())
        .says("warning[metadata-overwritten]")
        .ok();
    work.generate("--default-channel alpha", &widget()).clean();
    work.write("bundlesmith.yaml", "");
    work.generate("--check", &widget())
        .says("dependencies.yaml")
        .exits(1);
    assert!(
        !work
            .generate("", &widget())
            .says("is removed")
            .ok()
            .err
            .contains("warning")
    );
    assert!(!work.path(file).exists());
}

#[test]
fn doubtful_settings() {
    for (config, words) in [
        ("csv: {containerImage: Auto}", "`auto` or an image"),
        ("csv: {replaces: 0.1}", "a whole version"),
        ("openshiftVersions: 4.14", "like `v4.14`"),
        ("extraServiceAccounts: [nobody]", "`nobody`"),
        ("version: 0.1.0", "goes in `--version`"),
        ("scheduling: {nodeSelector: {tier: b}}", "from `a` to `b`"),
    ] {
        let work = Work::new();
        work.write("bundlesmith.yaml", config);
        work.generate(
            "",
            &widget_with(&[
                "      containers: =>       nodeSelector: {tier: a}\n      containers:",
            ]),
        )
        .says(words);
    }
    let work = Work::with_bundle(&[]);
    work.run("bundle validate bundle --optional-values k8s-verison=1")
        .says("`k8s-verison`")
        .ok();
    work.generate("--metadata=false", &widget()).exits(2);
    work.generate("--default-channel stabel", &widget()).ok();
    work.run("bundle validate bundle")
        .says("`stabel` is not among")
        .ok();
    work.write("bundlesmith.yml", "");
    work.generate("", &widget()).says("rename it").exits(1);
}

#[test]
fn doubtful_input() {
    let key =
        r#"{name: KEY, value: "-----BEGIN PRIVATE KEY-----\nbm8=\n-----END PRIVATE KEY-----"}"#;
    findings(
        "",
        &[
            (
                "warning[object-moved]",
                &[
                    "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: kube-system}}",
                ],
            ),
            (
                "warning[role-ambiguous]",
                &[
                    "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: widget-editor}}",
                ],
            ),
            (
                "warning[account-field-old]",
                &["serviceAccountName: => serviceAccount:"; 2],
            ),
            (
                "warning[unknown-field]",
                &["+ {apiVersion: v1, kind: List, Items: [{a: b}]}"],
            ),
            (
                "warning[base-entry-dropped]",
                &["capabilities: Basic Install => alm-examples: '[{},]'"],
            ),
            (
                "warning[private-key-in-csv]",
                &[&format!(
                    "        env:\n =>         env:\n        - {key}\n"
                )],
            ),
        ],
    );
    let cut = "+ apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n---\n  password: hunter2";
    assert!(!findings("", &[("warning[not-a-manifest]", &[cut])]).contains("hunter2"));
}

#[cfg(unix)]
#[test]
fn a_linked_dockerfile_stays_a_link() {
    let work = Work::new();
    work.write("build/Dockerfile", "");
    std::os::unix::fs::symlink("build/Dockerfile", work.path("bundle.Dockerfile")).unwrap();
    work.generate("", &widget()).clean();
    assert!(
        work.path("bundle.Dockerfile").is_symlink()
            && work.read("build/Dockerfile").starts_with("FROM scratch")
    );
}
