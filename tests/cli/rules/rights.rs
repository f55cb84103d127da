//! Operators that run, and cannot act.

use super::*;

const LEASE_VERBS: &str = "verbs: [get, create, update]";
const NO_LEASES: &str = "[coordination.k8s.io], resources: [leases] => [''], resources: [events]";
const CONFIG_MAP_LOCK: &str =
    "[coordination.k8s.io], resources: [leases] => [''], resources: [configmaps]";

fn binding_to(role: &str) -> String {
    format!(
        "{{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {{name: more}}, \
         roleRef: {{kind: ClusterRole, name: {role}}}, subjects: [{{kind: ServiceAccount, name: widget}}]}}"
    )
}

#[test]
fn leader_election() {
    let code = "lease-forbidden";
    for on in [
        "args: [--leader-elect]",
        "args: [--enable-leader-election=true]",
        "command: [sh, -c, 'exec /manager -leaderElection']",
        "env: [{name: WIDGET_LEADER_ELECTION_ENABLED, value: 'true'}]",
    ] {
        assert_warning(code, "account `widget`", &[NO_LEASES, &in_server(on)]);
        assert_quiet(&[&in_server(on)]);
    }
    for off in [
        "--leader-elect=false",
        "--disable-leader-election",
        "--leader-elect, --leader-elect=false",
        "--leader-election-id=widget",
    ] {
        assert_quiet(&[NO_LEASES, &in_server(&format!("args: [{off}]"))]);
    }

    let on = in_server("args: [--leader-elect]");
    assert_warning(
        code,
        "may not `update`",
        &[&on, &format!("{LEASE_VERBS} => verbs: [get, create]")],
    );
    let named = format!("{LEASE_VERBS} => resourceNames: [widget], {LEASE_VERBS}");
    assert_warning(code, "may not `create`", &[&on, &named]);

    let sidecar = "      - name: server =>       - {name: helper, image: example.com/helper:1, \
                   args: [--leader-elect=false]}\n      - name: server";
    assert_warning(code, "`leases`", &[&on, NO_LEASES, sidecar]);
    assert_warning(code, "`leases`", &[&on, CONFIG_MAP_LOCK]);
    assert_quiet(&[
        &in_server("args: [--enable-leader-election]"),
        CONFIG_MAP_LOCK,
    ]);

    let aggregated = "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: gathered}, \
                      aggregationRule: {clusterRoleSelectors: [{matchLabels: {for: widget}}]}}";
    let work = Work::new();
    work.generate("", &widget_with(&[&on, NO_LEASES, aggregated]))
        .says(code)
        .ok();
    work.write("bundle/manifests/more.yaml", binding_to("view"));
    work.run(VALIDATE).says(code);
    for role in ["from-the-cluster", "gathered"] {
        work.write("bundle/manifests/more.yaml", binding_to(role));
        assert!(!work.run(VALIDATE).ok().err.contains(code));
    }
}

#[test]
fn own_api() {
    let code = "own-api-forbidden";
    let rule = "apiGroups: [example.com], resources: [widgets], verbs";
    let granting = |group: &str, resource: &str| {
        format!("{rule} => apiGroups: ['{group}'], resources: ['{resource}'], verbs")
    };
    assert_warning(
        code,
        "`widgets.example.com`",
        &[&granting("example.com", "widget")],
    );
    assert_warning(
        code,
        "`widgets.example.com`",
        &[&granting("example.org", "widgets")],
    );
    assert_quiet(&[&granting("example.com", "*")]);
    assert_quiet(&[&granting("*", "*")]);

    let stray = "{kind: ServiceAccount, name: widget, => {kind: ServiceAccount, name: manager,";
    assert_warning(code, "in ClusterRoleBinding `widget-editing`", &[stray]);
}

#[test]
fn watched_namespaces() {
    let code = "watch-namespace-fixed";
    let own = "valueFrom: {fieldRef: {fieldPath: metadata.namespace}}";
    let direct = in_server(&format!("env: [{{name: WATCH_NAMESPACES, {own}}}]"));
    assert_quiet(&[&direct]);
    let untold = "name: WATCH_NAMESPACE, => name: OTHER,";
    assert_warning(code, "`AllNamespaces` mode", &[untold, &direct]);
    let copied = format!("env: [{{name: OWN, {own}}}, {{name: WATCH_NAMESPACES, value: $(OWN)}}]");
    assert_warning(code, "`AllNamespaces` mode", &[untold, &in_server(&copied)]);

    let flag = in_server("args: ['--watch-namespace=$(OWN)']");
    let variable = in_server(&format!("env: [{{name: OWN, {own}}}]"));
    assert_warning(code, "`--watch-namespace`", &[untold, &flag, &variable]);

    // `generate bundle` corrects the usual name, so only a finished bundle can be wrong about it.
    let work = Work::new();
    work.generate("", &widget()).clean();
    let csv = "bundle/manifests/widget-operator.clusterserviceversion.yaml";
    work.edit(
        csv,
        &["metadata.annotations['olm.targetNamespaces'] => metadata.namespace"],
    );
    work.run(VALIDATE).says(code).ok();
    work.edit(
        csv,
        &[
            "type: AllNamespaces => type: Other",
            "type: OwnNamespace => type: AllNamespaces",
            "type: Other => type: OwnNamespace",
        ],
    );
    assert!(!work.run(VALIDATE).err.contains(code));
}

/// The example operator without its CRD and samples, as a chart with CRDs turned off renders it.
fn without_crds(edits: &[&str]) -> Ran {
    let files = ["manager.yaml", "rbac.yaml", "webhook.yaml"];
    let read = |file| std::fs::read_to_string(testdata("widget-operator").join(file)).unwrap();
    let input = edited(&files.map(read).join("---\n"), edits);
    Work::new().generate("", &input).ok()
}

#[test]
fn crds_left_out() {
    let code = "warning[no-crds]";
    without_crds(&[]).says(code).says("`widgets.example.com`");

    let on_ingresses =
        "{apiGroups: [example.com], apiVersions => {apiGroups: [networking.k8s.io], apiVersions";
    let built_in = [on_ingresses, on_ingresses];
    assert!(!without_crds(&built_in).err.contains(code));
    let status = "resources: [widgets], verbs => resources: [widgets/status], verbs";
    without_crds(&[on_ingresses, on_ingresses, status]).says(code);

    let granting = |group: &str, resource: &str| {
        let rule = format!(
            "[example.com], resources: [widgets], verbs => [{group}], resources: ['{resource}'], verbs"
        );
        without_crds(&[on_ingresses, on_ingresses, &rule])
            .err
            .contains(code)
    };
    assert!(granting("widgets.k8s.io", "widgets/finalizers"));
    assert!(granting("api.widget.io", "*"));
    assert!(!granting("monitoring.coreos.com", "*"));
    assert!(!granting("gateway.networking.k8s.io", "gateways/status"));

    let installs = "rules:\n => rules:\n- {apiGroups: [apiextensions.k8s.io], \
                    resources: [customresourcedefinitions], verbs: [create]}\n";
    assert!(!without_crds(&[installs]).err.contains(code));
    let requires = "+ {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, \
                    metadata: {name: widget-operator.v0.0.0}, spec: {customresourcedefinitions: \
                    {required: [{name: widgets.example.com, version: v1, kind: Widget}]}}}";
    assert!(!without_crds(&[requires]).err.contains(code));
}

#[test]
fn monitors() {
    let native =
        in_base("nativeAPIs: [{group: monitoring.coreos.com, version: v1, kind: ServiceMonitor}]");
    let service = "+ {apiVersion: v1, kind: Service, metadata: {name: metrics, labels: {app: widget}}, \
                   spec: {selector: {component: manager}, ports: [{port: 8443}]}}";
    let monitor = |app: &str, fields: &str| {
        format!(
            "+ {{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {{name: watch}}, \
             spec: {{selector: {{matchLabels: {{app: {app}}}}}, {fields}}}}}"
        )
    };
    let tls = |more: &str| {
        format!("endpoints: [{{tlsConfig: {{serverName: metrics.widget-system.svc{more}}}}}]")
    };
    let only_in = |namespace: &str| format!("namespaceSelector: {{matchNames: [{namespace}]}}");

    for fields in [tls(""), only_in("widget-system")] {
        let words = "ServiceMonitor `watch` names the namespace `widget-system`";
        assert_warning(
            "namespace-fixed",
            words,
            &[&native, service, &monitor("widget", &fields)],
        );
    }
    assert_quiet(&[
        &native,
        service,
        &monitor("widget", &tls(", insecureSkipVerify: true")),
    ]);
    assert_quiet(&[&native, service, &monitor("dns", &only_in("kube-system"))]);
}
