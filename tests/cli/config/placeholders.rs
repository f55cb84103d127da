//! `{version}` and its parts, in every setting that is text.

use serde_json::json;

use crate::operatorhub::submit::{PACKAGE, hub, make};
use crate::support::*;

const SETTINGS: &str = r#"
channels: [stable, "stable-v{major}.{minor}"]
defaultChannel: stable-v{major}.{minor}
labels: {example.com/build: "{version}"}
dockerfileLabels: {release: "{patch}"}
dependencies: [{type: olm.package, value: {packageName: gadget, version: ">={major}.{minor}.0"}}]
env: {RELATED_IMAGE_AGENT: "example.com/agent:{version}"}
scheduling: {nodeSelector: {line: "v{major}"}}
csv:
  replaces: "{major}.{minor}.0"
  annotations: {shell: "${version}", template: "{{version}}"}
patches:
- target: {kind: ClusterServiceVersion, name: "widget-operator.v{version}"}
  patch: 'metadata: {annotations: {body: "{version}"}}'
"#;

#[test]
fn every_text_is_filled_from_the_flag_or_else_the_base() {
    let base = widget_with(&[
        "operator.v0.0.0 => operator.v1.2.3",
        "  minKubeVersion: =>   version: 1.2.3\n  minKubeVersion:",
    ]);
    for (flags, input) in [("--version 1.2.3", widget()), ("--version=", base)] {
        let work = Work::new();
        work.write("bundlesmith.yaml", SETTINGS);
        work.generate(flags, &input).clean();

        let all = listing(&work.files());
        for text in [
            "channels.v1: stable,stable-v1.2\n",
            "channel.default.v1: stable-v1.2\n",
            "example.com/build: 1.2.3\n",
            "LABEL release=3\n",
            "version: '>=1.2.0'\n",
            "value: example.com/agent:1.2.3\n",
            "line: v1\n",
            "replaces: widget-operator.v1.2.0\n",
            "shell: ${version}\n",
            "template: '{{version}}'\n",
            "body: '{version}'\n",
        ] {
            assert!(all.contains(text), "{flags}: {text}");
        }
    }
}

#[test]
fn what_comes_before_the_base_needs_the_flag() {
    let work = Work::new();
    let folder = "--output-dir bundles/{version}";
    let ran = work.generate(&format!("--version= {folder}"), &widget());
    ran.says("`outputDir` has a placeholder").exits(1);
    let ran = work.generate("--version= --metadata --channels v{major}", "");
    ran.says("pass `--version`").exits(1);
    assert!(work.files().is_empty());

    work.generate(folder, &widget()).clean();
    work.run("bundle validate bundles/0.1.0").clean();
}

#[test]
fn push_knows_a_variant_by_its_folder_and_fills_its_labels() {
    let work = Work::new();
    let variant = "{outputDir: 'out/{version}', dockerfileLabels: {release: '{version}'}}";
    work.write("bundlesmith.yaml", format!("variants: {{hub: {variant}}}"));
    work.generate("--variant hub", &widget()).clean();
    work.run("bundle push out/0.1.0 --oci-layout image").clean();
    let image = listing(&files_under(&work.path("image")));
    assert!(image.contains(r#""release":"0.1.0""#));
}

#[test]
fn submit_fills_its_channels() {
    let work = hub();
    make(&work, "0.1.0", "");
    work.write(
        "bundlesmith.yaml",
        "submit: {channels: ['v{major}.{minor}']}",
    );
    work.run("bundle submit bundle --repo repo --start-with basic-template")
        .ok();
    let config = work.yaml(&format!("{PACKAGE}/0.1.0/release-config.yaml"));
    assert_eq!(config["catalog_templates"][0]["channels"], json!(["v0.1"]));
}

#[test]
fn a_catalogs_channel_is_filled_from_the_release() {
    let work = Work::with_bundle(&[]);
    work.run("catalog add catalog bundle --image example.com/a:1 --channel v{major}.{minor}")
        .clean();
    work.run("catalog promote catalog widget-operator.v0.1.0 --channel all-v{major}")
        .clean();
    let text = work.read("catalog/widget-operator/catalog.yaml");
    assert!(text.contains("\nname: v0.1\n") && text.contains("\nname: all-v0\n"));
}
