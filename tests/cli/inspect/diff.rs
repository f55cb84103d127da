//! `bundle diff`

use serde_json::Value;

use crate::support::*;
use crate::updates::updates;

/// The example at 0.1.0 after `before`, and at `version` after `after`.
pub fn pair(before: &[&str], version: &str, after: &[&str]) -> Work {
    let work = Work::new();
    work.generate("--output-dir old", &widget_with(before)).ok();
    let flags = format!("--output-dir new --version {version}");
    work.generate(&flags, &widget_with(after)).ok();
    work
}

/// The changes of one level, each as `rule: text`.
pub fn found(work: &Work, level: &str) -> Vec<String> {
    let ran = work.run("bundle diff old new -o json");
    let diff: Value = serde_json::from_str(&ran.out).unwrap();
    ran.exits(if diff["breaking"] == 0 { 0 } else { 1 });

    let mut lines = Vec::new();
    for change in diff["changes"].as_array().unwrap() {
        if change["level"] == level {
            let rule = change["rule"].as_str().unwrap();
            let text = change["text"].as_str().unwrap();
            lines.push(format!("{rule}: {text}"));
        }
    }
    lines
}

#[track_caller]
fn assert_finds(work: &Work, level: &str, words: &str) {
    let changes = found(work, level);
    assert!(changes.concat().contains(words), "{words}: {changes:?}");
}

#[track_caller]
fn assert_harmless(edit: &str) {
    let breaks = found(&pair(&[], "0.2.0", &[edit]), "breaking");
    assert!(breaks.is_empty(), "{edit}: {breaks:?}");
}

#[track_caller]
fn assert_breaks_only(work: &Work, rule: &str, edit: &str) {
    let breaks = found(work, "breaking");
    assert_eq!(breaks.len(), 1, "{edit}: {breaks:?}");
    assert!(breaks[0].starts_with(rule), "{edit}: {breaks:?}");
}

/// An edit that puts a line above the one that starts with `next`, at the same depth.
fn insert_above(next: &str, line: &str) -> String {
    let indent = next.strip_suffix(next.trim_start()).unwrap();
    format!("{next} => {indent}{line}\n{next}")
}

pub fn add_field(field: &str) -> String {
    insert_above("              size:", field)
}

fn add_crd() -> String {
    let widget = std::fs::read_to_string(testdata("widget-operator/crd.yaml")).unwrap();
    let gadget = widget
        .replace("widgets", "gadgets")
        .replace("Widget", "Gadget");
    format!("+ {gadget}")
}

const ADD_VERSION: &str = "  versions:\n =>   versions:\n  \
    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}\n";

#[test]
fn loosening_is_harmless_and_undoing_it_breaks() {
    let keep_unknown_fields = insert_above(
        "            required:",
        "x-kubernetes-preserve-unknown-fields: true",
    );
    for (rule, edit) in [
        ("crd-removed", add_crd().as_str()),
        ("version-removed", ADD_VERSION),
        ("field-removed", &add_field("depth: {type: integer}")),
        ("field-removed", &keep_unknown_fields),
        ("field-retyped", "size: { => size: {nullable: true, "),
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
        assert_harmless(edit);
        assert_breaks_only(&pair(&[edit], "0.2.0", &[]), rule, edit);
    }
}

#[test]
fn breaking_edits_and_their_harmless_neighbours() {
    let new_object =
        add_field("box: {type: object, required: [a], properties: {a: {type: string}}}");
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
            "name-taken",
            "plural: widgets => plural: widgets, shortNames: [widget]",
            "plural: widgets => plural: widgets, singular: one, shortNames: [widget]",
        ),
        (
            "field-retyped",
            "size: {type: integer => size: {type: string",
            "size: {type: integer => size: {title: Size, type: number",
        ),
        (
            "field-required",
            "required: [size] => required: [size, owner]",
            &new_object,
        ),
        (
            "bound-tightened",
            "minimum: 1 => minimum: 1, exclusiveMinimum: true",
            "maxLength: 40 => maxLength: 40, minLength: 0",
        ),
        (
            "selector-changed",
            "matchLabels: {app: widget, component: manager} => \
             matchLabels: {component: manager}",
            "  labels: {app: widget, component: manager} =>   \
             labels: {app: widget, component: manager, a: b}",
        ),
    ] {
        assert_harmless(harmless);
        assert_breaks_only(&pair(&[], "0.2.0", &[breaking]), rule, breaking);
    }
}

#[test]
fn harmless_changes_have_rules_too() {
    for (rule, edit) in [
        ("crd-added", add_crd().as_str()),
        ("version-added", ADD_VERSION),
        ("schema-widened", "maximum: 10 => maximum: 11"),
        (
            "crd-changed",
            "plural: widgets => plural: widgets, shortNames: [w]",
        ),
        ("permission-lost", "[get, create, update] => [get]"),
        ("webhook-changed", "[CREATE, UPDATE] => [CREATE]"),
        (
            "webhook-removed",
            "name: default.widget => name: fill.widget",
        ),
        ("install-mode-added", "supported: false => supported: true"),
        (
            "listing-changed",
            &insert_above("  minKubeVersion:", "skips: [widget-operator.v0.1.0]"),
        ),
        (
            "manifest-changed",
            "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}",
        ),
    ] {
        assert_finds(&pair(&[], "0.2.0", &[edit]), "info", rule);
    }
}

#[test]
fn versions_and_edges() {
    let breaks =
        |version: &str, edits: &[&str]| found(&pair(&[], version, edits), "breaking").concat();
    assert!(breaks("0.1.0", &["maximum: 10 => maximum: 11"]).starts_with("version-not-raised"));
    assert!(breaks("0.1.0-rc.1", &[]).starts_with("version-not-raised"));

    let skips = |version: &str| {
        insert_above(
            "  minKubeVersion:",
            &format!("skips: [widget-operator.v{version}]"),
        )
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

/// What an account gains when one of its rules changes.
fn gained(before: &str, after: &str) -> Vec<String> {
    let rule =
        "{apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch, update]}";
    let before = format!("{rule} => {before}");
    let after = format!("{rule} => {after}");

    let mut rights = Vec::new();
    for change in found(&pair(&[&before], "0.2.0", &[&after]), "review") {
        if let Some(right) = change.strip_prefix("permission-gained: gains ") {
            rights.push(right.to_owned());
        }
    }
    rights
}

#[test]
fn permissions_gained() {
    let all = "{apiGroups: ['*'], resources: ['*'], verbs: ['*']}";
    let scale = "{apiGroups: [apps], resources: [deployments/scale], verbs: [get]}";
    let any_scale = "{apiGroups: [apps], resources: ['*/scale'], verbs: [get]}";
    assert_eq!(gained(all, scale), [""; 0]);
    assert_eq!(gained(scale, all), ["every verb on `*.*`"]);
    assert_eq!(gained(any_scale, scale), [""; 0]);

    let one_secret = "{apiGroups: [''], resources: [secrets], resourceNames: [a], verbs: [get]}";
    let secrets = "{apiGroups: [''], resources: [secrets], verbs: [get, list]}";
    assert_eq!(gained(one_secret, secrets), ["get, list on `secrets`"]);

    let prefix = "{nonResourceURLs: ['/a/*'], verbs: [get]}";
    let urls = "{nonResourceURLs: [/a/b, /c], verbs: [get]}";
    assert_eq!(gained(prefix, urls), ["get on `/c`"]);

    let leases = "{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get]}";
    // The example watches all namespaces, so its Role has given that everywhere already.
    assert_eq!(gained(scale, leases), [""; 0]);
}

#[test]
fn watching_all_namespaces_widens_the_permissions() {
    let own = ["OwnNamespace, supported: false => OwnNamespace, supported: true"];
    let own_only = [
        own[0],
        "AllNamespaces, supported: true => AllNamespaces, supported: false",
    ];
    let work = Work::new();
    work.generate("--output-dir old", &widget_with(&own_only));
    work.generate("--version 0.2.0", &widget_with(&own));
    let ran = work.run("bundle diff old bundle");
    let ran = ran
        .says("cluster-wide under AllNamespaces:")
        .says("gains create, get, update on `leases");
    assert!(!ran.out.contains("loses"), "{}", ran.out);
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
    let forward = pair(&[], "0.2.0", &edits);
    let text = forward.run("bundle diff old new").exits(1);
    forward
        .run("bundle diff old new --allow upgrade-breaks")
        .clean();

    let back = pair(&edits, "0.2.0", &[]);
    let markdown = back.run("bundle diff old new -o markdown").exits(1);
    crate::snapshot!(text.out + &text.err + &markdown.out);
}

#[test]
fn another_package_breaks() {
    let work = pair(&[], "0.2.0 --package other", &[]);
    assert_finds(&work, "breaking", "package-changed");
}

#[test]
fn a_lost_subresource_is_worth_a_review() {
    let status = "    storage: true =>     storage: true\n    subresources: {status: {}}";
    let work = pair(&[status], "0.2.0", &[]);
    assert_finds(&work, "review", "subresource-removed");
}

#[test]
fn order_counts_for_variables_that_refer_to_others() {
    let plain = "{name: A, value: a}";
    let referring = "{name: B, value: $(A)}";
    let env = |first, second| {
        format!("        env:\n =>         env:\n        - {first}\n        - {second}\n")
    };
    let work = pair(
        &[&env(plain, referring)],
        "0.2.0",
        &[&env(referring, plain)],
    );
    assert_finds(&work, "review", "for changes to `containers`");
}

#[test]
fn accepting_a_rule_accepts_no_other() {
    let selector = "matchLabels: {app: widget, component: manager} => matchLabels: {app: widget}";
    let work = pair(
        &[&add_field("depth: {type: integer}")],
        "0.2.0",
        &[selector],
    );
    let accept = |flags: &str| work.run(&format!("bundle diff old new {flags}"));

    accept("--accept field-removed")
        .exits(1)
        .says("`spec.depth` is removed (accepted)")
        .says("pass `--accept selector-changed`");
    accept("--accept field-removed --accept selector-changed -o json")
        .clean()
        .says("\"accepted\": true");
    accept("--accept field-gone").exits(2).says("field-gone");
}

#[test]
fn the_help_names_a_way_that_does_not_break() {
    let says = |edit: &str, help: &str| {
        let ran = pair(&[], "0.2.0", &[edit]).run("bundle diff old new");
        ran.exits(1).says(help);
    };
    says(
        "[size] => [size, owner]",
        "undo them, or give a field a default in one release",
    );
    says("maximum: 10 => maximum: 9", "with a conversion webhook; if");
    says(
        "matchLabels: {app: widget, component: manager} => matchLabels: {app: widget}",
        "undo them, or rename the Deployment; if",
    );
}

pub const DROP_CONVERSION: &str = "  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {name: widget-admission, namespace: widget-system, path: /convert}
 => ";

#[test]
fn versions_with_other_fields_need_their_conversion() {
    let dropped = pair(&[], "0.2.0", &[DROP_CONVERSION]);
    assert_breaks_only(&dropped, "conversion-lost", DROP_CONVERSION);

    let same_fields = "x-kubernetes-preserve-unknown-fields: true => properties: {spec: {\
        type: object, properties: {size: {type: integer}, colour: {type: string}, \
        owner: {type: string}}}}";
    let unserved = "served: true\n    storage: false => served: false\n    storage: false";
    for edit in [same_fields, unserved] {
        let work = pair(&[edit], "0.2.0", &[edit, DROP_CONVERSION]);
        assert_finds(&work, "review", "conversion-lost");
        assert_eq!(found(&work, "breaking"), [""; 0]);
    }
}

#[test]
fn a_conversion_that_olm_no_longer_runs_is_lost() {
    let work = pair(&[], "0.2.0", &[]);
    let edit = "type: ConversionWebhook => type: ValidatingAdmissionWebhook";
    work.edit(&CSV.replace("bundle/", "new/"), &[edit]);
    assert_breaks_only(&work, "conversion-lost", edit);

    let own_ca = "clientConfig: => clientConfig:\n        caBundle: YQ==";
    work.edit(&CRD.replace("bundle/", "new/"), &[own_ca]);
    assert_eq!(found(&work, "breaking"), [""; 0]);
}

#[test]
fn the_order_of_a_selector_counts() {
    let selector = |first: &str, second: &str| {
        let labels = "matchLabels: {app: widget, component: manager}";
        let term = |key: &str| format!("{{key: {key}, operator: Exists}}");
        let terms = format!("matchExpressions: [{}, {}]", term(first), term(second));
        format!("{labels} => {labels}\n    {terms}")
    };
    let before = selector("app", "component");
    let after = selector("component", "app");
    assert_breaks_only(
        &pair(&[&before], "0.2.0", &[&after]),
        "selector-changed",
        &after,
    );
    assert_eq!(
        found(&pair(&[&before], "0.2.0", &[&before]), "breaking"),
        [""; 0]
    );
}

#[test]
fn a_crd_cannot_stop_pruning() {
    let preserve =
        |value: bool| insert_above("  scope:", &format!("preserveUnknownFields: {value}"));
    let edit = preserve(true);
    assert_breaks_only(&pair(&[], "0.2.0", &[&edit]), "immutable-changed", &edit);
    assert_harmless(&preserve(false));
}

#[test]
fn an_update_breaks_if_the_server_refuses_it() {
    let work = Work::new();
    work.generate("--output-dir old", &widget()).ok();
    work.generate("--output-dir new --version 0.2.0", &widget())
        .ok();

    for update in updates() {
        work.write("old/manifests/shipped.yaml", update.old.to_string());
        work.write("new/manifests/shipped.yaml", update.new.to_string());
        let ran = work.run("bundle diff old new");
        match update.refused_field {
            Some(field) => ran.exits(1).says(&format!("changes `{field}`, which")),
            None => ran.ok(),
        };
    }
}

#[test]
fn a_dropped_crd_keeps_its_names() {
    let before = add_crd();
    let after = before.replace("gadgets", "gadgetry");
    let breaks = found(&pair(&[&before], "0.2.0", &[&after]), "breaking");
    assert_eq!(breaks.len(), 2, "{breaks:?}");
    assert!(breaks[0].starts_with("crd-removed"), "{breaks:?}");
    assert!(breaks[1].starts_with("name-taken"), "{breaks:?}");
}

#[test]
fn a_webhook_rule_with_a_wildcard_covers_its_subresources() {
    let on = |resource: &str| format!("resources: [widgets]}} => resources: ['{resource}']}}");
    let sees_more = |old: &str, new: &str| {
        let ran = pair(&[&on(old)], "0.2.0", &[&on(new)]).run("bundle diff old new");
        ran.out.contains("now also sees")
    };
    for wider in ["widgets/*", "*/status", "*/*"] {
        assert!(!sees_more(wider, "widgets/status"), "{wider}");
        assert!(sees_more("widgets/status", wider), "{wider}");
    }
    assert!(sees_more("widgets", "widgets/status"));
}
