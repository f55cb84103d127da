//! `bundle diff` on changes to a schema: do the values that were stored still fit, and stay whole?

use serde_json::{Value, json};

use crate::inspect::diff::{found, pair};
use crate::support::*;

/// A CRD with these versions, each as its name, its state and the schema of `spec` in short form.
fn crd(versions: &[(&str, &str, &str)]) -> Value {
    let entry = |(name, state, spec): &(&str, &str, &str)| {
        let spec = spec
            .replace("OPEN", "x-kubernetes-preserve-unknown-fields: true")
            .replace("EITHER", "x-kubernetes-int-or-string: true")
            .replace("EMBEDDED", "x-kubernetes-embedded-resource: true")
            .replace("LIST", "type: array, x-kubernetes-list-type")
            .replace("KEYS", "x-kubernetes-list-map-keys")
            .replace("FIELDS", "type: object, properties")
            .replace("MAP", "type: object, additionalProperties")
            .replace("STR", "type: string")
            .replace("INT", "type: integer")
            .replace("NUM", "type: number");
        let spec: Value = serde_yaml::from_str(&format!("{{{spec}}}")).unwrap();
        json!({
            "name": name,
            "served": state.contains("served"),
            "storage": state.contains("stored"),
            "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}},
        })
    };
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "gears.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": "Gear", "plural": "gears"},
            "versions": versions.iter().map(entry).collect::<Vec<_>>(),
        },
    })
}

fn ship(work: &Work, old: &Value, new: &Value) {
    work.write("old/manifests/gears.yaml", old.to_string());
    work.write("new/manifests/gears.yaml", new.to_string());
}

/// The breaks in going from one schema to another, each as `rule: text`.
fn breaks(work: &Work, old: &str, new: &str) -> Vec<String> {
    let with = |spec| crd(&[("v1", "served, stored", spec)]);
    ship(work, &with(old), &with(new));
    found(work, "breaking")
}

/// Each row is a rule, a schema, and a wider one. Only narrowing breaks, and under that rule.
#[track_caller]
fn assert_widenings(rows: &[(&str, &str, &str)]) {
    let work = pair(&[], "0.2.0", &[]);
    for (rule, narrow, wide) in rows {
        assert_eq!(breaks(&work, narrow, wide), [""; 0], "{narrow} to {wide}");
        let back = breaks(&work, wide, narrow);
        let has_rule = back.iter().any(|it| it.starts_with(rule));
        assert!(has_rule, "{wide} to {narrow}: {back:?}");
    }
}

#[rustfmt::skip]
#[test]
fn types() {
    assert_widenings(&[
        ("field-retyped", "INT", "NUM"),
        ("field-retyped", "STR", "EITHER, anyOf: [{INT}, {STR}]"),
        ("field-retyped", "INT", "EITHER, allOf: [{anyOf: [{INT}, {STR}]}], pattern: '^[0-9]+$'"),
        ("field-retyped", "STR, enum: [1Gi]", "EITHER, pattern: '^[0-9]+Gi$'"),
        ("field-retyped", "type: array, items: {FIELDS: {a: {STR}}}", "OPEN"),
        ("field-retyped", "STR", "STR, nullable: true"),
        ("field-retyped", "type: object, EMBEDDED, OPEN", "type: object, EMBEDDED, OPEN, nullable: true"),
    ]);
}

#[rustfmt::skip]
#[test]
fn kept_fields() {
    assert_widenings(&[
        ("field-retyped", "FIELDS: {a: {STR}}", "type: object, OPEN"),
        ("field-removed", "FIELDS: {a: {STR}}", "MAP: {STR}"),
        ("field-retyped", "FIELDS: {a: {STR}, b: {INT}}", "MAP: {EITHER}"),
        ("field-retyped", "MAP: {STR}", "MAP: true"),
        ("field-removed", "MAP: true", "type: object, OPEN"),
        ("field-removed", "type: array, items: {type: object}", "type: array, OPEN, items: {type: object}"),
        ("schema-changed", "type: object, EMBEDDED, OPEN", "type: object, OPEN"),
        ("field-retyped", "MAP: {STR}, required: [a], maxProperties: 1", "MAP: {EITHER}, required: [a], maxProperties: 1"),
    ]);
}

#[rustfmt::skip]
#[test]
fn numbers() {
    assert_widenings(&[
        ("schema-changed", "INT, format: int32", "INT, format: int64"),
        ("schema-changed", "NUM, format: float", "NUM, format: double"),
        ("bound-tightened", "INT, minimum: 0, maximum: 9", "INT, format: int32"),
        ("enum-tightened", "INT, enum: [2, 4]", "INT, minimum: 2, multipleOf: 2, format: int32"),
        ("schema-changed", "INT, multipleOf: 4", "INT, multipleOf: 2"),
        ("bound-tightened", "NUM, minimum: 1", "NUM, minimum: 0, exclusiveMinimum: true"),
    ]);
}

#[rustfmt::skip]
#[test]
fn strings() {
    assert_widenings(&[
        ("schema-changed", "STR, format: date-time", "STR"),
        ("schema-changed", "STR, format: uuid4", "STR, format: uuid, maxLength: 36"),
        ("schema-changed", "STR, format: k8s-short-name", "STR, format: k8s-long-name"),
        ("enum-tightened", "STR, enum: ['2030-01-31']", "STR, format: date, pattern: '^2', maxLength: 10"),
        ("pattern-tightened", "STR, pattern: '^[0-9]+(s|m)$'", "STR, pattern: '^([0-9]+(ms|s|m))+$'"),
        ("pattern-tightened", "STR, pattern: '^é{2,3}$'", "STR, minLength: 2, maxLength: 3"),
        ("pattern-tightened", "STR, pattern: '^(on|off)$'", "STR, enum: ['on', 'off', auto]"),
    ]);
}

#[rustfmt::skip]
#[test]
fn lists() {
    let item = "items: {FIELDS: {a: {STR}, b: {STR}}, required: [a, b]}";
    let by = |keys: &str| format!("LIST: map, KEYS: [{keys}], {item}");
    assert_widenings(&[
        ("schema-changed", "LIST: set, items: {STR}", "LIST: atomic, items: {STR}"),
        ("schema-changed", &by("a"), &by("b, a")),
        ("schema-changed", &by("a"), &format!("type: array, {item}")),
        ("bound-tightened", "type: array, items: {STR}, maxItems: 1", "LIST: set, items: {STR}"),
    ]);
}

#[rustfmt::skip]
#[test]
fn branches() {
    let with = |rule: &str| format!("FIELDS: {{a: {{INT}}, b: {{INT}}}}, {rule}");
    let one_of = with("oneOf: [{required: [a]}, {required: [b]}]");
    let with_third = "FIELDS: {a: {INT}, b: {INT}, c: {INT}}, \
                      oneOf: [{required: [c]}, {required: [b]}, {required: [a]}]";
    assert_widenings(&[
        ("schema-changed", &one_of, &with("")),
        ("schema-changed", &one_of, &with("anyOf: [{required: [a]}, {required: [b]}]")),
        ("schema-changed", &one_of, &with("not: {required: [a, b]}")),
        ("field-removed", &one_of, with_third),
        ("schema-changed", &with("allOf: [{properties: {a: {minimum: 2}}}]"), "FIELDS: {a: {INT, minimum: 1}, b: {INT}}"),
        ("schema-changed", "STR, anyOf: [{format: ipv4}]", "STR, anyOf: [{format: ipv6}, {format: ipv4}]"),
        ("schema-changed", "type: array, items: {INT}, allOf: [{items: {minimum: 2}}]", "type: array, items: {INT}, allOf: [{items: {minimum: 1}}]"),
    ]);
}

#[rustfmt::skip]
#[test]
fn schemas_that_store_the_same_values() {
    let work = pair(&[], "0.2.0", &[]);
    for (one, other) in [
        ("INT, minimum: 1", "INT, minimum: 0, exclusiveMinimum: true"),
        ("INT", "INT, format: int64, multipleOf: 1"),
        ("INT", "INT, format: uint8"),
        ("STR", "STR, format: made-up"),
        ("STR", "STR, format: password, pattern: '.*'"),
        ("STR, format: datetime", "STR, format: date-time"),
        ("STR, enum: [a]", "STR, enum: [a], nullable: true"),
        ("FIELDS: {a: {STR, default: x}}", "FIELDS: {a: {STR, default: x}}, required: [a], minProperties: 1"),
        ("FIELDS: {a: {STR, default: x, nullable: true}}", "FIELDS: {a: {STR, default: x, nullable: true}}, required: [a]"),
        ("type: object, EMBEDDED, OPEN", "EMBEDDED, OPEN, FIELDS: {kind: {STR}, metadata: {type: object}}, required: [kind]"),
    ] {
        assert_eq!(breaks(&work, one, other), [""; 0], "{one} to {other}");
        assert_eq!(breaks(&work, other, one), [""; 0], "{other} to {one}");
    }
}

#[rustfmt::skip]
#[test]
fn changes_that_only_look_harmless() {
    let work = pair(&[], "0.2.0", &[]);
    let two = |b: &str, rule: &str| format!("FIELDS: {{a: {{STR}}, b: {{STR{b}}}}}, {rule}");
    let one_of = "oneOf: [{required: [a]}, {required: [b]}]";
    let set_of = |a: &str| format!("LIST: set, items: {{FIELDS: {{a: {{STR{a}}}}}}}");
    for (words, old, new) in [
        ("`spec.b` is now required", &*two("", ""), &*two(", default: x", "required: [b]")),
        ("`spec.b` is now required", &two("", "default: {b: x}"), &two("", "default: {b: x}, required: [b]")),
        ("break its `oneOf`", &two("", one_of), &two(", default: x", one_of)),
        ("break its `maxProperties`", &two("", "maxProperties: 1"), &two(", default: x", "maxProperties: 1")),
        ("may be equal once", &set_of(""), &set_of(", default: x")),
        ("`spec.b` has a default that", &two("", ""), &two(", default: 1", "")),
        ("`spec.a.b` is removed", "FIELDS: {a: {FIELDS: {b: {STR}}}}", "MAP: true"),
        ("`spec.a.b` is removed", "FIELDS: {a: {FIELDS: {b: {STR}}}}", "OPEN, FIELDS: {a: {type: object}}"),
        ("`spec.kind` is removed", "EMBEDDED, FIELDS: {a: {STR}}", "FIELDS: {a: {STR}, apiVersion: {STR}, metadata: {OPEN}}"),
        ("new pattern", "STR", "EITHER, pattern: '^[0-9]+Gi$'"),
        ("`multipleOf`", "INT", "NUM, multipleOf: 0.5"),
        ("no number fits", "INT, maximum: 2", "INT, maximum: 2.5"),
        ("from integer to string", "INT, maximum: 2.5", "STR"),
        ("`oneOf`", "INT, oneOf: [{minimum: 0}]", "INT, oneOf: [{minimum: 0}, {maximum: 0}]"),
        ("no longer allows", "OPEN, enum: [[1, 2]]", "OPEN, enum: [[2, 1]]"),
    ] {
        let found = breaks(&work, old, new);
        assert_eq!(found.len(), 1, "{old} to {new}: {found:?}");
        assert!(found[0].contains(words), "{old} to {new}: {found:?}");
    }
}

#[test]
fn a_long_one_of_can_gain_a_branch() {
    let with = |count| {
        let fields: Vec<_> = (0..count).map(|it| format!("f{it}: {{STR}}")).collect();
        let branches: Vec<_> = (0..count)
            .map(|it| format!("{{required: [f{it}]}}"))
            .collect();
        format!(
            "FIELDS: {{{}}}, oneOf: [{}]",
            fields.join(", "),
            branches.join(", ")
        )
    };
    assert_widenings(&[("field-removed", &with(24), &with(25))]);
}

#[test]
fn a_question_that_is_too_hard_counts_as_a_break() {
    let work = pair(&[], "0.2.0", &[]);
    // The two patterns match the same strings, but an automaton for either has 2^30 states.
    let old = "STR, pattern: '^[ab]*a[ab]{30}$'";
    let new = "STR, pattern: '^(a|b)*a(a|b){30}$'";
    assert_eq!(breaks(&work, old, new).len(), 1);

    // Both forms allow every value, but a proof would take twice as long with each level.
    let mut branch = "{required: [a]}".to_owned();
    for level in 0..40 {
        branch = format!("{{oneOf: [{branch}, {{required: [f{level}]}}]}}");
    }
    let new = format!("type: object, OPEN, anyOf: [{branch}, {{not: {branch}}}]");
    assert_eq!(breaks(&work, "type: object, OPEN", &new).len(), 1);
}

const PLAIN: &str = "FIELDS: {a: {STR}}";
const STRICT: &str = "FIELDS: {a: {STR}}, required: [a]";
const BARE: &str = "type: object";
const MAIN: &str = "served, stored";

#[rustfmt::skip]
#[test]
fn stored_objects_must_fit_a_version_that_nothing_converts_to() {
    let work = pair(&[], "0.2.0", &[]);
    let required = "versions-differ: `spec.a` is now required";
    let removed = "versions-differ: `spec.a` is removed";
    let defaulted = "FIELDS: {a: {STR, default: x}}";
    let strict_defaulted = &format!("{defaulted}, required: [a]");
    let v1 = ("v1", MAIN, PLAIN);
    let former = ("v1", "served", PLAIN);

    for (old, new, breaking, review) in [
        (vec![v1], [v1, ("v2", "served", STRICT)], required, ""),
        (vec![v1], [v1, ("v1beta1", "served", STRICT)], required, ""),
        (vec![v1], [v1, ("v2", "served", strict_defaulted)], required, ""),
        (vec![v1], [("v1", MAIN, defaulted), ("v2", "served", STRICT)], "", ""),
        (vec![v1], [v1, ("v2", "", STRICT)], "", ""),
        (vec![v1, ("v2", "", STRICT)], [v1, ("v2", "served", STRICT)], required, ""),
        (vec![v1, ("v2", "served", STRICT)], [v1, ("v2", "served", STRICT)], "", ""),
        (vec![v1], [v1, ("v2", "served", BARE)], "", removed),
        (vec![v1], [former, ("v2", MAIN, BARE)], removed, ""),
        (vec![v1, ("v2", "served", BARE)], [former, ("v2", MAIN, BARE)], removed, ""),
        (vec![v1, ("v2", "served", STRICT)], [former, ("v2", MAIN, STRICT)], "", required),
    ] {
        let mut converted = crd(&new);
        ship(&work, &crd(&old), &converted);
        assert_eq!(found(&work, "breaking").concat(), breaking, "{new:?}");
        let mut reviews = found(&work, "review");
        reviews.retain(|it| it.starts_with("versions-differ"));
        assert_eq!(reviews.concat(), review, "{new:?}");

        converted["spec"]["conversion"] = json!({"strategy": "Webhook"});
        ship(&work, &crd(&old), &converted);
        assert_eq!(found(&work, "breaking"), [""; 0], "{new:?}");
    }
}

#[test]
fn a_v1beta1_crd_keeps_unknown_fields() {
    let work = pair(&[], "0.2.0", &[]);
    let beta = |spec| {
        let mut crd = crd(&[("v1", MAIN, spec)]);
        crd["apiVersion"] = json!("apiextensions.k8s.io/v1beta1");
        crd
    };
    ship(&work, &beta(PLAIN), &beta(BARE));
    assert_eq!(found(&work, "breaking"), [""; 0]);

    ship(&work, &beta(PLAIN), &crd(&[("v1", MAIN, PLAIN)]));
    assert!(found(&work, "review").concat().contains("starts to drop"));
}
