//! `--set` and `--dockerfile`

use serde_json::{Value, json};

use crate::support::*;

fn schema() -> Value {
    serde_json::from_str(include_str!("../../../docs/bundlesmith.schema.json")).unwrap()
}

/// Each key with what it holds. Those of a section are as `section.key`.
fn keys_of(section: &Value, prefix: &str, schema: &Value) -> Vec<(String, Value)> {
    let mut keys = Vec::new();
    for (name, shape) in section["properties"].as_object().unwrap() {
        let target = shape["allOf"][0]["$ref"].as_str();
        match target.and_then(|target| schema.pointer(&target[1..])) {
            Some(inner) => keys.extend(keys_of(inner, &format!("{prefix}{name}."), schema)),
            None => keys.push((format!("{prefix}{name}"), shape.clone())),
        }
    }
    keys
}

#[test]
fn every_key_is_described_documented_and_can_be_set() {
    let schema = schema();
    let page = include_str!("../../../docs/configuration.md");
    let rows = page.lines().filter_map(|line| line.split('|').nth(1));
    let documented: String = rows.collect();
    let keys = keys_of(&schema, "", &schema);
    assert!(keys.iter().any(|(key, _)| key == "csv.skips"));

    let work = Work::with_bundle(&[]);
    for (key, shape) in keys {
        assert!(shape["description"].is_string(), "describe `{key}`");
        let row = key.trim_start_matches("csv.");
        assert!(documented.contains(&format!("`{row}`")), "document `{key}`");
        let value = if key == "version" { "1" } else { "" };
        work.run(&format!("bundle validate bundle --set {key}={value}"))
            .ok();
    }
}

#[test]
fn values_have_the_type_of_their_key() {
    let work = Work::new();
    work.write(
        "bundlesmith.yaml",
        "csv: {annotations: {kept: a, gone: b}}\nprune: true",
    );
    let sets = [
        "csv.annotations.version=1.10",
        "csv.annotations.example.com/a.b=x=y,#z",
        r"csv.annotations.example\.com/escaped=null",
        r#"csv.annotations."example.com/quoted"=yes"#,
        "csv.annotations.lines=a\n b\u{85}c",
        "csv.annotations={gone: null}",
        "csv.skips=0.0.8,0.0.9",
        "csv.relatedImages=[{name: backup, image: 'example.com/backup:1'}]",
        "channels=[4.10, fast]",
        "prune=false",
        "outputDir=out",
    ];
    let mut command = work.command(GENERATE, widget());
    Ran::of(command.args(sets.map(|it| format!("--set={it}")))).ok();

    let csv = work.yaml(&CSV.replacen("bundle", "out", 1));
    let annotations = &csv["metadata"]["annotations"];
    assert_eq!(annotations["version"], "1.10");
    assert_eq!(annotations["example.com/a.b"], "x=y,#z");
    assert_eq!(annotations["example.com/escaped"], "null");
    assert_eq!(annotations["example.com/quoted"], "yes");
    assert_eq!(annotations["lines"], "a\n b\u{85}c");
    assert_eq!(annotations["kept"], "a");
    assert_eq!(annotations["gone"], Value::Null);
    let skips = json!(["widget-operator.v0.0.8", "widget-operator.v0.0.9"]);
    assert_eq!(csv["spec"]["skips"], skips);
    assert!(
        csv["spec"]["relatedImages"]
            .to_string()
            .contains("backup:1")
    );
    assert!(work.read("bundle.Dockerfile").contains("=4.10,fast\n"));
}

#[test]
fn an_empty_path_is_none() {
    let work = Work::new();
    work.write(
        "bundlesmith.yaml",
        "chart: gone\noutputDir: out\ncsv: {iconFile: gone.png}",
    );
    work.generate(
        "--set chart= --set csv.iconFile= --set outputDir=",
        &widget(),
    )
    .clean();
    assert!(work.path(CSV).exists());
}

#[test]
fn a_wrong_key_or_value_is_wrong_usage() {
    for (assignment, said) in [
        ("chanels=a", "did you mean `channels`"),
        ("csv.minKubeVerson=1", "did you mean `minKubeVersion`"),
        ("skipRange=1", "did you mean `csv.skipRange`"),
        ("package.name=a", "`package` has no keys"),
        ("labels.=a", "a key is empty"),
        ("labels=a", "give a map"),
        ("prune=perhaps", "`true` or `false`"),
        ("webhookPorts=pods", "`pod`"),
        ("version=1.10", "`--version`"),
        ("patches=[{", "give a list"),
        ("prune", "no `=`"),
    ] {
        let work = Work::new();
        work.generate(&format!("--set {assignment}"), &widget())
            .exits(2)
            .says(said);
        assert!(work.files().is_empty());
    }
}

#[test]
fn copy_paths_start_at_the_build_context() {
    let work = Work::new();
    let absolute = work.path("out");
    let flags = format!(
        "--dockerfile ci/a.Dockerfile --output-dir {}",
        absolute.display()
    );
    work.generate(&flags, &widget()).clean();
    assert!(work.read("ci/a.Dockerfile").contains("COPY out/manifests "));
    assert!(!work.path("bundle.Dockerfile").exists());
    work.generate(&format!("{flags} --check"), &widget())
        .clean();

    work.write(
        "bundlesmith.yaml",
        "outputDir: up\ndockerfile: up.Dockerfile",
    );
    let from_below = |flags: &str| {
        let mut command = work.command(&format!("{GENERATE} {flags}"), widget());
        Ran::of(command.current_dir(work.path("ci")))
    };
    from_below("--config ../bundlesmith.yaml").clean();
    assert!(work.read("up.Dockerfile").contains("COPY up/manifests "));
    from_below("--output-dir ../far --dockerfile b")
        .ok()
        .says("cannot reach");
}

#[test]
fn another_file_is_not_replaced_by_the_dockerfile() {
    let work = Work::with_bundle(&[]);
    work.write("Dockerfile", "FROM golang\nRUN go build\n");
    work.write("logo.png", "PNG");
    let before = work.files();
    for path in [
        "Dockerfile",
        "logo.png",
        "bundle",
        ANNOTATIONS,
        "bundle/manifests/new",
    ] {
        let ran = work.generate(&format!("--dockerfile {path}"), &widget());
        ran.exits(1).says("invalid-setting");
        assert_eq!(work.files(), before);
    }
}
