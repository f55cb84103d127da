//! `bundlesmith.yaml`

mod blame;
mod init;
mod init_bundle;
mod init_makefile;
mod input;
mod patches;
mod per_run;
mod placeholders;
mod variants;

use serde_json::json;

use crate::support::*;

const EVERY_KEY: &str = "version: 1
package: widget-operator
channels: [stable, 4.10]
defaultChannel: stable
openshiftVersions: v4.14
labels: {example.com/tier: gold}
dockerfileLabels: {quay.expires-after: 2w}
dependencies: [{type: olm.package, value: {packageName: certs, version: '>=1.0.0'}}]
env: {RELATED_IMAGE_AGENT: 'example.com/widget-agent:3'}
csv:
  containerImage: auto
  skipRange: '>=0.0.1 <{version}'
  replaces: 0.0.9
  skips: [v0.0.8, other.v1]
  minKubeVersion: 1.30.0
  descriptionFile: about.md
  iconFile: icon.png
  annotations: {support: Example, certified: false}
  labels: {operatorframework.io/arch.amd64: supported}
  relatedImages: [{name: backup, image: 'example.com/backup:{version}'}]
  ownedOrder: [Widget/v1beta1]
exclude: [Service/widget-admission, Job/*]
findings: {allow: [stale-manifest], deny: [warnings]}
";

fn configured(config: &str) -> Work {
    let work = Work::new();
    work.write("bundlesmith.yaml", config);
    work.write("about.md", "# Widgets\r\n\r\nSizes them.\r\n");
    work.write("icon.png", b"\x89PNG");
    work
}

fn with_job() -> String {
    widget_with(&["+ {apiVersion: batch/v1, kind: Job, metadata: {name: once}}"])
}

#[test]
fn every_key() {
    let work = configured(EVERY_KEY);
    Ran::of(&mut work.command("generate bundle --version 0.1.0", with_job())).clean();
    work.run("bundle validate bundle").clean();
    let csv = work.yaml(CSV);
    let (annotations, spec) = (&csv["metadata"]["annotations"], &csv["spec"]);
    assert_eq!(
        json!([
            annotations["containerImage"],
            annotations["olm.skipRange"],
            annotations["certified"],
            csv["metadata"]["labels"]
        ]),
        json!(["example.com/widget-operator:0.1.0", ">=0.0.1 <0.1.0", "false", {"operatorframework.io/arch.amd64": "supported"}])
    );
    assert_eq!(
        json!([
            spec["replaces"],
            spec["skips"],
            spec["minKubeVersion"],
            spec["description"],
            spec["icon"]
        ]),
        json!(["widget-operator.v0.0.9", ["widget-operator.v0.0.8", "other.v1"], "1.30.0", "# Widgets\n\nSizes them.\n", [{"base64data": "iVBORw==", "mediatype": "image/png"}]])
    );
    assert_eq!(
        spec["relatedImages"],
        json!([{"name": "agent", "image": "example.com/widget-agent:3"}, {"name": "backup", "image": "example.com/backup:0.1.0"}])
    );
    assert_eq!(
        spec["customresourcedefinitions"]["owned"][0]["version"],
        "v1beta1"
    );
    assert_eq!(spec["webhookdefinitions"][0]["targetPort"], "https");
    let mut files = work.files();
    assert!(!files.keys().any(|name| name.ends_with("_service.yaml")));
    files.retain(|name, _| name.contains("metadata/") || name.contains("Dockerfile"));
    crate::snapshot!(listing(&files));
}

#[test]
fn flags_win_and_paths_start_at_the_file() {
    let work = Work::new();
    work.write("ci/other.yaml", "channels: [a]\ncsv: {replaces: 0.0.1, skipRange: <0.0.2, descriptionFile: about.md}\nfindings: {deny: [object-dropped]}");
    work.write("ci/about.md", "Near the file.");
    work.generate("--config ci/other.yaml", &with_job())
        .exits(1);
    work.generate(
        "--config ci/other.yaml --channels b --replaces= --skip-range <{version} --allow object-dropped",
        &with_job(),
    )
    .clean();
    let csv = work.yaml(CSV);
    assert_eq!(
        json!([
            csv["spec"]["replaces"],
            csv["metadata"]["annotations"]["olm.skipRange"],
            csv["spec"]["description"]
        ]),
        json!([null, "<0.1.0", "Near the file."])
    );
    assert!(work.read(ANNOTATIONS).contains("channels.v1: b\n"));
    work.generate("--config absent.yaml", &widget())
        .says("absent.yaml")
        .exits(1);
}

#[test]
fn mistakes() {
    let run = |(code, config): (i32, &str)| {
        configured(config)
            .generate("", &widget())
            .says("bundlesmith.yaml:")
            .exits(code)
            .err
    };
    crate::snapshot!(
        [
            (1, "chanels: [a]"),
            (1, "csv:\n  zebra: 1"),
            (1, "channels: stable"),
            (1, "version: 2\nnewer: true"),
            (1, "labels: {a: b, a: c}"),
            (1, "exclude: [widget-admission]"),
            (1, "findings: {allow: [left-ot]}"),
            (1, "csv: {iconFile: about.md}"),
            (1, "csv: {descriptionFile: absent.md}"),
            (
                0,
                "exclude: [Service/gone]\nenv: {GONE: x}\ncsv: {minKubeVersion: 1.30}"
            ),
        ]
        .map(run)
        .concat()
    );
    configured("labels: {a: \"b\\nRUN x\"}")
        .generate("", &widget())
        .says("error[unsafe-name]")
        .exits(1);
}

#[test]
fn as_people_save_it() {
    let bundle = |config: &[u8]| {
        let work = configured("");
        work.write("bundlesmith.yaml", config);
        work.generate("", &with_job()).clean();
        files_under(&work.path("bundle"))
    };
    let windows = format!("\u{feff}# Settings\n---\n{EVERY_KEY}...\n").replace('\n', "\r\n");
    assert_eq!(bundle(windows.as_bytes()), bundle(EVERY_KEY.as_bytes()));
    assert_eq!(
        bundle(
            &windows
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>()
        ),
        bundle(EVERY_KEY.as_bytes())
    );
    configured("# Nothing yet\n")
        .generate("", &widget())
        .clean();
}

#[test]
fn the_shipped_schema_is_current() {
    let shipped = include_str!("../../../docs/bundlesmith.schema.json");
    assert_eq!(
        Work::new().run("schema").clean().out,
        shipped,
        "run `make manual`"
    );
}

#[test]
fn values_are_read_as_kubernetes_reads_them() {
    let work = Work::with_bundle(&["+ {apiVersion: v1, kind: ConfigMap, metadata: {name: old}}"]);
    work.write("bundlesmith.yaml", "---# Ours\nprune: yes\nadoptCerts: off\ncsv: {replaces: ~}\nlabels:\n  a: ~\n  b: null\n  c: 'null'\n  d: yes\n");
    work.generate("", &widget()).says("is removed").ok();
    let labels = &work.yaml(ANNOTATIONS)["annotations"];
    assert_eq!(
        ["a", "b", "c", "d"].map(|key| labels[key].as_str().unwrap()),
        ["", "", "null", "yes"]
    );
    work.write("bundlesmith.yaml", "prune: perhaps");
    work.generate("", &widget())
        .says("`true` or `false`")
        .says("bundlesmith.yaml:1")
        .exits(1);
}

#[test]
fn an_empty_file_blanks_nothing() {
    for (key, name, text) in [
        ("descriptionFile", "a.md", " \n"),
        ("iconFile", "a.png", ""),
    ] {
        let work = Work::new();
        work.write(name, text);
        let ran = work.generate(&format!("--set csv.{key}={name}"), &widget());
        ran.says(&format!("`{name}` is empty")).exits(1);
        assert!(!work.path("bundle").exists());
    }
}
