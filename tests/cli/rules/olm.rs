//! What OLM refuses or misreads. Faults that no input can cause are in `validate.rs`.

use super::*;

const SERVE_NO_VERSION: &[&str] = &[
    "served: true => served: false",
    "served: true => served: false",
];

#[test]
fn schema() {
    let code = "csv-invalid";
    assert_error(
        code,
        "spec.displayName",
        &["  displayName: Widget Operator\n => "],
    );
    assert_error(
        code,
        "`strategy` cannot be",
        &[&in_base("install: {strategy: helm}")],
    );
    assert_error(
        code,
        "has no `verbs`",
        &[", verbs: [get, create, update] => "],
    );
    assert_error(
        code,
        "lists `WATCH_NAMESPACE` twice",
        &["RELATED_IMAGE_AGENT => WATCH_NAMESPACE"],
    );
}

#[test]
fn csv() {
    assert_error(
        "name-invalid",
        "`replaces` `Old`",
        &[&in_base("replaces: Old")],
    );
    assert_warning(
        "skip-range-invalid",
        "<v0.1.0",
        &[&annotation("olm.skipRange: <v0.1.0")],
    );

    let code = "csv-invalid";
    assert_error(
        code,
        "replaces itself",
        &[&in_base("replaces: widget-operator.v0.1.0")],
    );
    assert_error(
        code,
        "write `olm.skipRange`",
        &[&annotation("olm.skiprange: <0.1.0")],
    );
    assert_error(code, "a JSON list", &[&annotation("olm.properties: none")]);
    assert_error(code, "`minKubeVersion` cannot be", &["1.28.0 => v1.28"]);
    let rebuilt = Work::with_bundle(&[&in_base("release: '2'")]);
    rebuilt.edit(CSV, &["operator-v0.1.0-2 => operator.v0.1.0"]);
    let ran = rebuilt.run(VALIDATE).exits(1);
    ran.says(code).says("widget-operator-v0.1.0-2");
    assert_error(code, "`release` cannot be", &[&in_base("release: '02'")]);
    assert_error(
        code,
        "not an image reference",
        &["example.com/widget-agent:2.0 => $(IMAGE)"],
    );

    let code = "install-modes";
    assert_error(
        code,
        "no install mode",
        &["supported: true => supported: false"],
    );
    assert_error(code, "`Own` is not", &["OwnNamespace => Own"]);
    assert_error(code, "listed twice", &["OwnNamespace => AllNamespaces"]);
}

#[test]
fn crds() {
    assert_error("crd-not-owned", "owns no version", SERVE_NO_VERSION);
}

#[test]
fn examples() {
    let spec = |text: &str| format!("spec: {{size: 1, colour: red}} => spec: {text}");

    let code = "example-mismatch";
    assert_warning(code, "`spec.size` is required", &[&spec("{}")]);
    assert_warning(code, "must be an integer", &[&spec("{size: one}")]);
    assert_warning(code, "`minimum: 1`", &[&spec("{size: 0}")]);
    assert_warning(code, "`maximum: 10`", &[&spec("{size: 11}")]);
    assert_warning(
        code,
        "`red` and `green`",
        &[&spec("{size: 1, colour: blue}")],
    );
    assert_warning(code, "must match", &[&spec("{size: 1, owner: X}")]);
    assert_warning(
        code,
        "`spec.shape` is not in the schema",
        &[&spec("{size: 1, shape: round}")],
    );

    let defaulted = widget_with(&[&spec("{owner: null}"), "minimum: 1 => default: 1"]);
    Work::new().generate("", &defaulted).clean();
}

#[test]
fn webhooks() {
    assert_error(
        "webhook-duplicate",
        "check.widget",
        &["name: default.widget => name: check.widget"],
    );

    let code = "webhook-forbidden-rule";
    assert_error(code, "group `*`", &[&intercepting("*", "pods")]);
    assert_error(
        code,
        "OLM v0 refuses",
        &[&intercepting("operators.coreos.com", "subscriptions")],
    );
    assert_error(
        code,
        "OLM refuses",
        &[&intercepting("admissionregistration.k8s.io", "*")],
    );
}

#[test]
fn conversion() {
    assert_error(
        "conversion-install-mode",
        "OwnNamespace",
        &["supported: false => supported: true"],
    );
    assert_error("conversion-crd", "does not own", SERVE_NO_VERSION);
}

#[test]
fn services() {
    let long_name = format!("name: widget-webhook => name: {}", "w".repeat(56));
    assert_error("webhook-unreachable", "55 characters", &[&long_name]);

    let two_services = [
        "+ {apiVersion: v1, kind: Service, metadata: {name: second}, \
         spec: {selector: {component: webhook}, ports: [{port: 443, targetPort: 9444}]}}",
        "widget-admission, namespace: widget-system, path: /check => second",
    ];
    assert_error("webhook-port-conflict", "9444", &two_services);

    // Two ports of one pod work once each has its own number.
    let input = widget_with(&two_services);
    Work::new().generate("--webhook-ports pod", &input).clean();
}

#[test]
fn size() {
    // No ConfigMap may be this large.
    let data = |text: String| {
        format!(
            "+ {{apiVersion: console.openshift.io/v1, kind: ConsoleYAMLSample, \
             metadata: {{name: big}}, spec: {{yaml: x{text}}}}}"
        )
    };
    assert_error("bundle-too-large", "1024 KiB", &[&data(noise(100_000))]);
    assert_warning(
        "bundle-nearly-too-large",
        "% of OLM's limit",
        &[&data(noise(79_000))],
    );

    let compressible = widget_with(&[&data("ab".repeat(1 << 20))]);
    Work::new().generate("", &compressible).clean();
}

/// Digits of a long-period sequence, which gzip can do little with.
fn noise(count: u64) -> String {
    let mut digits = String::new();
    for n in 0..count {
        let mixed = n.wrapping_mul(n ^ 0x9e37_79b9_7f4a_7c15).rotate_left(29);
        digits += &format!("{:x}", mixed.wrapping_mul(0x2545_f491_4f6c_dd1d));
    }
    digits
}

#[test]
fn owned_versions_are_served() {
    let work = Work::with_bundle(&[]);
    let mut crd = work.yaml(CRD);
    let csv = work.yaml(CSV);
    let last = &csv["spec"]["customresourcedefinitions"]["owned"][1]["version"];
    let mut serve = |is_last_served: bool| {
        for version in crd["spec"]["versions"].as_array_mut().unwrap() {
            version["served"] = ((version["name"] == *last) == is_last_served).into();
        }
        work.write(CRD, crd.to_string());
        work.run(VALIDATE)
    };
    serve(true).ok();
    serve(false).says("does not serve").exits(1);
}

#[test]
fn required_apis() {
    let required = |entry: &str| format!("    owned: =>     required: [{entry}]\n    owned:");
    let native = |entry: &str| in_base(&format!("nativeAPIs: [{entry}]"));
    for (words, edit) in [
        (
            "`gears`",
            required("{name: gears, kind: Gear, version: v1}"),
        ),
        (
            "`a.b/v1`",
            required("{name: gears.a.b, kind: Gear, version: a.b/v1}"),
        ),
        ("`core`", native("{group: core, kind: Pod, version: v1}")),
        (
            "`apps/v1`",
            native("{group: apps, kind: DaemonSet, version: apps/v1}"),
        ),
    ] {
        assert_error("csv-invalid", words, &[&edit]);
    }
    assert_quiet(&[
        &required("{name: gears.a.b, kind: Gear, version: v1}"),
        &native("{group: '', kind: DaemonSet, version: apps/v1}"),
    ]);
}

#[test]
fn api_services() {
    let served = |rest: &str| {
        let entry = format!("{{name: a, group: b.c, version: v1, kind: A, {rest}}}");
        in_base(&format!("apiservicedefinitions: {{owned: [{entry}]}}"))
    };
    assert_error("csv-invalid", "`gone`", &[&served("deploymentName: gone")]);
    let on_443 = served("deploymentName: widget-webhook");
    assert_error("webhook-port-conflict", "this API service", &[&on_443]);

    let apart = served("deploymentName: widget-webhook, containerPort: 8443");
    Work::with_bundle(&[&apart]).run(VALIDATE).ok();
}

#[test]
fn marks_of_a_copy() {
    let home = annotation("olm.operatorNamespace: widgets");
    assert_warning("csv-invalid", "any namespace but `widgets`", &[&home]);
    let label = "  namespace: placeholder =>   labels: {olm.copiedFrom: widgets}";
    assert_error("csv-invalid", "olm.copiedFrom", &[label]);
    assert_quiet(&[&annotation("olm.targetNamespaces: widgets")]);
}

/// The result of `validate` with these entries in `properties.yaml`.
fn with_properties(work: &Work, entries: &str) -> Ran {
    let text = format!("properties: [{entries}]");
    work.write("bundle/metadata/properties.yaml", text);
    work.run(VALIDATE)
}

#[test]
fn properties() {
    let work = Work::with_bundle(&[]);
    let of_type = |name: &str, value: &str| {
        with_properties(&work, &format!("{{type: olm.{name}, value: {value}}}"))
    };
    let gears = |range: &str| format!("{{packageName: gears, versionRange: '{range}'}}");
    let nested = |package: &str| format!("{{any: {{constraints: [{{package: {package}}}]}}}}");

    of_type("package.required", &gears(">=1.0.0")).clean();
    of_type("constraint", &nested(&gears("1.x"))).clean();
    of_type("constraint", "{failureMessage: a, cel: {rule: 'true'}}").clean();
    of_type("gvk.required", "{group: a.b, version: v1, kind: A}").clean();
    for (words, name, value) in [
        ("`^1.0.0`", "package.required", gears("^1.0.0").as_str()),
        (
            "`versionRange`",
            "package.required",
            "{packageName: a, version: 1.0.0}",
        ),
        ("`kind`", "gvk.required", "{group: a.b, version: v1}"),
        ("`>=1.0`", "constraint", &nested(&gears(">=1.0"))),
        (
            "key `name`",
            "constraint",
            &nested("{name: a, versionRange: 1.x}"),
        ),
        ("asks for nothing", "constraint", "{failureMessage: a}"),
    ] {
        of_type(name, value)
            .says("error[metadata-invalid]")
            .says(words)
            .exits(1);
    }

    let own = |range: &str| gears(range).replace("gears", "widget-operator");
    of_type("package.required", &own("<1.0.0")).clean();
    of_type("package.required", &own("<0.1.0"))
        .says("its own package")
        .ok();
    of_type("package", "{packageName: widget-operator, version: 0.1.0}").clean();
    of_type("package", "{packageName: gears, version: 0.1.0}")
        .says("differs")
        .ok();
}

#[test]
fn max_openshift_version() {
    let work = Work::with_bundle(&[]);
    let limit = |value: &str| format!("{{type: olm.maxOpenShiftVersion, value: {value}}}");
    for value in ["'4.20'", "4.19", "4.8", "v4.19.0"] {
        with_properties(&work, &limit(value)).clean();
    }
    for value in ["4.20", "4.10", "4.19.3", "4.x", "''", "[4]"] {
        with_properties(&work, &limit(value))
            .says("blocks every upgrade")
            .ok();
    }
    let both = format!("{}, {}", limit("4.18"), limit("4.19"));
    with_properties(&work, &both).says("given twice").ok();

    let annotated = r#"olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": "4.x"}]'"#;
    assert_warning("openshift-versions", "4.x", &[&annotation(annotated)]);
}

#[test]
fn kinds_of_add_ons() {
    let monitor = |kind: &str, name: &str| {
        format!(
            "+ {{apiVersion: monitoring.coreos.com/v1, kind: {kind}, metadata: {{name: {name}}}}}"
        )
    };
    assert_error("kind-unsupported", "OLM v0", &[&monitor("PodMonitor", "a")]);

    let first = monitor("ServiceMonitor", "first");
    let work = Work::with_bundle(&[&first, &monitor("PrometheusRule", "second")]);
    let ran = work.run(VALIDATE).says("warning[api-undeclared]");
    ran.says("`first`")
        .says("`second`")
        .says("1 warning\n")
        .ok();

    let api = "{group: monitoring.coreos.com, version: v1, kind: ServiceMonitor}";
    assert_quiet(&[&first, &in_base(&format!("nativeAPIs: [{api}]"))]);
    let for_openshift = "annotations:\n => annotations:\n  com.redhat.openshift.versions: v4.16\n";
    work.edited(ANNOTATIONS, &[for_openshift])
        .run(VALIDATE)
        .clean();
    with_properties(&work, &format!("{{type: olm.gvk.required, value: {api}}}")).clean();
    with_properties(
        &work,
        &format!("{{type: olm.constraint, value: {{gvk: {api}}}}}"),
    )
    .clean();
}
