//! `--chart`

use serde_json::json;

use crate::support::*;

const RENDER: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: widget}
spec:
  selector: {matchLabels: {app: widget}}
  template:
    metadata: {labels: {app: widget}}
    spec: {containers: [{name: manager, image: example.com/widget:0.1.0}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gears.example.com}
spec:
  group: example.com
  names: {kind: Gear, plural: gears}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, description: One gear., properties: {teeth: {type: integer}}}
";

const BASE: &str = r#"+ apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: widget-operator.v0.0.0
  annotations:
    capabilities: Basic Install
    alm-examples: '[{"apiVersion": "example.com/v1", "kind": "Gear", "metadata": {"name": "from-base"}}]'
spec:
  description: From the base.
  installModes: [{type: AllNamespaces, supported: true}]
  customresourcedefinitions:
    owned: [{name: gears.example.com, version: v1, kind: Gear, description: A base gear.}]"#;

#[test]
fn the_chart_fills_the_listing() {
    let work = Work::copy_of("listed-chart");
    work.generate("--chart .", RENDER).clean();
    work.run("bundle validate bundle --select-optional name=operatorhub")
        .clean();

    let csv = work.yaml(CSV);
    let spec = &csv["spec"];
    assert_eq!(spec["displayName"], "Widget Operator");
    assert_eq!(spec["description"], "Keeps widgets in shape");
    assert_eq!(spec["keywords"], json!(["widgets", "2030"]));
    assert_eq!(spec["minKubeVersion"], "1.29.0");
    assert_eq!(spec["provider"]["name"], "Widget Works");
    assert_eq!(spec["icon"][0]["base64data"], "PHN2Zy8+");
    assert_eq!(
        spec["maintainers"],
        json!([{"name": "Widget Team", "email": "team@example.com"}])
    );
    let home = json!({"name": "Home", "url": "https://widget.example.com"});
    let code = json!({"name": "Code", "url": "https://example.com/source"});
    assert_eq!(spec["links"], json!([home, code]));

    let gear = &spec["customresourcedefinitions"]["owned"][0];
    assert_eq!(gear["displayName"], "Cog");
    assert_eq!(gear["description"], "One gear.");
    let annotations = &csv["metadata"]["annotations"];
    assert_eq!(annotations["capabilities"], "Seamless Upgrades");
    assert_eq!(annotations["categories"], "Storage");
    assert!(work.read(CSV).contains("from-chart"));
}

#[test]
fn the_base_wins_field_by_field_and_settings_win_over_both() {
    let work = Work::copy_of("listed-chart");
    work.write(
        "ci/settings.yaml",
        "chart: ..\ncsv: {minKubeVersion: 1.31.0}\n",
    );
    work.generate("--config ci/settings.yaml", &edited(RENDER, &[BASE]))
        .clean();

    let csv = work.read(CSV);
    for kept in [
        "From the base.",
        "A base gear.",
        "Basic Install",
        "from-base",
        "1.31.0",
        "Widget Team",
    ] {
        assert!(csv.contains(kept), "{kept}");
    }
    assert!(!csv.contains("from-chart"));
}

#[test]
fn what_cannot_be_used_is_reported_in_the_chart() {
    let work = Work::copy_of("listed-chart");
    for (edit, code, line) in [
        ("[widgets, 2030] => widgets", "chart-ignored", 5),
        ("- {name: Code, => - {name: [Code,", "chart-ignored", 15),
        (
            "kind: Gear, metadata => kind: Gaer, metadata",
            "chart-ignored",
            21,
        ),
        (
            "description: Keeps widgets in shape => ",
            "listing-placeholder",
            2,
        ),
        ("teeth: 12 => teeth: many", "example-mismatch", 21),
    ] {
        let ran = work
            .edited("Chart.yaml", &[edit])
            .generate("--chart .", RENDER);
        ran.ok().says(code).says(&format!("Chart.yaml:{line}"));
    }
}

#[test]
fn a_folder_without_a_chart_stops_the_run() {
    let work = Work::new();
    work.generate("--chart .", RENDER)
        .exits(1)
        .says("no `Chart.yaml`");
    work.write("Chart.yaml", "replicas: 1\n");
    work.generate("--chart .", RENDER)
        .exits(1)
        .says("no `name`");
    assert!(!work.path("bundle").exists());
}

#[test]
fn what_operatorhub_would_refuse_is_left_out() {
    let work = Work::copy_of("listed-chart");
    work.edit(
        "Chart.yaml",
        &[
            "maintainers:\n => maintainers:\n- {name: night-shift}\n",
            "sources: [ => sources: [example.com/bare, ",
            "seamless upgrades => flawless upgrades",
        ],
    );
    let mut ran = work.generate("--chart .", RENDER).ok();
    for value in ["night-shift", "example.com/bare", "flawless"] {
        ran = ran.says(value);
        assert!(!work.read(CSV).contains(value));
    }
    work.run("bundle validate bundle --select-optional name=operatorhub")
        .clean();

    // The base has maintainers and a level of its own, and they win.
    let base = format!("{BASE}\n  maintainers: [{{name: a, email: a@example.com}}]");
    let ran = work.generate("--chart .", &edited(RENDER, &[&base])).ok();
    assert!(!ran.err.contains("night-shift") && !ran.err.contains("flawless"));
}
