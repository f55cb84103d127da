//! What the API server refuses.

use super::*;

#[test]
fn objects() {
    let config_map =
        |metadata: &str| format!("+ {{apiVersion: v1, kind: ConfigMap, metadata: {metadata}}}");

    let code = "name-invalid";
    assert_error(
        code,
        "ConfigMap `Bad_Name`",
        &[&config_map("{name: Bad_Name}")],
    );
    assert_error(
        code,
        "Service `1st`",
        &["+ {apiVersion: v1, kind: Service, metadata: {name: 1st}}"],
    );
    assert_error(
        code,
        "label `a b`",
        &[&config_map("{name: a, labels: {a b: c}}")],
    );
    assert_error(
        code,
        "label value `1+2`",
        &["labels: {app: widget} => labels: {app: 1+2}"],
    );
    assert_error(code, "annotation `a/b/c`", &[&annotation("a/b/c: d")]);

    let code = "object-invalid";
    let long = format!("{{name: a, annotations: {{a: {}}}}}", "x".repeat(300_000));
    assert_error(
        code,
        "is an integer",
        &[&config_map("{name: a, labels: {tier: 1}}")],
    );
    assert_error(code, "256 KiB", &[&config_map(&long)]);
}

#[test]
fn permissions() {
    let code = "csv-invalid";
    assert_error(
        code,
        "has no `apiGroups`",
        &["apiGroups: [coordination.k8s.io],  => "],
    );
    assert_error(code, "has no `resources`", &["resources: [leases],  => "]);
    assert_error(
        code,
        "has no `verbs`",
        &["[leases], verbs: [get, create, update] => [leases], verbs: []"],
    );
    assert_error(
        code,
        "nonResourceURLs",
        &["apiGroups: [coordination.k8s.io], resources: [leases] => nonResourceURLs: [/x]"],
    );
}

#[test]
fn deployments() {
    let code = "name-invalid";
    assert_error(
        code,
        "Deployment `Manager`",
        &["name: widget-manager => name: Manager"],
    );
    assert_error(
        code,
        "container `the.server`",
        &["name: server => name: the.server"],
    );

    let code = "deployment-invalid";
    assert_error(
        code,
        "its own pods",
        &[&server_selector("matchLabels: {app: other}")],
    );
    assert_error(code, "its own pods", &[&server_selector("matchLabels: {}")]);
    assert_error(
        code,
        "`matchExpressions[0].values` is required when `operator` is `NotIn`",
        &[&server_selector(
            "matchExpressions: [{key: a, operator: NotIn}]",
        )],
    );
    assert_error(
        code,
        "has no image",
        &["        image: example.com/widget-webhook:0.1.0\n => "],
    );
    assert_error(
        code,
        "mounts `data`",
        &[&server_mounts("{name: data, mountPath: /data}")],
    );
}

#[test]
fn webhooks() {
    let field = |text: &str| format!("failurePolicy: Ignore => {text}");

    let code = "name-invalid";
    let long_name = format!("check.widget => {}.widget", "x".repeat(50));
    assert_error(
        code,
        "three parts",
        &["check.widget.example.com => check.widget"],
    );
    assert_error(code, "63 characters", &[&long_name]);

    let code = "webhook-invalid";
    assert_error(code, "sideEffects", &[&field("sideEffects: Some")]);
    assert_error(code, "failurePolicy", &[&field("failurePolicy: fail")]);
    assert_error(code, "matchPolicy", &[&field("matchPolicy: Any")]);
    assert_error(code, "timeoutSeconds", &[&field("timeoutSeconds: 31")]);
    assert_error(
        code,
        "admissionReviewVersions",
        &[&field("admissionReviewVersions: [v2]")],
    );
    assert_error(code, "webhookPath", &["path: /check => path: check"]);
    for path in ["/Check", "/a_b", "/a//b"] {
        assert_error(
            code,
            "webhookPath",
            &[&format!("path: /check => path: {path}")],
        );
    }
    assert_error(
        code,
        "each given once",
        &[&field("admissionReviewVersions: [v1, v1]")],
    );
    assert_error(
        code,
        "key `a b`",
        &[&field("objectSelector: {matchLabels: {a b: c}}")],
    );
    assert_error(code, "cannot be `create`", &["CREATE, UPDATE => create"]);
    assert_error(
        code,
        "`operations` is required",
        &["[CREATE, UPDATE] => []"],
    );
}

#[test]
fn wildcards() {
    let resources =
        |list: &str| format!("UPDATE], resources: [widgets] => UPDATE], resources: {list}");

    let code = "webhook-invalid";
    assert_error(code, "beside `*`", &["CREATE, UPDATE => CREATE, '*'"]);
    assert_error(code, "beside `*/*`", &[&resources("['*/*', a]")]);
    assert_error(code, "`*` already covers", &[&resources("['*', a]")]);
    assert_error(code, "`a/*` already covers", &[&resources("['a/*', a/b]")]);
    assert_error(code, "`*/b` already covers", &[&resources("['*/b', a/b]")]);

    let rest = "apiVersions: [v1], operations: [CREATE, UPDATE]";
    let foreign = format!("[example.com], {rest} => [shop.test], {rest}");
    assert_quiet(&[&resources("[a, '*', a/b, 'a/*']"), &foreign]);
    assert_quiet(&["path: /check => path: /check/example.com/v1-widget/"]);
}
