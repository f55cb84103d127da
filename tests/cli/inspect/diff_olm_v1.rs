//! `bundle diff --olm v1`

use serde_json::Value;

use crate::inspect::diff::{DROP_CONVERSION, add_field, pair};

/// What OLM v1 refuses, each as `rule: text`.
fn refused(before: &[&str], after: &[&str]) -> Vec<String> {
    let ran = pair(before, "0.2.0", after).run("bundle diff old new --olm v1 -o json");
    let diff: Value = serde_json::from_str(&ran.out).unwrap();

    let mut lines = Vec::new();
    for change in diff["changes"].as_array().unwrap() {
        if change["level"] == "breaking" {
            assert_eq!(change["refusedByOlmV1"], true, "{change}");
            let rule = change["rule"].as_str().unwrap();
            lines.push(format!("{rule}: {}", change["text"].as_str().unwrap()));
        }
    }
    ran.exits(if lines.is_empty() { 0 } else { 1 });
    lines
}

#[test]
fn each_refusal_is_listed_once_under_its_rule() {
    for (edit, refusal) in [
        (
            "size: { => size: {default: 1, ",
            "default-changed: `spec.size`",
        ),
        (
            "size: { => size: {title: Size, ",
            "schema-changed: `spec.size` changes `title`",
        ),
        (
            "size: { => size: {format: int32, ",
            "schema-changed: `spec.size`",
        ),
        (
            "owner: { => owner: {format: date, ",
            "schema-changed: `spec.owner` changes `format`",
        ),
        (
            "size: { => size: {nullable: true, ",
            "schema-widened: `spec.size`",
        ),
        (", enum: [red, green] => ", "schema-widened: `spec.colour`"),
        (
            ", pattern: \"^[a-z]+$\" => ",
            "schema-widened: `spec.owner`",
        ),
        (
            "owner: { => owner: {minLength: 0, ",
            "schema-widened: `spec.owner`",
        ),
        ("maximum: 10 => maximum: 9", "bound-tightened: `spec.size`"),
        ("[size] => [size, owner]", "field-required: `spec.owner`"),
        ("  owner: { =>   keeper: {", "field-removed: `spec.owner`"),
        (
            "string, enum: [red, green] => integer",
            "field-retyped: `spec.colour`",
        ),
        ("scope: Namespaced => scope: Cluster", "scope-changed"),
    ] {
        let found = refused(&[], &[edit]);
        assert_eq!(found.len(), 1, "{edit}: {found:?}");
        assert!(found[0].starts_with(refusal), "{edit}: {found:?}");
    }
}

#[test]
fn what_it_knows_to_be_safe_passes() {
    let edits = [
        &add_field("depth: {type: integer, default: 1}"),
        "Who to ask. => Ask them.",
        "            required: [size]\n => ",
        "[red, green] => [green, blue, red]",
        "minimum: 1, maximum: 10 => minimum: 0",
        "maxLength: 40 => maxLength: 41",
    ];
    assert_eq!(refused(&[], &edits), [""; 0]);
}

#[test]
fn the_values_of_a_map_cannot_change_at_all() {
    let in_map = add_field("rooms: {type: object, additionalProperties: {type: object}}");
    let in_list = add_field("rooms: {type: array, items: {type: object}}");
    for addition in ["description: A room.", "properties: {a: {type: string}}"] {
        let edit = format!("{{type: object}}}} => {{type: object, {addition}}}}}");
        let found = refused(&[&in_map], &[&in_map, &edit]).concat();
        assert!(found.ends_with("within the values of a map"), "{found}");
        assert_eq!(refused(&[&in_list], &[&in_list, &edit]), [""; 0]);
    }
}

#[test]
fn an_unserved_version_is_compared_too() {
    let unserved = "served: true\n    storage: false => served: false\n    storage: false";
    let pruned = ", x-kubernetes-preserve-unknown-fields: true => ";
    assert_eq!(refused(&[unserved], &[unserved, pruned]).len(), 1);
}

#[test]
fn served_versions_may_not_newly_differ() {
    let beta = |fields: &str| {
        format!(
            "x-kubernetes-preserve-unknown-fields: true}} => \
             x-kubernetes-preserve-unknown-fields: true, properties: {{{fields}}}}}"
        )
    };
    let extra = beta("extra: {nullable: true, x-kubernetes-preserve-unknown-fields: true}");
    assert_eq!(refused(&[], &[&extra]), [""; 0]);
    assert_eq!(
        refused(&[DROP_CONVERSION], &[DROP_CONVERSION, &extra]),
        ["versions-differ: `extra` is removed"]
    );

    let depth = add_field("depth: {type: integer}");
    let before = [DROP_CONVERSION, &extra];
    assert_eq!(
        refused(&before, &[DROP_CONVERSION, &extra, &depth]),
        [""; 0]
    );
}

#[test]
fn a_refusal_can_be_accepted_and_needs_the_flag() {
    let work = pair(&[], "0.2.0", &["size: { => size: {default: 1, "]);
    work.run("bundle diff old new").clean();
    work.run("bundle diff old new --olm v1 --accept default-changed")
        .clean()
        .says("OLM v1 refuses this (accepted)");
}
