//! What `generate bundle` writes, and its flags.

mod api_services;
pub mod certificates;
mod channels;
mod chart;
mod drift;
mod image_lock;
mod images;
mod losses;
mod markers;
mod operands;
mod output;
mod place_cases;
mod places;
mod previous;
mod reading;
mod webhooks;
mod workloads;

use serde_json::json;

use crate::support::*;

#[test]
fn whole_bundle() {
    let work = Work::new();
    work.generate("--channels stable,fast --default-channel stable", &widget())
        .clean();
    crate::snapshot!(listing(&work.files()));
}

#[test]
fn built_in_base_and_v1beta1_objects() {
    let work = Work::new();
    work.generate("", &std::fs::read(testdata("legacy.yaml")).unwrap())
        .ok();
    crate::snapshot!(listing(&work.files()));
}

#[test]
fn base_comes_from_the_kustomize_folder() {
    let (work, widget) = (Work::new(), widget());
    let (base, rest) = widget.split_once("---\n").unwrap();
    work.write("olm/bases/widget-operator.clusterserviceversion.yaml", base);
    work.generate("--kustomize-dir olm", rest).clean();
    assert_eq!(work.read(CSV), Work::with_bundle(&[]).read(CSV));
}

#[test]
fn every_project_version_is_read() {
    for (project, flags, layout) in [
        (
            "version: \"3\"\nprojectName: widget-operator\nlayout: [go.kubebuilder.io/v4, x/v1]",
            "",
            "go.kubebuilder.io/v4,x/v1",
        ),
        (
            "---\nversion: 3-alpha\nprojectName: widget-operator\nlayout: go.kubebuilder.io/v2\n---\n",
            "",
            "go.kubebuilder.io/v2",
        ),
        (
            "version: 2\ndomain: example.com",
            "--package widget-operator",
            "go.kubebuilder.io/v2",
        ),
        (
            "version: \"1\"\nprojectName: other",
            "--package widget-operator",
            "unknown",
        ),
    ] {
        let work = Work::new();
        work.write("PROJECT", project);
        Ran::of(&mut work.command(&format!("generate bundle {flags}"), widget())).clean();
        assert_eq!(
            work.yaml(CSV)["metadata"]["annotations"]["operators.operatorframework.io/project_layout"],
            layout
        );
    }
}

#[test]
fn manifests_and_metadata_can_be_generated_apart() {
    let work = Work::new();
    work.generate("--metadata", "").clean();
    assert_eq!(
        work.files().into_keys().collect::<Vec<_>>(),
        ["bundle.Dockerfile", "bundle/metadata/annotations.yaml"]
    );
    let work = Work::new();
    work.generate("--manifests=true --output-dir out/b", &widget())
        .clean();
    assert!(
        work.path("out/b/manifests").is_dir()
            && !work.path("out/b/metadata").exists()
            && !work.path("bundle.Dockerfile").exists()
    );
}

#[test]
fn overwrite_false_keeps_metadata() {
    let work = Work::with_bundle(&[]);
    let before = work.files();
    work.generate("--overwrite=false --channels other", &widget())
        .clean();
    assert_eq!(work.files(), before);
}

#[test]
fn overwrite_false_spares_what_was_written_by_hand() {
    const DOCKERFILE: &str = "bundle.Dockerfile";
    const DEPENDENCIES: &str = "bundle/metadata/dependencies.yaml";
    let generated = Work::with_bundle(&[]).read(DOCKERFILE);
    let own_dependencies = "dependencies: []\n";
    for edit in [
        "FROM scratch => FROM example.com/tools AS build\nFROM scratch",
        "COPY bundle/manifests => COPY out/manifests",
        "LABEL => LABEL vendor=Example\nLABEL",
        "=alpha => =${CHANNELS}",
    ] {
        let work = Work::new();
        let own = edited(&generated, &[edit]);
        work.write(DOCKERFILE, &own);
        work.write(DEPENDENCIES, own_dependencies);
        work.write(
            "bundlesmith.yaml",
            "dependencies: [{type: olm.label, value: {label: a}}]",
        );

        work.generate("--overwrite=false", &widget()).ok();
        assert!(work.path(ANNOTATIONS).exists());
        assert_eq!(work.read(DOCKERFILE), own);
        assert_eq!(work.read(DEPENDENCIES), own_dependencies);
    }

    // One that an earlier run may have written must not contradict the new metadata.
    let work = Work::new();
    work.write(DOCKERFILE, edited(&generated, &["=alpha => =other"]));
    let ran = work.generate("--overwrite=false", &widget()).ok();
    ran.says("gets the labels of the new metadata");
    assert_eq!(work.read(DOCKERFILE), generated);
}

#[test]
fn stdout_prints_the_manifests_and_writes_nothing() {
    let work = Work::new();
    let printed = work.generate("--stdout", &widget()).clean().out;
    assert!(printed.starts_with(&format!("\n---\n{}---\n", Work::with_bundle(&[]).read(CSV))));
    assert_eq!(
        (printed.matches("\n---\n").count(), work.files().len()),
        (3, 0)
    );
}

#[test]
fn related_images_with_repeated_names_and_images() {
    let work = Work::with_bundle(&[
        "        ports:\n =>         env: [{name: RELATED_IMAGE_AGENT, value: b}, \
        {name: RELATED_IMAGE_X, value: c}, {name: RELATED_IMAGE_Y, value: c}]\n        ports:\n",
    ]);
    let want = json!([
        {"name": "widget-manager-agent", "image": "example.com/widget-agent:2.0"},
        {"name": "widget-webhook-agent", "image": "b"},
        {"name": "", "image": "c"},
    ]);
    assert_eq!(work.yaml(CSV)["spec"]["relatedImages"], want);
}

#[test]
fn users_keys_are_never_stripped() {
    let work =
        Work::with_bundle(&["labels: {app: widget} => labels: {status: ok, creationTimestamp: x}"]);
    assert_eq!(
        work.yaml(CSV)["spec"]["install"]["spec"]["deployments"][0]["label"],
        json!({"status": "ok", "creationTimestamp": "x"})
    );
}

#[test]
fn wrong_usage_exits_2() {
    let work = Work::new();
    work.run("generate bundle").exits(2).says("--package");
    for flags in [
        "--stdout --output-dir x",
        "--input-dir a --deploy-dir b",
        "--input-dir a --crds-dir c",
        "--nonsense",
    ] {
        work.generate(flags, &widget()).exits(2);
    }
    work.generate("--version v1", &widget())
        .exits(1)
        .says("error[invalid-setting]");
}

#[test]
fn the_library_gives_errors_last() {
    let input = widget_with(&[
        "component: webhook\n  ports => component: other\n  ports",
        "+ {apiVersion: v1, kind: ServiceAccount, metadata: {name: spare}, colour: red}",
    ]);
    let options = bundlesmith::Options::new("widget-operator", "0.1.0");
    let failure = bundlesmith::generate(&input, &options).unwrap_err();

    let severities: Vec<_> = failure.findings.iter().map(|it| it.severity).collect();
    assert!(severities.contains(&bundlesmith::Severity::Warning));
    assert!(severities.is_sorted(), "{severities:?}");
}

#[test]
fn a_rebuild_gets_the_name_that_opm_wants() {
    let release = "  minKubeVersion: =>   release: \"2\"\n  version: 0.1.0\n  minKubeVersion:";
    let renamed = "widget-operator.v0.0.0 => widget-operator-v0.1.0-2";
    let patch =
        "patches: [{target: {kind: ClusterServiceVersion}, patch: 'spec: {release: \"2\"}'}]";
    for (edits, settings) in [
        (&[release][..], ""),
        (&[release, renamed], ""),
        (&[], patch),
    ] {
        let work = Work::new();
        work.write("bundlesmith.yaml", settings);
        work.generate("--channels stable", &widget_with(edits))
            .clean();
        let name = &work.yaml(CSV)["metadata"]["name"];
        assert_eq!(name, "widget-operator-v0.1.0-2");
        work.run("bundle validate bundle --select-optional name=good-practices")
            .clean();
    }
}
