//! Writing: all or nothing, and no churn.

use std::fs;

use crate::support::*;

const OLD_TIME: &str = "createdAt: \"2026-01-01T00:00:00Z\"";
const NEW_IMAGE: &str = "widget-webhook:0.1.0 => widget-webhook:0.2.0";

fn generate_now(work: &Work, flags: &str, edits: &[&str]) -> Ran {
    Ran::of(
        work.command(&format!("{GENERATE} {flags}"), widget_with(edits))
            .env_remove("SOURCE_DATE_EPOCH"),
    )
}

fn modified(work: &Work) -> Vec<(String, std::time::SystemTime)> {
    work.files()
        .into_keys()
        .map(|name| {
            (
                name.clone(),
                work.path(&name).metadata().unwrap().modified().unwrap(),
            )
        })
        .collect()
}

#[test]
fn a_second_run_changes_nothing() {
    let work = Work::with_bundle(&[]);
    let before = (work.files(), modified(&work));
    generate_now(&work, "", &[]).clean();
    assert_eq!((work.files(), modified(&work)), before);
}

#[test]
fn a_change_touches_only_its_files_and_moves_created_at() {
    let work = Work::with_bundle(&[]);
    work.write("bundle/metadata/dependencies.yaml", "dependencies: []\n");
    let before = modified(&work);
    generate_now(&work, "", &["maximum: 10 => maximum: 20"]).clean();
    let touched: Vec<_> = modified(&work)
        .into_iter()
        .filter(|file| !before.contains(file))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(touched, ["bundle/manifests/example.com_widgets.yaml", CSV]);
    assert_eq!(work.files().len(), before.len());
    assert!(!work.read(CSV).contains(OLD_TIME));
}

#[test]
fn another_builder_or_line_end_is_no_change() {
    let work = Work::with_bundle(&[]);
    let want = work.files();
    for (name, text) in &want {
        work.write(
            name,
            text.replace("bundlesmith-v", "operator-sdk-v")
                .replace('\n', "\r\n"),
        );
    }
    generate_now(&work, "", &[]).clean();
    assert_eq!(work.files(), want);
}

#[test]
fn what_a_run_leaves_or_removes_is_reported() {
    let work = Work::with_bundle(&["+ {apiVersion: v1, kind: ConfigMap, metadata: {name: old}}"]);
    work.edit(
        "bundle/metadata/annotations.yaml",
        &["annotations:\n => annotations:\n  example.com/tier: gold\n"],
    );
    work.edit(
        "bundle.Dockerfile",
        &["FROM scratch\n => FROM scratch\nLABEL vendor=Example\nCOPY LICENSE /\n"],
    );
    crate::snapshot!(work.generate("", &widget()).ok().err);
    assert!(work.path("bundle/manifests/old_v1_configmap.yaml").exists());
}

#[test]
fn a_failed_write_leaves_everything_as_it_was() {
    for blocked in ["bundle.Dockerfile", "bundle/metadata/annotations.yaml"] {
        let work = Work::with_bundle(&[]);
        fs::remove_file(work.path(blocked))
            .and_then(|()| fs::create_dir(work.path(blocked)))
            .unwrap();
        let before = work.files();
        generate_now(&work, "--channels fast", &[NEW_IMAGE])
            .exits(1)
            .says(&format!("cannot write `{blocked}`"));
        assert_eq!(work.files(), before);
    }
}

#[test]
fn the_working_folder_can_be_the_output() {
    let work = Work::new();
    work.generate("--output-dir .", &widget()).clean();
    work.generate("--output-dir .", &widget_with(&[NEW_IMAGE]))
        .clean();
    assert_eq!(
        work.read(&CSV["bundle/".len()..]),
        Work::with_bundle(&[NEW_IMAGE]).read(CSV)
    );
    assert_eq!(work.files().len(), 6);
}

#[test]
fn flags_cannot_escape_the_folder_or_the_dockerfile_line() {
    let work = Work::new();
    for flag in [
        "--package=../x",
        "--package=a\nRUN b",
        "--channels=a\nRUN b",
        "--default-channel=a\rb",
        "--output-dir=a\nRUN b",
    ] {
        Ran::of(work.command(GENERATE, widget()).arg(flag))
            .exits(1)
            .says("error[unsafe-name]");
        assert!(work.files().is_empty());
    }
    Ran::of(work.command(GENERATE, widget()).args([
        "--channels=a b=$c\\",
        "--default-channel=4.10",
        "--output-dir=my $dir",
    ]))
    .ok();
    let dockerfile = work.read("bundle.Dockerfile");
    assert!(
        dockerfile.contains(r#"channels.v1="a b=\$c\\""#)
            && dockerfile.contains(r#"COPY ["my \\$dir/manifests","/manifests/"]"#)
    );
    let annotations = &work.yaml("my $dir/metadata/annotations.yaml")["annotations"];
    assert_eq!(
        annotations["operators.operatorframework.io.bundle.channels.v1"],
        "a b=$c\\"
    );
    assert_eq!(
        annotations["operators.operatorframework.io.bundle.channel.default.v1"],
        "4.10"
    );
}
