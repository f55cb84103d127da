//! What the API server refuses in a CRD's CEL rules.

use super::crds::{at_root, field};
use super::*;

const INVALID: &str = "cel-invalid";
const TOO_COSTLY: &str = "cel-too-costly";

const OBJECT: &str = "type: object, properties: {'n': {type: integer}, namespace: {type: string}}";
const UNIQUE: &str = "self.all(a, self.exists_one(b, a == b))";

fn rules(entries: &str) -> String {
    format!("x-kubernetes-validations: [{entries}]")
}

fn rule(text: &str) -> String {
    rules(&format!("{{rule: \"{text}\"}}"))
}

fn on_object(keywords: &str) -> String {
    field(&format!("{OBJECT}, {keywords}"))
}

#[track_caller]
fn assert_quiet(edits: &[&str]) {
    let work = Work::new();
    work.generate("", &widget_with(edits)).clean();
    work.run(VALIDATE).clean();
}

#[test]
fn syntax_and_types() {
    assert_quiet(&[&on_object(&rule("self.n == 1"))]);
    for (text, words) in [
        ("self.n = 1", "correct its syntax at character 8"),
        ("self.namespce == ''", "is no field of `extra`"),
        ("n == 1", "write `self.n`"),
        ("self.n == 'a'", "applies `==` to `int` and `string`"),
        ("self.n", "gives `int`, not `bool`"),
    ] {
        assert_error(INVALID, words, &[&on_object(&rule(text))]);
    }
}

#[test]
fn each_verdict_in_the_table() {
    let bundle = files_under(&Work::with_bundle(&[]).path("bundle"));
    for verdict in crate::cel_verdicts::all() {
        let mut files = bundle.clone();
        files.insert("manifests/probes.yaml".into(), verdict.crd.to_string());
        let files = files.into_iter().map(|(name, text)| (name, text.into()));

        let outcome = bundlesmith::validate(files.collect());
        let mut findings = outcome.unwrap_or_else(|failure| failure.findings);
        findings.retain(|it| it.code.starts_with("cel-") && it.code != "cel-too-new");
        let said: Vec<_> = findings
            .iter()
            .map(|it| format!("{} {}", it.message, it.fix))
            .collect();

        let is_right = match (&verdict.refusal, &said[..]) {
            (Some(words), [only]) => only.contains(words),
            (refusal, said) => refusal.is_none() && said.is_empty(),
        };
        assert!(is_right, "{}: {said:?}", verdict.rule);
    }
}

#[test]
fn a_resource_shows_only_some_metadata() {
    assert_quiet(&[&at_root(&rule("self.metadata.name != self.kind"))]);
    let labels = at_root(&rule("has(self.metadata.labels)"));
    assert_error(INVALID, "sees only `name` and `generateName`", &[&labels]);
}

#[test]
fn a_field_without_a_type_can_have_no_rule() {
    let schema = format!(
        "x-kubernetes-preserve-unknown-fields: true, {}",
        rule("true")
    );
    assert_quiet(&[&field(&format!("type: object, {schema}"))]);
    assert_error(INVALID, "cannot see `extra`", &[&field(&schema)]);
}

#[test]
fn an_unknown_function_is_an_error_only_if_no_kubernetes_can_have_it() {
    for slip in ["startWith", "startswith", "starts_with"] {
        let edit = on_object(&rule(&format!("'a'.{slip}('b')")));
        assert_error(INVALID, "write `startsWith`", &[&edit]);
    }

    let edit = on_object(&rule("'a'.capitalize() == 'A'"));
    let work = generate_with_warning("cel-function-unknown", "calls `capitalize`", &[&edit]);
    let on = |version: &str| {
        work.run(&format!(
            "{VALIDATE} --optional-values k8s-version={version}"
        ))
    };
    on("1.34").says("error[cel-invalid]").exits(1);
    on("1.99").says("warning[cel-function-unknown]").ok();

    let as_macro = on_object(&rule("[1].none(x, x > 1)"));
    assert_warning("cel-function-unknown", "calls `none`", &[&as_macro]);
    let wrong_field = on_object(&rule("self.m.future()"));
    assert_error(INVALID, "no field of `extra`", &[&wrong_field]);
}

#[test]
fn the_other_fields() {
    let with = |more: &str| on_object(&rules(&format!("{{rule: self.n > 0, {more}}}")));
    let sound = "message: m, messageExpression: string(self.n), \
                 reason: FieldValueRequired, fieldPath: \"['n']\"";
    assert_quiet(&[&with(sound)]);

    for (more, words) in [
        ("message: ' '", "blank `message`"),
        ("message: \"a\\nb\"", "`message` of several lines"),
        ("messageExpression: ' '", "blank `messageExpression`"),
        ("messageExpression: self.n", "not `string`"),
        ("reason: Bad", "unknown `reason`"),
        ("fieldPath: .m", "leads to no field"),
        ("fieldPath: .n.m", "leads to no field"),
        ("optionalOldSelf: false", "does not use `oldSelf`"),
    ] {
        assert_error(INVALID, words, &[&with(more)]);
    }
    assert_error(INVALID, "is empty", &[&on_object(&rule(" "))]);
    let two_lines = on_object(&rule("true &&\\n true"));
    assert_error(INVALID, "several lines and no `message`", &[&two_lines]);
}

#[test]
fn old_self_needs_keys() {
    let items = format!("{OBJECT}, required: ['n'], {}", rule("self == oldSelf"));
    let list = format!("type: array, items: {{{items}}}");
    let keys = "x-kubernetes-list-type: map, x-kubernetes-list-map-keys: ['n']";
    assert_quiet(&[&field(&format!("{list}, {keys}"))]);
    assert_error(INVALID, "items have no keys", &[&field(&list)]);
}

#[test]
fn a_cost_names_what_needs_a_bound() {
    let list = |bound: &str, item_bound: &str| {
        let items = format!("items: {{{item_bound} type: string}}");
        field(&format!("{bound} type: array, {items}, {}", rule(UNIQUE)))
    };
    assert_quiet(&[&list("maxItems: 16,", "maxLength: 63,")]);

    for (bound, item_bound, fix) in [
        ("", "maxLength: 63,", "set `maxItems` on `extra`\n"),
        (
            "maxItems: 16,",
            "",
            "set `maxLength` on the entries of `extra`",
        ),
        (
            "maxItems: 9999,",
            "maxLength: 63,",
            "lower the `maxItems` of `extra`",
        ),
    ] {
        assert_error(TOO_COSTLY, fix, &[&list(bound, item_bound)]);
    }

    let message = rules("{rule: 'true', messageExpression: \"'a' + string(self.n)\"}");
    assert_error(TOO_COSTLY, "`string(x)`", &[&on_object(&message)]);
}

#[test]
fn a_rule_counts_once_for_each_item_around_it() {
    let items = format!(
        "type: string, maxLength: 99, {}",
        rule("self.matches('^a+$')")
    );
    let list = format!("type: array, items: {{{items}}}");
    assert_quiet(&[&field(&format!("{list}, maxItems: 99"))]);
    assert_error(TOO_COSTLY, "set `maxItems` on `extra`", &[&field(&list)]);
}

#[test]
fn an_object_that_takes_any_property_counts_as_a_map() {
    let text = format!("type: string, {}", rule("self == oldSelf"));
    let object = format!("type: object, properties: {{a: {{{text}}}}}, additionalProperties: true");
    assert_quiet(&[&field(&format!("{object}, maxProperties: 9"))]);
    assert_error(
        TOO_COSTLY,
        "set `maxProperties` on `extra`",
        &[&field(&object)],
    );
}

#[test]
fn the_rules_of_a_schema_share_a_budget() {
    let list = |copies: usize| {
        let entries = rules(&"{rule: 'self.all(x, x > 0)'},".repeat(copies));
        field(&format!("type: array, items: {{type: integer}}, {entries}"))
    };
    assert_quiet(&[&list(12)]);
    assert_error(TOO_COSTLY, "its rules together", &[&list(13)]);
}

#[test]
fn what_older_releases_lack() {
    for (text, since) in [
        ("self.?n.hasValue()", 29),
        ("self.n < 1.5", 29),
        ("sets.contains([1], [1])", 30),
        ("isIP('a')", 31),
        ("has(self.namespace)", 32),
        ("[1].all(i, x, x > i)", 33),
        ("isSemver('a')", 34),
        ("[1].map(x, x).all(y, y > 0)", 30),
        ("quantity('1') == quantity('2')", 32),
        ("self.?n == oldSelf.?n", 33),
        ("[1].sort() == [1]", 35),
    ] {
        let edit = on_object(&rule(text));
        let words = format!("Kubernetes before 1.{since} refuses");
        assert_warning("cel-too-new", &words, &[&edit]);
        let raised = format!("minKubeVersion: 1.28.0 => minKubeVersion: 1.{since}.0");
        assert_quiet(&[&edit, &raised]);
    }
}

#[test]
fn the_advice_names_the_matching_openshift() {
    let advice =
        "to 1.30.0, and for OpenShift's community hub start `openshiftVersions` at `v4.17`";
    let edit = on_object(&rule("sets.contains([1], [1])"));
    assert_warning("cel-too-new", advice, &[&edit]);
}

#[test]
fn older_releases_ignore_the_length_of_an_int_or_string() {
    let entries = rule("self.contains(self)");
    let edit = field(&format!(
        "x-kubernetes-int-or-string: true, maxLength: 9, {entries}"
    ));
    assert_warning("cel-too-new", "Kubernetes before 1.34 refuses", &[&edit]);
}

#[test]
fn a_named_release_decides() {
    let work = Work::new();
    let input = widget_with(&[&on_object(&rule("has(self.namespace)"))]);
    work.generate("", &input).ok();

    let on = |release: &str| {
        work.run(&format!(
            "{VALIDATE} --optional-values k8s-version={release}"
        ))
    };
    on("1.32").clean();
    let refused = on("1.31").says("error[cel-too-new]");
    refused.says("write `__namespace__`").exits(1);
}

#[test]
fn no_rule_is_deep_enough_to_crash() {
    for depth in [30, 45, 95, 9000] {
        let nested = |open: &str, close: &str| {
            format!("{}1{} != null", open.repeat(depth), close.repeat(depth))
        };
        for text in [
            nested("(", ")"),
            nested("[", "]"),
            nested("dyn(", ")"),
            nested("[1].map(x,", ")"),
            nested("true?1:", ""),
            nested("", "+1"),
            nested("", ".a"),
            nested("(", "+1+1)"),
        ] {
            let input = widget_with(&[&on_object(&rule(&text))]);
            Work::new().generate("", &input).ok();
        }
    }
}
