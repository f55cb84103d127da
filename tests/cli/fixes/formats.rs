//! How JSON, SARIF and GitHub's annotations carry a fix.

use serde_json::{Value, json};

use super::*;

fn printed(work: &Work, format: &str, input: &str) -> Value {
    let ran = work.generate(&format!("--message-format {format}"), input);
    serde_json::from_str(&ran.err).unwrap()
}

#[test]
fn json_and_sarif_have_the_edit() {
    let work = Work::new();
    let input = server_with(&[FIXED_NAMESPACE]);
    let value = json!({
        "deployment": "widget-webhook",
        "container": "server",
        "flag": "--lease-namespace",
        "replace": "widget-system",
        "with": "{namespace}",
    });
    let change = json!({"key": "parameters", "operation": "append", "value": value});
    let edit = json!({"safe": true, "risk": null, "changes": [change]});

    assert_eq!(printed(&work, "json", &input)["findings"][0]["edit"], edit);
    let sarif = printed(&work, "sarif", &input);
    assert_eq!(sarif["runs"][0]["results"][0]["properties"]["edit"], edit);
}

/// Applies a SARIF replacement as a viewer would.
fn replaced(text: &str, replacement: &Value) -> String {
    let region = &replacement["deletedRegion"];
    let offset = |line: &str, column: &str| {
        let number = |key: &str| region[key].as_u64().unwrap() as usize - 1;
        let above = text.split_inclusive('\n').take(number(line));
        above.map(str::len).sum::<usize>() + number(column)
    };
    let mut text = text.to_owned();
    let range = offset("startLine", "startColumn")..offset("endLine", "endColumn");
    text.replace_range(
        range,
        replacement["insertedContent"]["text"].as_str().unwrap(),
    );
    text
}

#[test]
fn a_sarif_fix_writes_what_fix_would() {
    let input = server_with(&[FIXED_NAMESPACE]);
    for settings in [
        "",
        "prune: true",
        "parameters: []\nprune: true\n",
        "{\"prune\": true}",
    ] {
        let work = Work::new();
        if !settings.is_empty() {
            work.write(SETTINGS, settings);
        }
        let sarif = printed(&work, "sarif", &input);
        let change = &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0];
        assert_eq!(change["artifactLocation"]["uri"], SETTINGS);

        work.generate("--fix", &input).ok();
        assert_eq!(
            replaced(settings, &change["replacements"][0]),
            work.read(SETTINGS)
        );
    }
}

#[test]
fn an_unsafe_fix_is_shown_but_is_no_sarif_fix() {
    let work = Work::new();
    let input = widget_with(&[
        "[example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets] => \
                               [''], apiVersions: [v1], operations: [CREATE], resources: [pods]",
    ]);
    let result = &printed(&work, "sarif", &input)["runs"][0]["results"][0];
    assert_eq!(result["fixes"], json!([]));
    assert_eq!(
        result["properties"]["edit"]["risk"],
        "it loosens the webhook"
    );

    let annotation = work.generate("--message-format github", &input);
    annotation
        .says("add this to bundlesmith.yaml:%0Apatches:%0A- target: {kind: ClusterServiceVersion}");
    crate::snapshot!(work.generate("--fix", &input).ok().err);
    assert!(!work.path(SETTINGS).exists());
}
