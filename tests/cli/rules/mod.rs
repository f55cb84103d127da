//! Each rule, broken in the input: `generate` warns and `validate` says the same.

use crate::support::*;

const CHECK_RULE: &str = "{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [widgets]}";
const SERVER_SELECTOR: &str = "matchLabels: {app: widget, component: webhook}";
const SERVER_PORTS: &str = "        ports:\n        - {name: https";

/// Each case is a code, words of its message, and edits.
fn broken(severity: &str, cases: &[(&str, &str, &[&str])]) {
    for (code, words, edits) in cases {
        let work = Work::new();
        let input = widget_with(edits);
        work.generate("", &input)
            .says(&format!("warning[{code}]"))
            .says(words)
            .says("<stdin>:")
            .ok();
        let ran = work.run("bundle validate bundle --select-optional name=olm-v1");
        ran.says(&format!("{severity}[{code}]"))
            .says(words)
            .exits((severity == "error").into());
    }
}

fn base(spec: &str) -> String {
    format!("  minKubeVersion: =>   {spec}\n  minKubeVersion:")
}

fn annotation(line: &str) -> String {
    format!("    capabilities: =>     {line}\n    capabilities:")
}

fn config_map(metadata: &str) -> String {
    format!("+ {{apiVersion: v1, kind: ConfigMap, metadata: {metadata}}}")
}

#[test]
fn the_example_breaks_none() {
    let work = Work::new();
    work.generate("", &widget()).clean();
    work.run("bundle validate ./bundle --select-optional name=olm-v1")
        .clean()
        .says("widget-operator.v0.1.0 is valid");
}

#[test]
fn objects() {
    let long = format!("{{name: a, annotations: {{a: {}}}}}", "x".repeat(300_000));
    broken(
        "error",
        &[
            (
                "name-invalid",
                "ConfigMap `Bad_Name`",
                &[&config_map("{name: Bad_Name}")],
            ),
            (
                "name-invalid",
                "Service `1st`",
                &["+ {apiVersion: v1, kind: Service, metadata: {name: 1st}}"],
            ),
            (
                "name-invalid",
                "label `a b`",
                &[&config_map("{name: a, labels: {a b: c}}")],
            ),
            (
                "name-invalid",
                "label value `1+2`",
                &["labels: {app: widget} => labels: {app: 1+2}"],
            ),
            (
                "name-invalid",
                "annotation `a/b/c`",
                &[&annotation("a/b/c: d")],
            ),
            (
                "object-invalid",
                "is an integer",
                &[&config_map("{name: a, labels: {tier: 1}}")],
            ),
            ("object-invalid", "256 KiB", &[&config_map(&long)]),
        ],
    );
}

#[test]
fn the_csv() {
    broken(
        "error",
        &[
            (
                "name-invalid",
                "`replaces` `Old`",
                &[&base("replaces: Old")],
            ),
            (
                "csv-invalid",
                "replaces itself",
                &[&base("replaces: widget-operator.v0.1.0")],
            ),
            (
                "csv-invalid",
                "spec.displayName",
                &["  displayName: Widget Operator\n => "],
            ),
            (
                "csv-invalid",
                "`strategy` cannot be",
                &[&base("install: {strategy: helm}")],
            ),
            (
                "csv-invalid",
                "has no `verbs`",
                &[", verbs: [get, create, update] => "],
            ),
            (
                "csv-invalid",
                "has no `apiGroups`",
                &["apiGroups: [coordination.k8s.io],  => "],
            ),
            (
                "csv-invalid",
                "nonResourceURLs",
                &["apiGroups: [coordination.k8s.io], resources: [leases] => nonResourceURLs: [/x]"],
            ),
            (
                "csv-invalid",
                "lists `WATCH_NAMESPACE` twice",
                &["RELATED_IMAGE_AGENT => WATCH_NAMESPACE"],
            ),
            (
                "csv-invalid",
                "write `olm.skipRange`",
                &[&annotation("olm.skiprange: <0.1.0")],
            ),
            (
                "csv-invalid",
                "a JSON list",
                &[&annotation("olm.properties: none")],
            ),
            (
                "csv-invalid",
                "`minKubeVersion` cannot be",
                &["1.28.0 => v1.28"],
            ),
            (
                "csv-invalid",
                "widget-operator-v0.1.0-2",
                &[&base("release: '2'")],
            ),
            (
                "csv-invalid",
                "`release` cannot be",
                &[&base("release: '02'")],
            ),
            (
                "csv-invalid",
                "not an image reference",
                &["example.com/widget-agent:2.0 => $(IMAGE)"],
            ),
            (
                "install-modes",
                "no install mode",
                &["supported: true => supported: false"],
            ),
            ("install-modes", "`Own` is not", &["OwnNamespace => Own"]),
            (
                "install-modes",
                "listed twice",
                &["OwnNamespace => AllNamespaces"],
            ),
        ],
    );
    broken(
        "warning",
        &[(
            "skip-range-invalid",
            "<v0.1.0",
            &[&annotation("olm.skipRange: <v0.1.0")],
        )],
    );
}

#[test]
fn deployments() {
    let mount =
        |text: &str| format!("{SERVER_PORTS} =>         volumeMounts: [{text}]\n{SERVER_PORTS}");
    let volume = |text: &str| {
        format!(
            "      containers:\n      - name: server =>       volumes: [{text}]\n      containers:\n      - name: server"
        )
    };
    let olm_path = "{name: certs, mountPath: /tmp/k8s-webhook-server/serving-certs}";
    broken(
        "error",
        &[
            (
                "name-invalid",
                "Deployment `Manager`",
                &["name: widget-manager => name: Manager"],
            ),
            (
                "name-invalid",
                "container `the.server`",
                &["name: server => name: the.server"],
            ),
            (
                "deployment-invalid",
                "its own pods",
                &[&format!("{SERVER_SELECTOR} => matchLabels: {{app: other}}")],
            ),
            (
                "deployment-invalid",
                "has no image",
                &["        image: example.com/widget-webhook:0.1.0\n => "],
            ),
            (
                "deployment-invalid",
                "mounts `data`",
                &[&mount("{name: data, mountPath: /data}")],
            ),
        ],
    );
    broken(
        "warning",
        &[
            (
                "cert-mount-replaced",
                "OLM reserves",
                &[
                    &mount("{name: webhook-cert, mountPath: /tls}"),
                    &volume("{name: webhook-cert, secret: {secretName: own}}"),
                ],
            ),
            (
                "cert-mount-replaced",
                "read-only",
                &[&mount(olm_path), &volume("{name: certs, emptyDir: {}}")],
            ),
            (
                "cert-mount-replaced",
                "also removes",
                &[
                    &mount(&format!("{olm_path}, {{name: certs, mountPath: /tls}}")),
                    &volume("{name: certs, secret: {secretName: own}}"),
                ],
            ),
        ],
    );
    let ran = Work::new().generate(
        "",
        &std::fs::read(testdata("widget-operator/base.yaml")).unwrap(),
    );
    ran.says("warning[no-deployment]").ok();
}

#[test]
fn crds() {
    let size = |schema: &str| format!("size: {{type: integer, => size: {{{schema}");
    broken(
        "error",
        &[
            (
                "crd-invalid",
                "must be `gizmos.example.com`",
                &["plural: widgets => plural: gizmos"],
            ),
            (
                "crd-invalid",
                "spec.names.shortNames",
                &["plural: widgets => plural: widgets, shortNames: [W]"],
            ),
            (
                "crd-invalid",
                "spec.scope",
                &["scope: Namespaced => scope: Global"],
            ),
            (
                "crd-invalid",
                "api-approved",
                &["group: example.com => group: widgets.k8s.io"],
            ),
            (
                "crd-invalid",
                "exactly one",
                &["storage: false => storage: true"],
            ),
            (
                "crd-invalid",
                "different names",
                &["name: v1beta1 => name: v1"],
            ),
            (
                "crd-invalid",
                "each has a schema",
                &[
                    "openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true} => {}",
                ],
            ),
            (
                "crd-invalid",
                "preserveUnknownFields",
                &["  scope: =>   preserveUnknownFields: true\n  scope:"],
            ),
            (
                "crd-invalid",
                "additionalPrinterColumns",
                &[
                    "    storage: true =>     storage: true\n    additionalPrinterColumns: [{name: A, jsonPath: .a, type: text}]",
                ],
            ),
            (
                "crd-invalid",
                "as a webhook is given",
                &["strategy: Webhook => strategy: None"],
            ),
            (
                "crd-invalid",
                "conversionReviewVersions",
                &["      conversionReviewVersions: [v1]\n => "],
            ),
            (
                "crd-not-owned",
                "owns no version",
                &[
                    "served: true => served: false",
                    "served: true => served: false",
                ],
            ),
            ("crd-not-structural", "`size` has no `type`", &[&size("")]),
            (
                "crd-not-structural",
                "unknown type `int`",
                &[&size("type: int,")],
            ),
            (
                "crd-not-structural",
                "its `items`",
                &[&size("type: array,")],
            ),
            (
                "crd-not-structural",
                "`$ref`",
                &[&size("type: integer, $ref: other,")],
            ),
            (
                "crd-not-structural",
                "inside `allOf`",
                &[&size("type: integer, anyOf: [{default: 1}],")],
            ),
            (
                "crd-not-structural",
                "has both",
                &["required: [size] => additionalProperties: {type: string}"],
            ),
            (
                "crd-not-structural",
                "its root",
                &["{type: object, x-kub => {type: string, x-kub"],
            ),
        ],
    );
}

#[test]
fn examples() {
    let spec = |text: &str| format!("spec: {{size: 1, colour: red}} => spec: {text}");
    broken(
        "warning",
        &[
            (
                "example-mismatch",
                "`spec.size` is required",
                &[&spec("{}")],
            ),
            (
                "example-mismatch",
                "must be an integer",
                &[&spec("{size: one}")],
            ),
            ("example-mismatch", "`maximum: 10`", &[&spec("{size: 11}")]),
            (
                "example-mismatch",
                "`red` and `green`",
                &[&spec("{size: 1, colour: blue}")],
            ),
            (
                "example-mismatch",
                "must match",
                &[&spec("{size: 1, owner: X}")],
            ),
            (
                "example-mismatch",
                "`spec.shape` is not in the schema",
                &[&spec("{size: 1, shape: round}")],
            ),
        ],
    );
    let defaulted = widget_with(&[&spec("{owner: null}"), "minimum: 1 => default: 1"]);
    Work::new().generate("", &defaulted).clean();
}

#[test]
fn webhooks() {
    let rule = |group: &str, resource: &str| {
        format!(
            "{CHECK_RULE} => {{apiGroups: ['{group}'], apiVersions: [v1], operations: [CREATE], resources: ['{resource}']}}"
        )
    };
    let field = |text: &str| format!("failurePolicy: Ignore => {text}");
    let second_service = "+ {apiVersion: v1, kind: Service, metadata: {name: second}, spec: {selector: {component: webhook}, ports: [{port: 443, targetPort: 9444}]}}";
    let to_second = "widget-admission, namespace: widget-system, path: /check => second";
    broken(
        "error",
        &[
            (
                "webhook-duplicate",
                "check.widget",
                &["name: default.widget => name: check.widget"],
            ),
            (
                "name-invalid",
                "three parts",
                &["check.widget.example.com => check.widget"],
            ),
            (
                "name-invalid",
                "63 characters",
                &[&format!("check.widget => {}.widget", "x".repeat(50))],
            ),
            (
                "webhook-invalid",
                "sideEffects",
                &[&field("sideEffects: Some")],
            ),
            (
                "webhook-invalid",
                "failurePolicy",
                &[&field("failurePolicy: fail")],
            ),
            (
                "webhook-invalid",
                "timeoutSeconds",
                &[&field("timeoutSeconds: 31")],
            ),
            (
                "webhook-invalid",
                "admissionReviewVersions",
                &[&field("admissionReviewVersions: [v2]")],
            ),
            (
                "webhook-invalid",
                "webhookPath",
                &["path: /check => path: check"],
            ),
            (
                "webhook-invalid",
                "the operations",
                &["CREATE, UPDATE => create"],
            ),
            ("webhook-forbidden-rule", "group `*`", &[&rule("*", "pods")]),
            (
                "webhook-forbidden-rule",
                "operators.coreos.com",
                &[&rule("operators.coreos.com", "subscriptions")],
            ),
            (
                "webhook-forbidden-rule",
                "OLM refuses",
                &[&rule("admissionregistration.k8s.io", "*")],
            ),
            (
                "webhook-forbidden-rule",
                "OLM v1 refuses",
                &[&rule(
                    "admissionregistration.k8s.io",
                    "mutatingwebhookconfigurations",
                )],
            ),
            (
                "webhook-forbidden-rule",
                "OLM v1 refuses",
                &[&rule("olm.operatorframework.io", "clusterextensions")],
            ),
            (
                "webhook-port-conflict",
                "9444",
                &[second_service, to_second],
            ),
            (
                "webhook-unreachable",
                "port called `https`",
                &["name: https => name: tls"],
            ),
            (
                "webhook-unreachable",
                "no `matchLabels`",
                &[&format!(
                    "{SERVER_SELECTOR} => matchExpressions: [{{key: app, operator: Exists}}]"
                )],
            ),
            (
                "webhook-unreachable",
                "55 characters",
                &[&format!("name: widget-webhook => name: {}", "w".repeat(56))],
            ),
            (
                "conversion-install-mode",
                "OwnNamespace",
                &["supported: false => supported: true"],
            ),
            (
                "conversion-crd",
                "does not own",
                &[
                    "served: true => served: false",
                    "served: true => served: false",
                ],
            ),
            (
                "olm-v1-unsupported",
                "API services",
                &[&base(
                    "apiservicedefinitions: {owned: [{name: a, group: b.c, version: v1, kind: A}]}",
                )],
            ),
        ],
    );
    broken(
        "warning",
        &[
            (
                "webhook-selector-shared",
                "widget-manager",
                &[
                    &format!("{SERVER_SELECTOR} => matchLabels: {{app: widget}}"),
                    "targetPort: https => targetPort: 9443",
                ],
            ),
            (
                "service-name-taken",
                "widget-webhook-service",
                &["+ {apiVersion: v1, kind: Service, metadata: {name: widget-webhook-service}}"],
            ),
        ],
    );
    // Two ports of one pod work once each has its own number.
    let work = Work::new();
    work.generate(
        "--webhook-ports pod",
        &widget_with(&[second_service, to_second]),
    )
    .clean();
}

#[test]
fn size() {
    // Digits of a long-period sequence, which gzip can do little with.
    let noise = |count: u64| {
        (0..count)
            .map(|n| {
                format!(
                    "{:x}",
                    n.wrapping_mul(n ^ 0x9e37_79b9_7f4a_7c15)
                        .rotate_left(29)
                        .wrapping_mul(0x2545_f491_4f6c_dd1d)
                )
            })
            .collect::<String>()
    };
    let data = |text: String| {
        format!(
            "+ {{apiVersion: v1, kind: ConfigMap, metadata: {{name: big}}, data: {{a: x{text}}}}}"
        )
    };
    broken(
        "error",
        &[("bundle-too-large", "1024 KiB", &[&data(noise(100_000))])],
    );
    broken(
        "warning",
        &[(
            "bundle-nearly-too-large",
            "% of OLM's limit",
            &[&data(noise(79_000))],
        )],
    );
    Work::new()
        .generate("", &widget_with(&[&data("ab".repeat(1 << 20))]))
        .clean();
}
