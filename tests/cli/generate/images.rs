//! Replacing, listing and checking the images of a bundle.

use crate::support::*;

const CONFIG_MAP: &str = "bundle/manifests/tools_v1_configmap.yaml";

/// The example operator, with `example.com/tool` in an argument, a variable, a sample and a
/// ConfigMap.
fn with_tool() -> String {
    widget_with(&[
        "      containers:\n      - name: server =>       initContainers:
      - name: setup
        image: example.com/widget-webhook:0.1.0
        args: ['--tool=example.com/tool:1', '--other=example.com/toolbox:1']
        env: [{name: TOOL, value: 'example.com/tool:2'}]
      containers:\n      - name: server",
        "+ {apiVersion: example.com/v1, kind: Widget, metadata: {name: tooled,
            annotations: {tool: 'example.com/tool:3'}}}",
        "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: tools},
            data: {tools.yaml: 'tool: example.com/tool:4'}}",
    ])
}

#[test]
fn an_image_is_replaced_wherever_it_stands() {
    let work = Work::new();
    work.write("bundlesmith.yaml", "csv: {containerImage: auto}");
    let flags = "--image example.com/tool=example.org/tool \
        --image example.com/tool:2=example.org/second:9 \
        --image example.com/widget-operator=example.org/widget:pr-7";
    work.generate(flags, &with_tool()).clean();

    let text = work.read(CSV) + &work.read(CONFIG_MAP);
    for wanted in [
        "--tool=example.org/tool:1",
        "--other=example.com/toolbox:1",
        "value: example.org/second:9",
        r#""tool": "example.org/tool:3""#,
        "tool: example.org/tool:4",
        " image: example.org/widget:pr-7",
        "containerImage: example.org/widget:pr-7",
    ] {
        assert!(text.contains(wanted), "{wanted}");
    }
    assert!(!text.contains("example.com/tool:") && !text.contains("widget-operator:0.1.0"));
}

#[test]
fn a_flag_wins_over_the_file_and_nothing_is_replaced_twice() {
    let work = Work::new();
    let config = "images:
  example.com/widget-operator:0.1.0: example.com/unwanted:1
  example.com/widget-agent: example.com/agent:v{version}";
    work.write("bundlesmith.yaml", config);
    let flag = "--image example.com/widget-operator=example.com/widget-agent";
    work.generate(flag, &widget()).clean();

    let csv = work.read(CSV);
    assert!(csv.contains("image: example.com/widget-agent:0.1.0"));
    assert!(csv.contains("value: example.com/agent:v0.1.0"));
    assert!(csv.contains("- image: example.com/agent:v0.1.0"));
}

#[test]
fn a_replacement_that_cannot_apply_is_reported() {
    let work = Work::new();
    work.generate("--image a", &widget()).exits(2);
    work.generate("--image example.com/widget-agent=Agent", &widget())
        .says("`Agent` is not an image")
        .exits(1);
    assert!(work.files().is_empty());

    work.write("bundlesmith.yaml", "images:\n  example.com/gone: a:1");
    work.generate("", &widget())
        .says("`example.com/gone` in `images` matches no image")
        .says("bundlesmith.yaml:2")
        .ok();
}

#[test]
fn each_image_is_listed_once() {
    let work = Work::new();
    work.generate("", &with_tool()).clean();
    let names = [
        "tool:1",
        "tool:2",
        "tool:3",
        "tool:4",
        "toolbox:1",
        "widget-agent:2.0",
        "widget-operator:0.1.0",
        "widget-webhook:0.1.0",
    ];
    let lines = names.map(|name| format!("example.com/{name}\n")).concat();
    assert_eq!(work.run("bundle images bundle").clean().out, lines);

    let printed = work.run("bundle images bundle -o json").clean().out;
    let listing: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let first_use = |index: usize| &listing["images"][index]["uses"][0];
    for (index, place) in ["argument", "variable", "sample"].iter().enumerate() {
        assert_eq!(first_use(index)["place"], *place);
    }
    let in_config_map = serde_json::json!({
        "place": "configMap", "name": "tools.yaml", "deployment": null, "container": null,
        "object": "ConfigMap/tools", "file": CONFIG_MAP, "line": 3,
    });
    assert_eq!(*first_use(3), in_config_map);
    assert_eq!(listing["images"][7]["uses"].as_array().unwrap().len(), 2);
}

const DISCONNECTED: &str = "bundle validate bundle --select-optional name=disconnected";
const CLAIM: &str = "csv: {annotations: {features.operators.openshift.io/disconnected: 'true'}}";

/// Flags that give each of the example's own images a digest, so that no registry is asked.
fn pinning_flags() -> String {
    let mut flags = "--use-image-digests".to_owned();
    for name in ["operator", "webhook", "agent"] {
        let image = format!("example.com/widget-{name}");
        flags += &format!(" --image {image}={image}@sha256:{}", "0".repeat(64));
    }
    flags
}

#[test]
fn a_claim_to_work_disconnected_needs_pinned_images() {
    let work = Work::new();
    work.write("bundlesmith.yaml", CLAIM);
    work.generate(&pinning_flags(), &widget()).clean();
    work.run(DISCONNECTED).clean();

    work.generate("", &widget()).clean();
    work.run(DISCONNECTED)
        .says("error[disconnected-claim]")
        .says("`example.com/widget-agent:2.0` in variable `RELATED_IMAGE_AGENT` has no digest")
        .exits(1);

    work.edit(CSV, &[r#"disconnected: "true" => disconnected: "false""#]);
    work.run(DISCONNECTED).says("warning[image-unpinned]").ok();
}

#[test]
fn an_image_that_a_mirror_would_miss_is_reported() {
    let work = Work::new();
    work.write("bundlesmith.yaml", CLAIM);
    let digest = format!("sha256:{}", "1".repeat(64));
    let flag = format!("--image example.com/tool:3=example.com/sampled@{digest}");
    work.generate(&format!("{} {flag}", pinning_flags()), &with_tool())
        .clean();
    let ran = work
        .run(DISCONNECTED)
        .says("`example.com/tool:1` in an argument of `setup` is missing from `relatedImages`")
        .says("`example.com/tool:2` in variable `TOOL` is missing")
        .says("`example.com/tool:4` under `tools.yaml` in a ConfigMap is missing")
        .says("warning[disconnected-claim]")
        .ok();
    assert!(!ran.err.contains("`example.com/sampled@"));

    work.generate("", &with_tool()).clean();
    work.run(DISCONNECTED)
        .says("`example.com/tool:3` in a sample is missing");
}

#[test]
fn an_image_variable_may_come_from_a_config_map() {
    let from = "{name: RELATED_IMAGE_D, valueFrom: {configMapKeyRef: {name: tools, key: d}}}";
    let input = widget_with(&[
        &format!(
            "        env: =>         envFrom:
        - {{configMapRef: {{name: tools}}}}
        - {{configMapRef: {{name: more}}, prefix: RELATED_IMAGE_}}
        env:
        - {from}"
        ),
        "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: tools},
            data: {RELATED_IMAGE_A: 'team/a:1', RELATED_IMAGE_B: b, d: 'd:1', address: 'db:5432'}}",
        "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: more}, data: {C: 'c:1'}}",
    ]);
    let work = Work::new();
    let ran = work
        .generate("--image b=example.com/b:2 --verbose", &input)
        .ok();
    let ran = ran.says("warning[related-image-dropped]");
    for name in ["A", "B", "C", "D"] {
        assert!(
            ran.err.contains(&format!("RELATED_IMAGE_{name}`")),
            "{name}"
        );
    }

    let listed = work.run("bundle images bundle").clean().out;
    let others: Vec<_> = listed.lines().filter(|it| !it.contains("widget")).collect();
    assert_eq!(others, ["c:1", "d:1", "example.com/b:2", "team/a:1"]);

    let related = others
        .iter()
        .map(|it| format!("{{name: '', image: '{it}'}}"));
    let related = Vec::from_iter(related).join(", ");
    work.write(
        "bundlesmith.yaml",
        format!("csv: {{relatedImages: [{related}]}}"),
    );
    work.generate("--image b=example.com/b:2", &input).clean();
}
