//! `catalog validate` warns of a valid catalog whose heads OLM v0 cannot list or install.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::*;

fn listing() -> Value {
    json!({"type": "olm.csv.metadata", "value": {}})
}

fn object(manifest: &str) -> Value {
    json!({"type": "olm.bundle.object", "value": {"data": BASE64_STANDARD.encode(manifest)}})
}

fn requires(package: &str, range: &str) -> Value {
    let value = json!({"packageName": package, "versionRange": range});
    json!({"type": "olm.package.required", "value": value})
}

fn release(package: &str, version: &str, more: &[Value]) -> Value {
    let value = json!({"packageName": package, "version": version});
    let mut properties = vec![json!({"type": "olm.package", "value": value})];
    properties.extend_from_slice(more);
    json!({
        "schema": "olm.bundle",
        "package": package,
        "name": format!("{package}.v{version}"),
        "image": "example.com/bundle:1",
        "properties": properties,
    })
}

fn channel(package: &str, name: &str, entries: Value) -> Value {
    json!({"schema": "olm.channel", "package": package, "name": name, "entries": entries})
}

/// Validates `widget`, whose two releases have the given properties, and `gadget`, whose 2.0.0
/// replaces 1.0.0-rc.1 and skips 1.5.0. The head of `widget` is on line 4.
fn validate(older: &[Value], head: &[Value], more: &[Value]) -> Ran {
    let declaration = |name| json!({"schema": "olm.package", "name": name, "defaultChannel": "s"});
    let widgets = json!([
        {"name": "widget.v1.0.0"},
        {"name": "widget.v1.1.0", "replaces": "widget.v1.0.0"},
    ]);
    let gadgets = json!([
        {"name": "gadget.v1.0.0-rc.1"},
        {"name": "gadget.v1.5.0"},
        {"name": "gadget.v2.0.0", "replaces": "gadget.v1.0.0-rc.1", "skips": ["gadget.v1.5.0"]},
    ]);
    let blobs = [
        declaration("widget"),
        channel("widget", "s", widgets),
        release("widget", "1.0.0", older),
        release("widget", "1.1.0", head),
        declaration("gadget"),
        channel("gadget", "s", gadgets),
        release("gadget", "1.0.0-rc.1", &[]),
        release("gadget", "1.5.0", &[listing()]),
        release("gadget", "2.0.0", &[listing()]),
    ];
    let lines: Vec<_> = blobs.iter().chain(more).map(Value::to_string).collect();

    let work = Work::new();
    work.write("catalog/all.json", lines.join("\n"));
    work.run("catalog validate catalog").ok()
}

fn with_dependency(property: Value) -> Ran {
    validate(&[], &[listing(), property], &[])
}

#[test]
fn a_head_needs_a_version_that_the_catalog_offers() {
    for met in ["2.0.0", "2.x", "<1.0.0", "0.1.0 || >1.9.0"] {
        with_dependency(requires("gadget", met)).clean();
    }
    with_dependency(requires("elsewhere", "1.9.0")).clean();
    validate(&[requires("gadget", "1.9.0")], &[listing()], &[]).clean();

    with_dependency(requires("gadget", "1.9.0"))
        .says("warning[dependency-unmet]: `widget.v1.1.0`, the head of channel `s`")
        .says("needs `gadget` in version `1.9.0`")
        .says("offers only `2.0.0` and `1.0.0-rc.1`")
        .says("all.json:4:");
    with_dependency(requires("gadget", "^2.0")).says("OLM cannot read that range");
}

#[test]
fn a_skipped_release_meets_no_dependency() {
    let head = [listing(), requires("gadget", "1.5.x")];
    validate(&[], &head, &[]).says("`1.5.0` is skipped");

    let unskipped = channel("gadget", "old", json!([{"name": "gadget.v1.5.0"}]));
    validate(&[], &head, &[unskipped]).clean();
}

#[test]
fn a_constraint_is_reported_only_if_it_cannot_hold() {
    let gadget = |range| json!({"package": {"packageName": "gadget", "versionRange": range}});
    let compound = |key: &str, parts: [&Value; 2]| json!({key: {"constraints": parts}});
    let check = |value: Value| with_dependency(json!({"type": "olm.constraint", "value": value}));
    let (met, unmet) = (gadget("2.0.0"), gadget("3.0.0"));
    let api = json!({"gvk": {"group": "example.com", "version": "v1", "kind": "Gear"}});

    check(compound("any", [&unmet, &met])).clean();
    check(compound("any", [&unmet, &api])).clean();
    check(compound("not", [&unmet, &unmet])).clean();
    check(compound("all", [&met, &api])).clean();

    check(compound("all", [&api, &unmet])).says("version `3.0.0`");
    check(compound("any", [&unmet, &gadget("4.0.0")])).says("version `4.0.0`");
    check(unmet).says("version `3.0.0`");
}

#[test]
fn a_head_needs_its_listing_in_either_form() {
    let usual = r#"{"apiVersion":"operators.coreos.com/v1alpha1","kind":"ClusterServiceVersion","spec":{}}"#;
    let mention = object(r#"{"kind":"ConfigMap","data":{"kind":"ClusterServiceVersion"}}"#);
    for csv in [usual, "kind: ClusterServiceVersion"] {
        validate(&[], &[mention.clone(), object(csv)], &[]).clean();
    }
    for head in [vec![], vec![mention]] {
        validate(&[listing()], &head, &[])
            .says("warning[head-unlisted]: the head `widget.v1.1.0`")
            .says("does not list package `widget`")
            .says("all.json:4:");
    }

    let old = channel("widget", "old", json!([{"name": "widget.v1.0.0"}]));
    validate(&[], &[listing()], &[old]).says("does not list channel `old`");
}
