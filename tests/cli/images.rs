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
