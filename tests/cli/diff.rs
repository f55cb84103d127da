//! `bundle diff`

use serde_json::Value;

use crate::support::*;

/// The example at 0.1.0 after `before`, and at `version` after `after`.
fn pair(before: &[&str], version: &str, after: &[&str]) -> Work {
    let work = Work::new();
    work.generate("--output-dir old", &widget_with(before)).ok();
    work.generate(
        &format!("--output-dir new --version {version}"),
        &widget_with(after),
    )
    .ok();
    work
}

/// The rules and texts of one level.
fn found(work: &Work, level: &str) -> Vec<String> {
    let ran = work.run("bundle diff old new -o json");
    let diff: Value = serde_json::from_str(&ran.out).unwrap();
    ran.exits((diff["breaking"] != 0).into());
    let changes = diff["changes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|change| change["level"] == level);
    changes
        .map(|change| {
            format!(
                "{}: {}",
                change["rule"].as_str().unwrap(),
                change["text"].as_str().unwrap()
            )
        })
        .collect()
}

#[test]
fn each_breaking_rule_and_its_harmless_opposite() {
    let crd = std::fs::read_to_string(testdata("widget-operator/crd.yaml")).unwrap();
    let gadget = format!(
        "+ {}",
        crd.replace("widgets", "gadgets")
            .replace("Widget", "Gadget")
    );
    let v2 = "  versions:\n =>   versions:\n  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}\n";
    // Each edit loosens the example, so undoing it breaks.
    for (rule, edit) in [
        ("crd-removed", gadget.as_str()),
        ("version-removed", v2),
        (
            "field-removed",
            "              size: =>               depth: {type: integer}\n              size:",
        ),
        (
            "field-removed",
            "            required: =>             x-kubernetes-preserve-unknown-fields: true\n            required:",
        ),
        ("field-retyped", "colour: { => colour: {nullable: true, "),
        ("field-required", "            required: [size]\n => "),
        ("enum-tightened", "[red, green] => [blue, green, red]"),
        ("enum-tightened", ", enum: [red, green] => "),
        ("bound-tightened", "minimum: 1 => minimum: 0"),
        ("bound-tightened", "maximum: 10 => maximum: 11"),
        ("bound-tightened", "maxLength: 40,  => "),
        ("pattern-tightened", ", pattern: \"^[a-z]+$\" => "),
        (
            "install-mode-dropped",
            "supported: false => supported: true",
        ),
    ] {
        assert_eq!(
            found(&pair(&[], "0.2.0", &[edit]), "breaking"),
            [""; 0],
            "{edit}"
        );
        let breaks = found(&pair(&[edit], "0.2.0", &[]), "breaking");
        assert!(
            breaks.len() == 1 && breaks[0].starts_with(rule),
            "{edit}: {breaks:?}"
        );
    }
    for (rule, breaking, harmless) in [
        (
            "version-removed",
            "served: true\n    storage: false => served: false\n    storage: false",
            "storage: false => storage: false\n    deprecated: true",
        ),
        (
            "scope-changed",
            "scope: Namespaced => scope: Cluster",
            "plural: widgets => plural: widgets, shortNames: [w]",
        ),
        (
            "kind-changed",
            "kind: Widget, plural => kind: Gizmo, plural",
            "plural: widgets => plural: widgets, singular: widget",
        ),
        (
            "field-retyped",
            "size: {type: integer => size: {type: number",
            "size: { => size: {title: Size, ",
        ),
        (
            "field-required",
            "required: [size] => required: [size, owner]",
            "              size: =>               box: {type: object, required: [a], properties: {a: {type: string}}}\n              size:",
        ),
        (
            "bound-tightened",
            "minimum: 1 => minimum: 1, exclusiveMinimum: true",
            "maxLength: 40 => maxLength: 40, minLength: 0",
        ),
        (
            "selector-changed",
            "matchLabels: {app: widget, component: manager} => matchLabels: {component: manager}",
            "  labels: {app: widget, component: manager} =>   labels: {app: widget, component: manager, a: b}",
        ),
    ] {
        assert_eq!(
            found(&pair(&[], "0.2.0", &[harmless]), "breaking"),
            [""; 0],
            "{harmless}"
        );
        let breaks = found(&pair(&[], "0.2.0", &[breaking]), "breaking");
        assert!(
            breaks.len() == 1 && breaks[0].starts_with(rule),
            "{breaking}: {breaks:?}"
        );
    }
}

#[test]
fn versions_and_edges() {
    let breaks =
        |version: &str, edits: &[&str]| found(&pair(&[], version, edits), "breaking").concat();
    assert!(breaks("0.1.0", &["maximum: 10 => maximum: 11"]).starts_with("version-not-raised"));
    assert!(breaks("0.1.0-rc.1", &[]).starts_with("version-not-raised"));
    let skips = |name: &str| {
        format!("  minKubeVersion: =>   skips: [widget-operator.v{name}]\n  minKubeVersion:")
    };
    for unreached in [
        breaks("0.2.0 --replaces 0.0.9", &[]),
        breaks("0.2.0 --skip-range <0.1.0", &[]),
        breaks("0.2.0", &[&skips("0.0.9")]),
    ] {
        assert!(unreached.starts_with("old-not-reached"), "{unreached}");
    }
    for reached in [
        breaks("0.2.0 --replaces 0.1.0", &[]),
        breaks("0.2.0 --replaces 0.1.5 --skip-range <0.2.0", &[]),
        breaks("0.2.0", &[&skips("0.1.0")]),
    ] {
        assert_eq!(reached, "");
    }
}

#[test]
fn order_and_descriptions_are_no_changes() {
    let edits = [
        "[red, green] => [green, red]",
        "Who to ask. => Ask them.",
        "A widget. => One widget.",
        "Keeps widgets => Holds widgets",
        "[get, list, watch => [watch, list, get",
        "CREATE, UPDATE => UPDATE, CREATE",
    ];
    let work = pair(&[], "0.1.0", &edits);
    work.edit(
        "new/manifests/widget-operator.clusterserviceversion.yaml",
        &["2026 => 2027"],
    );
    assert_eq!(work.run("bundle diff old new").clean().out, "");
}

#[test]
fn permissions_gained() {
    let rules = |rules: &str| {
        format!(
            "{{apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch, update]}} => {rules}"
        )
    };
    let gained = |before: &str, after: &str| {
        let changes = found(
            &pair(&[&rules(before)], "0.2.0", &[&rules(after)]),
            "review",
        )
        .into_iter();
        changes
            .filter_map(|change| Some(change.strip_prefix("permission-gained: gains ")?.to_owned()))
            .collect::<Vec<_>>()
    };
    let (scale, all) = (
        "{apiGroups: [apps], resources: [deployments/scale], verbs: [get]}",
        "{apiGroups: ['*'], resources: ['*'], verbs: ['*']}",
    );
    let named = "{apiGroups: [''], resources: [secrets], resourceNames: [a], verbs: [get]}";
    assert_eq!(gained(all, scale), [""; 0]);
    assert_eq!(gained(scale, all), ["every verb on `*.*`"]);
    assert_eq!(
        gained(
            "{apiGroups: [apps], resources: ['*/scale'], verbs: [get]}",
            scale
        ),
        [""; 0]
    );
    assert_eq!(
        gained(
            named,
            "{apiGroups: [''], resources: [secrets], verbs: [get, list]}"
        ),
        ["get, list on `secrets`"]
    );
    assert_eq!(
        gained(
            "{nonResourceURLs: ['/a/*'], verbs: [get]}",
            "{nonResourceURLs: [/a/b, /c], verbs: [get]}"
        ),
        ["get on `/c`"]
    );
    assert_eq!(
        gained(
            scale,
            "{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get]}"
        ),
        ["get on `leases.coordination.k8s.io`"]
    );
}

#[test]
fn for_people() {
    let edits = [
        "widget-webhook:0.1.0 => widget-webhook:0.2.0",
        "failurePolicy: Ignore => failurePolicy: Fail",
        "[CREATE, UPDATE] => [CREATE, DELETE]",
        "name: default.widget => name: fill.widget",
        "[get, create, update] => [get, delete]",
        "[red, green] => [red], default: red",
        "              owner: =>               \"`<b>@x\":",
        "+ {apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {a: hunter2}}",
    ];
    let [forward, back] = [pair(&[], "0.2.0", &edits), pair(&edits, "0.2.0", &[])];
    let text = forward.run("bundle diff old new").exits(1);
    forward
        .run("bundle diff old new --allow upgrade-breaks")
        .clean();
    crate::snapshot!(
        text.out + &text.err + &back.run("bundle diff old new -o markdown").exits(1).out
    );
}

#[test]
fn changes_that_look_small() {
    assert!(
        found(&pair(&[], "0.2.0 --package other", &[]), "breaking")
            .concat()
            .contains("package-changed")
    );
    let status = "    storage: true =>     storage: true\n    subresources: {status: {}}";
    assert!(
        found(&pair(&[status], "0.2.0", &[]), "review")
            .concat()
            .contains("subresource-removed")
    );
    let [a, b] = ["{name: A, value: a}", "{name: B, value: $(A)}"];
    let env = |first, second| {
        format!("        env:\n =>         env:\n        - {first}\n        - {second}\n")
    };
    assert!(
        found(&pair(&[&env(a, b)], "0.2.0", &[&env(b, a)]), "review")
            .concat()
            .contains("for their `containers`")
    );
}
