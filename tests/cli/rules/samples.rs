//! Samples against their schema. `tests/real/cluster_slips` holds the same CRD to the real server.

use crate::support::*;

fn gadget_with(edits: &[&str]) -> String {
    let gadget = std::fs::read_to_string(testdata("samples/gadget.yaml")).unwrap();
    let recent = "minKubeVersion: 1.28.0 => minKubeVersion: 1.34.0";
    widget_with(&[recent, &format!("+ {}", edited(&gadget, edits))])
}

#[track_caller]
fn assert_faults(cases: &[(&str, &str)]) {
    for (edit, words) in cases {
        let ran = Work::new().generate("", &gadget_with(&[edit])).ok();
        ran.says("warning[example-mismatch]").says(words);
    }
}

/// Whether the widget's sample draws a finding once its `spec` has this rule.
fn is_broken(rule: &str) -> bool {
    let rules = serde_json::json!([{"rule": rule}]);
    let edit = format!("required: [size] => x-kubernetes-validations: {rules}");
    let ran = Work::new().generate("", &widget_with(&[&edit])).ok();
    ran.err.contains("example-mismatch")
}

#[test]
fn a_sample_that_fits_is_quiet() {
    for edit in [
        "mode: Always => mode: Always",
        "  mode: Always\n => ",
        "mode: Always => mode: null",
        "note: short => note: null",
        "owner: team-a => owner: null",
        "maybe: xyz => maybe: null",
        "max-age: 2h => max-age: 1m 1d",
        "weights: {a: 2} => weights: {a: null}",
        "status: {ready: true} => status: {ready: 1}",
        "  name: gadget\n =>   generateName: gadget-\n",
    ] {
        Work::new().generate("", &gadget_with(&[edit])).clean();
    }
}

#[test]
fn keywords() {
    assert_faults(&[
        ("blocks: 4 => blocks: 3", "`multipleOf: 2`"),
        ("share: 50% => share: true", "an integer or a string"),
        ("date: '2030-01-31' => date: '2030-02-30'", "`format: date`"),
        ("me@example.com => me@exa%20mple.com", "`format: uri`"),
        ("duration: 90m => duration: '90'", "looks like `1h30m`"),
        ("inline: text, => ", "`spec.origin.url` is required, or"),
        ("user: anna => user: an", "`minLength: 3`"),
        ("user: anna => user: ann", "`not` forbids"),
        ("[10.0.0.1, => [10.0.0,", "no branch of `oneOf`"),
        ("[10.0.0.1, => ['::ffff:10.0.0.1',", "may fit only one"),
        ("tags: [a, b] => tags: [a, a]", "`spec.tags[1]` repeats"),
        ("tags: [a, b] => tags: [null]", "but is null"),
        (
            "protocol: UDP => protocol: TCP",
            "same `port` and `protocol`",
        ),
        (
            "flat: {key: value} => flat: {key: {a: 1}}",
            "not in the schema",
        ),
    ]);
}

#[test]
fn metadata() {
    assert_faults(&[
        (
            "  name: gadget\n =>   name: gadGet\n",
            "`metadata.name` must be",
        ),
        ("  name: gadget\n => ", "`metadata.name` is required"),
        (
            "{app: gadget} => {app: 1}",
            "`metadata.labels.app` must be a",
        ),
        (
            "  finalizers: [ex =>   finalisers: [ex",
            "not in the schema",
        ),
        (
            "    kind: ConfigMap\n => ",
            "`spec.template.kind` is required",
        ),
        ("{app: inner} => {a b: inner}", "has the key `a b`"),
    ]);
}

#[test]
fn rules() {
    assert_faults(&[
        ("least: 2 => least: 31", "\"least is above most\""),
        ("least: 2\n    most: 30 => least: 41", "least is above most"),
        ("least: 2 => least: 0", "oldSelf.hasValue()"),
        ("    least: 2\n => ", "reads `least` where there is none"),
        ("    namespace: home\n => ", "has(self.max__dash__age)"),
        ("namespace: home => namespace: é", "self.?namespace"),
        ("max-age: 2h => max-age: 2m", "`spec.ruled.max-age` breaks"),
        ("since: '2030 => since: '2020", "timestamp("),
        ("half: 3 => half: 20", "self / 2.0"),
        ("either: 5% => either: 10", "type(self)"),
        ("memory: 1Gi => memory: 1M", "isQuantity"),
        ("com:8443/a => com/a", "getPort"),
        ("network: 10.0 => network: 11.0", "containsIP"),
        ("label: a-name => label: a.name", "dns1123Label"),
        ("path: a/b1 => path: é/b1", "self.matches"),
        ("[1, 2, 31] => [2, 1]", "isSorted"),
        ("zones: [a, b] => zones: [a, c]", "self.zones"),
        ("tier: web => tier: a", "all(key, value"),
    ]);
}

#[test]
fn a_time_is_read_in_its_zone() {
    for (time, part, value) in [
        ("2030-01-31T12:00:00Z", "getHours('Europe/Paris')", 13),
        ("2030-07-31T12:00:00Z", "getHours('Europe/Paris')", 14),
        ("2030-01-01T03:00:00Z", "getFullYear('America/Lima')", 2029),
        ("2030-01-31T12:00:00+05:00", "getMinutes('-02:20')", 40),
        ("2030-01-31T12:00:00+05:00", "getHours('')", 7),
    ] {
        let read = format!("timestamp('{time}').{part}");
        assert!(is_broken(&format!("{read} != {value}")), "{read}");
        assert!(!is_broken(&format!("{read} == {value}")), "{read}");
    }
}

#[test]
fn a_rule_beyond_us_is_no_finding() {
    assert!(is_broken("self.size > 1"));

    let tens = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].exists(x, ";
    let widening = ".replace('', 'aaaaaaaaaa')".repeat(20);
    for rule in [
        "self.size.unheardOf() > 1".to_owned(),
        "self.size >".to_owned(),
        "string(1000000.0) == '1e+06'".to_owned(),
        "self.sise > 1".to_owned(),
        format!("{}1{} == []", "[".repeat(5000), "]".repeat(5000)),
        format!("1{} < 0", " + 1".repeat(50_000)),
        format!("{}false{}", tens.repeat(12), ")".repeat(12)),
        format!(
            "['{}']{} == []",
            "a".repeat(999),
            ".map(x, x + x + x + x)".repeat(20)
        ),
        format!("'a'{widening} == ''"),
        "lists.range(1000000000).size() == 0".to_owned(),
    ] {
        assert!(!is_broken(&rule), "{rule:.80}");
    }
}

#[test]
fn rules_of_any_depth_fit_the_stack() {
    for depth in [10, 28, 31, 32, 33, 900] {
        let is_found = is_broken(&format!("[1]{} == []", " + [1]".repeat(depth)));
        assert_eq!(is_found, depth < 31);
    }
}

#[test]
fn a_sample_has_one_finding() {
    let fields = "a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, blocks: 3";
    let input = gadget_with(&[&format!("blocks: 4 => {fields}")]);
    let ran = Work::new().generate("", &input).ok();
    assert_eq!(ran.err.matches("[example-mismatch]").count(), 1);
    ran.says("its CRD: `spec.numbers.blocks` breaks")
        .says("also, `spec.numbers.d` is not in the schema")
        .says("2 more faults");
}

#[test]
fn a_kind_needs_one_sample_unless_it_is_hidden() {
    let is_missing = |edits: &[&str]| {
        let ran = Work::with_bundle(edits).run("bundle validate bundle").ok();
        ran.err.contains("example-missing")
    };
    let no_old = "apiVersion: example.com/v1beta1\nkind: Widget\nmetadata:\n  name: old => ";
    let no_new = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: small\n\
                  spec: {size: 1, colour: red} => ";
    let hidden = super::annotation(
        r#"operators.operatorframework.io/internal-objects: '["widgets.example.com"]'"#,
    );

    assert!(!is_missing(&[no_old]));
    assert!(is_missing(&[no_old, no_new]));
    assert!(!is_missing(&[no_old, no_new, &hidden]));
}

#[test]
fn a_sample_named_like_a_built_in_kind_is_not_shipped() {
    let input = gadget_with(&[]).replace("kind: Gadget", "kind: Service");
    let work = Work::new();
    work.generate("", &input).clean();
    let paths = listing(&work.files());
    assert!(!paths.contains("gadget_example.com"), "{paths}");
    work.run("bundle validate bundle").ok();

    let sample = "{apiVersion: example.com/v1, kind: Service, metadata: {name: gadget}}";
    work.write("bundle/manifests/sample.yaml", sample);
    let ran = work.run("bundle validate bundle").exits(1);
    ran.says("would create a built-in Service");
}
