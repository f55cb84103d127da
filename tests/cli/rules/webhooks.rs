//! Webhooks that never answer, or are never asked.

use super::*;

const PORT: &str = "{name: https, containerPort: 9443}";

fn targeting(port: &str) -> String {
    format!("{{port: 443, targetPort: https}} => {{port: 443{port}}}")
}

#[test]
fn ports() {
    let code = "webhook-port-unserved";
    assert_warning(
        code,
        "port 443 of Deployment `widget-webhook`",
        &[&targeting("")],
    );
    assert_warning(
        code,
        "declares port 9443",
        &[&targeting(", targetPort: 8443")],
    );

    let ran = Work::new().generate("", &widget_with(&[&targeting(", targetPort: 8443")]));
    ran.says("- {port: 443, targetPort: 8443}");

    assert_warning(
        code,
        "port 443",
        &[
            &targeting(""),
            &in_server("args: ['--api=https://example.com:443']"),
        ],
    );
    let metrics = format!("{PORT} => {PORT}\n        - {{name: metrics, containerPort: 8080}}");
    assert_warning(
        code,
        "port 8080",
        &[&targeting(", targetPort: metrics"), &metrics],
    );

    // A program may listen on a port that its pod does not declare.
    let usual = targeting(", targetPort: 9443");
    let declaring = |port: &str| format!("{PORT} => {port}");
    assert_quiet(&[&usual, &declaring("{name: https, containerPort: 8443}")]);
    assert_quiet(&[
        &targeting(""),
        &declaring("{name: metrics, containerPort: 8443}"),
    ]);
    assert_quiet(&[&targeting(""), &in_server("args: ['--listen=:443']")]);
    assert_warning(
        code,
        "8443",
        &[&usual, &declaring("{name: webhook, containerPort: 8443}")],
    );

    assert_warning(
        code,
        "listen on 9444",
        &[&in_server("args: [--webhook-port=9444]")],
    );
    assert_quiet(&[&in_server("args: [--webhook-port=9443]")]);
    assert_quiet(&[&in_server("args: [--webhook-service-port=443]")]);
}

#[test]
fn switched_off() {
    let code = "webhook-switched-off";
    for off in [
        "env: [{name: ENABLE_WEBHOOKS, value: 'false'}]",
        "env: [{name: WIDGET_WEBHOOK_ENABLED, value: 'false'}]",
        "args: [--disable-webhooks]",
        "args: [--webhook-port=-1]",
        "args: [--enable-webhooks, --enable-webhooks=false]",
        "args: [--enable-conversion-webhook=false]",
    ] {
        assert_warning(code, "turns off the server", &[&in_server(off)]);
    }
    for harmless in [
        "--enable-webhooks",
        "--disable-webhooks=false",
        "--enable-pod-webhook=false",
        "--webhooks=false, --mutating-webhook, --validating-webhook, --conversion-webhook",
    ] {
        assert_quiet(&[&in_server(&format!("args: [{harmless}]"))]);
    }
    let elsewhere = "- {name: WATCH_NAMESPACE => - {name: ENABLE_WEBHOOKS, value: 'false'}\n        - {name: WATCH_NAMESPACE";
    assert_quiet(&[elsewhere]);
}

#[test]
fn server_without_entry() {
    let code = "webhook-undeclared";
    let in_manager = |field: &str| format!("        env:\n =>         {field}\n        env:\n");
    let port = in_manager("ports: [{name: webhook-server, containerPort: 9443}]");
    assert_warning(code, "Deployment `widget-manager`", &[&port]);
    let path = in_manager("args: [--webhook-cert-path=/tmp/k8s-webhook-server/serving-certs]");
    assert_warning(code, "Deployment `widget-manager`", &[&path]);

    assert_quiet(&[&port, &in_manager("args: [--enable-webhooks=false]")]);
    assert_quiet(&[&port, &in_manager("args: [--webhook-port=0]")]);
    let on = "- {name: WATCH_NAMESPACE => - {name: ENABLE_WEBHOOKS, value: 'true'}\n        - {name: WATCH_NAMESPACE";
    assert_warning(code, "Deployment `widget-manager`", &[on]);
    let password = "      containers:\n =>       volumes: [{name: own, secret: {secretName: database}}]\n      containers:\n";
    assert_warning(code, "Deployment `widget-manager`", &[&port, password]);
    let scratch =
        "      containers:\n =>       volumes: [{name: own, emptyDir: {}}]\n      containers:\n";
    assert_quiet(&[
        &port,
        scratch,
        &in_manager("volumeMounts: [{name: own, mountPath: /tmp}]"),
    ]);
}

#[test]
fn certificate_paths() {
    let code = "cert-file-missing";
    let args = |args: &str| in_server(&format!("args: [{args}]"));
    assert_warning(
        code,
        "no volume is mounted",
        &[&args("--webhook-cert-path=/etc/tls")],
    );
    assert_warning(code, "`/tls/a.crt`", &[&args("--tls-cert-file=/tls/a.crt")]);

    assert_quiet(&[&args("--cert-dir=/tmp/k8s-webhook-server/serving-certs/")]);
    assert_quiet(&[&args("--database-cert=/etc/database.crt")]);
    assert_quiet(&[&args("--tls-ca-file=/etc/ssl/roots.pem")]);
}

/// The edit that gives another rule to the mutating webhook, which fails closed.
fn guarding(group: &str, version: &str, operation: &str, resource: &str) -> String {
    format!(
        "[example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets] => \
         ['{group}'], apiVersions: [{version}], operations: [{operation}], resources: ['{resource}']"
    )
}

#[test]
fn deadlocks_through_subresources() {
    let code = "webhook-deadlock";
    let spared = "  sideEffects: None =>   sideEffects: None\n  objectSelector: \
                  {matchExpressions: [{key: app, operator: NotIn, values: [widget]}]}";
    let opt_in =
        "  sideEffects: None =>   sideEffects: None\n  objectSelector: {matchLabels: {check: me}}";
    for (rule, step) in [
        (
            guarding("", "v1", "CREATE", "pods/binding"),
            "`pods/binding`",
        ),
        (guarding("", "v1", "CREATE", "pods/*"), "`pods/binding`"),
        (
            guarding("", "v1", "CREATE", "serviceaccounts/token"),
            "`serviceaccounts/token`",
        ),
        (
            guarding("discovery.k8s.io", "v1", "UPDATE", "*"),
            "`endpointslices`",
        ),
    ] {
        assert_warning(code, step, &[&rule, spared]);
        assert_quiet(&[&rule, opt_in]);
    }

    let status = guarding("", "v1", "UPDATE", "*/status");
    assert_warning(code, "`pods/status`", &[&status]);
    assert_quiet(&[&status, spared]);
    assert_quiet(&[&guarding("", "v1", "CREATE", "pods/eviction")]);
    assert_quiet(&[&guarding("apps", "v1", "UPDATE", "replicasets/status")]);
}

#[test]
fn rules_that_match_nothing() {
    let code = "webhook-rule-unmatched";
    let rule = |group, version, resource| guarding(group, version, "CREATE", resource);
    assert_warning(
        code,
        "plural, `widgets`",
        &[&rule("example.com", "v1", "widget")],
    );
    assert_warning(
        code,
        "does not serve `v2`",
        &[&rule("example.com", "v2", "widgets")],
    );
    assert_warning(
        code,
        "write `example.com`",
        &[&rule("example.con", "v1", "widgets")],
    );
    assert_warning(
        code,
        "write `example.com`",
        &[&rule("example", "v1", "widgets")],
    );
    assert_warning(
        code,
        "scope",
        &["operations: [CREATE], => operations: [CREATE], scope: Cluster,"],
    );

    assert_warning(
        code,
        "write `example.com`",
        &[&rule("widgets.example.com", "v1", "widgets")],
    );
    assert_warning(code, "write `example.com`", &[&rule("", "v1", "widgets")]);
    assert_warning(
        code,
        "does not serve `v2`",
        &[&rule("example.com", "v2", "*")],
    );
    assert_warning(
        code,
        "no such subresource",
        &[&rule("example.com", "v1", "widgets/status")],
    );

    assert_quiet(&[&rule("example.com", "'*'", "*")]);
    assert_quiet(&[&rule("example.com", "v1beta1", "widgets/*")]);
    assert_quiet(&[&rule("shop.test", "v1", "widgets")]);
    // Rights on a resource show that it exists, although the bundle does not ship its CRD.
    let granted = "resources: [widgets], verbs => resources: [widgets, gizmos], verbs";
    assert_quiet(&[&rule("example.com", "v1", "gizmos"), granted]);
}

fn policy(name: &str, spec: &str) -> String {
    format!(
        "+ {{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {{name: {name}}}, spec: {{{spec}}}}}"
    )
}

#[test]
fn network_policies() {
    let letting_in = |rule: &str| policy("in", &format!("podSelector: {{}}, ingress: [{rule}]"));
    for closed in [
        "",
        "{ports: [{port: 443}]}",
        "{ports: [{port: 9443, protocol: UDP}]}",
        "{from: [{podSelector: {}}]}",
    ] {
        assert_warning("webhook-shut-out", "port 9443", &[&letting_in(closed)]);
    }
    for open in [
        "{}",
        "{ports: [{port: https}]}",
        "{ports: [{port: 9000, endPort: 9500}]}",
        "{ports: [{protocol: TCP}], from: [{ipBlock: {cidr: 10.0.0.0/8}}]}",
    ] {
        assert_quiet(&[&letting_in(open)]);
    }

    assert_quiet(&[
        &policy("none", "podSelector: {}"),
        &letting_in("{ports: [{port: 9443}]}"),
    ]);
    let metrics = policy(
        "a-metrics",
        "podSelector: {}, ingress: [{ports: [{port: 8443}]}]",
    );
    let mistaken = letting_in("{ports: [{port: 443}]}");
    assert_warning(
        "webhook-shut-out",
        "NetworkPolicy `in`",
        &[&metrics, &mistaken],
    );
    assert_quiet(&[&policy("out", "podSelector: {}, policyTypes: [Egress]")]);
    assert_quiet(&[&policy(
        "other",
        "podSelector: {matchLabels: {component: manager}}",
    )]);
}

#[test]
fn shipped_service_with_olms_name() {
    let shipping = |ports: &str| {
        format!(
            "+ {{apiVersion: v1, kind: Service, metadata: {{name: widget-webhook-service}}, \
             spec: {{selector: {{component: webhook}}, ports: [{ports}]}}}}"
        )
    };
    assert_error(
        "webhook-unreachable",
        "lacks port 443",
        &[&shipping("{port: 8443}")],
    );
    assert_error(
        "webhook-unreachable",
        "lacks port 443",
        &[&shipping("{name: metrics, port: 8443}")],
    );
    assert_warning(
        "service-name-taken",
        "target 8443",
        &[&shipping("{port: 443, targetPort: 8443}")],
    );

    let same = shipping("{port: 443, targetPort: 9443}");
    let work = generate_with_warning("service-name-taken", "merges the two", &[&same]);
    work.run(VALIDATE_FOR_V1)
        .says("warning[olm-v1-unsupported]")
        .ok();
}
