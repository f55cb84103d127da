//! From an APIService to its entry in the CSV.

use serde_json::{Value, json};

use crate::generate::certificates::certificate;
use crate::support::*;

const FOR_V0: &str = "--allow olm-v1-unsupported";
const NO_ENTRY: &str = "{group: gauges.example.com, version: v1, name: gauges, kind: Gauge} => ";
const NO_PODS: &str = "selector: {component: gauges} => selector: {component: dials}";
const UNVERIFIED: &str = "  versionPriority: =>   insecureSkipTLSVerify: true\n  versionPriority:";

fn generate(flags: &str, edits: &[&str]) -> (Work, Ran) {
    let work = Work::new();
    let ran = work.generate(&format!("{FOR_V0} {flags}"), &gauges_with(edits));
    (work, ran)
}

/// The Deployment and port of each entry, after a run without a finding.
fn servers(flags: &str, edits: &[&str]) -> Value {
    let (work, ran) = generate(flags, edits);
    ran.clean();
    servers_in(&work)
}

fn servers_in(work: &Work) -> Value {
    let csv = work.yaml(CSV);
    let entries = csv["spec"]["apiservicedefinitions"]["owned"].as_array();
    let server = |entry: &Value| json!([entry["deploymentName"], entry["containerPort"]]);
    entries.into_iter().flatten().map(server).collect()
}

fn in_entry(fields: &str) -> String {
    format!("name: gauges, kind: Gauge => name: gauges, kind: Gauge, {fields}")
}

fn with_args(args: &str) -> String {
    format!("      - name: gauges\n =>       - name: gauges\n        args: [{args}]\n")
}

/// Mounts each Secret in the API server's pod, at `/NAME`.
fn mounting(secrets: &[&str]) -> String {
    let mut volumes = String::new();
    let mut mounts = String::new();
    for name in secrets {
        volumes += &format!("{{name: {name}, secret: {{secretName: {name}}}}},");
        mounts += &format!("{{name: {name}, mountPath: /{name}}},");
    }
    let server = "      containers:\n      - name: gauges\n";
    format!("{server} =>       volumes: [{volumes}]\n{server}        volumeMounts: [{mounts}]\n")
}

#[test]
fn an_entry_gets_its_deployment_and_the_port_of_the_pod() {
    let filled = json!([["widget-gauges", 6443]]);
    assert_eq!(servers("", &[]), filled);
    assert_eq!(servers("--webhook-ports service", &[]), filled);
    assert_eq!(
        servers("", &[&in_entry("deploymentName: widget-gauges")]),
        filled
    );
    assert_eq!(servers("", &[&in_entry("containerPort: 6443")]), filled);

    let second_port = "  - {port: 443, targetPort: api} =>   - {name: a, port: 443, targetPort: api}\n  - {name: b, port: 8443}";
    let called = "service: {name: gauge-api, => service: {port: 8443, name: gauge-api,";
    assert_eq!(
        servers("", &[second_port, called]),
        json!([["widget-gauges", 8443]])
    );

    let second_kind = "kind: Gauge} => kind: Gauge}, {group: gauges.example.com, version: v1, name: dials, kind: Dial}";
    assert_eq!(servers("", &[second_kind]), json!([filled[0], filled[0]]));
}

#[test]
fn a_complete_entry_stays() {
    let complete = in_entry("deploymentName: widget-gauges, containerPort: 6443");
    assert_eq!(
        servers("", &[&complete, NO_PODS]),
        json!([["widget-gauges", 6443]])
    );

    let on_443 = "containerPort: 6443 => containerPort: 443";
    let named = in_entry("deploymentName: widget-gauges");
    assert_eq!(
        servers("", &[on_443, &named]),
        json!([["widget-gauges", null]])
    );
}

#[test]
fn an_entry_that_disagrees_is_kept_and_reported() {
    let (work, ran) = generate("", &[&in_entry("containerPort: 443")]);
    ran.says("warning[api-service-mismatch]")
        .says("set `containerPort: 6443`")
        .ok();
    assert_eq!(servers_in(&work), json!([["widget-gauges", 443]]));

    let (work, ran) = generate("", &[&in_entry("deploymentName: widget-manager")]);
    ran.says("set `deploymentName: widget-gauges`").ok();
    assert_eq!(servers_in(&work), json!([["widget-manager", null]]));
}

#[test]
fn without_an_entry_nothing_is_made_up() {
    for edits in [&[NO_ENTRY][..], &[NO_ENTRY, NO_PODS]] {
        let (work, ran) = generate("", edits);
        let ran = ran.says("warning[api-service-undescribed]").ok();
        let ran = ran.says("config/manifests/bases/widget-operator.clusterserviceversion.yaml");
        ran.says("{group: gauges.example.com, version: v1, kind: KIND, name: PLURAL}");
        assert_eq!(servers_in(&work), json!([]));
    }
    // OLM would make no Secret for that Deployment.
    let (work, ran) = generate("--adopt-certs", &[NO_ENTRY, &mounting(&["tls"])]);
    ran.ok();
    assert!(!work.read(CSV).contains("widget-gauges-service-cert"));
}

#[test]
fn a_missing_entry_tells_of_the_roles_that_come_with_it() {
    let account = "serviceAccountName: widget\n      containers:\n      - name: gauges => \
                   serviceAccountName: gauges\n      containers:\n      - name: gauges";
    let binding = "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: more}, \
                   roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:auth-delegator'}, \
                   subjects: [{kind: ServiceAccount, name: gauges, namespace: widget-system}]}";
    let (_, ran) = generate("", &[NO_ENTRY, account, binding]);
    ran.says("[builtin-role-lost]")
        .says("OLM then binds account `gauges`");
    let (_, ran) = generate("", &[account, binding]);
    assert!(!ran.ok().err.contains("[builtin-role-lost]"));
    let (_, ran) = generate("", &[NO_ENTRY, account]);
    assert!(!ran.ok().err.contains("OLM then binds"));
}

#[test]
fn broken_chains() {
    let breaks =
        |edit: &str, finding: &str, words: &str| generate("", &[edit]).1.says(finding).says(words);
    breaks(
        NO_PODS,
        "error[webhook-no-deployment]",
        "serves the API service",
    )
    .exits(1);
    let elsewhere = "service: {name: gauge-api => service: {name: gone";
    breaks(
        elsewhere,
        "error[webhook-no-service]",
        "API service `v1.gauges",
    )
    .exits(1);
    let other_port = "port: 443, targetPort: api => port: 444, targetPort: api";
    breaks(
        other_port,
        "warning[webhook-default-port]",
        "`spec.service.port`",
    )
    .ok();
    let undeclared = "targetPort: api => targetPort: gone";
    breaks(undeclared, "warning[webhook-default-port]", "is 443").ok();
}

#[test]
fn its_certificate_is_adopted() {
    let issued = certificate("own", "gauge-api.widget-system.svc");
    let edits = [mounting(&["own"]), issued];
    let edits = [edits[0].as_str(), &edits[1]];
    generate("", &edits)
        .1
        .says("warning[secret-missing]")
        .says("--adopt-certs");

    let (work, ran) = generate("--adopt-certs --deny warnings", &edits);
    ran.says("`widget-gauges-service-cert` in place of `own`")
        .ok();
    assert!(
        work.read(CSV)
            .contains("secretName: widget-gauges-service-cert")
    );

    let (_, ran) = generate("--adopt-certs", &[&mounting(&["metrics-tls"])]);
    ran.says("in place of `metrics-tls`").ok();
}

#[test]
fn a_server_that_reads_olms_folder_keeps_its_other_certificates() {
    let args = with_args("--cert-dir=/apiserver.local.config/certificates");
    let (work, ran) = generate("--adopt-certs", &[&mounting(&["tls"]), &args]);
    assert!(!ran.ok().err.contains("cert-adopted"));
    assert!(work.read(CSV).contains("secretName: tls"));
}

#[test]
fn webhooks_and_an_api_in_one_pod_each_give_up_a_certificate() {
    let hook = "+ {apiVersion: v1, kind: Service, metadata: {name: hooks}, spec: {selector: {component: gauges}, ports: [{port: 443, targetPort: 9443}]}}";
    let edits = [
        hook,
        "service: {name: widget-admission => service: {name: hooks",
        &mounting(&["one", "two"]),
        &certificate("one", "hooks.widget-system.svc"),
        &certificate("two", "gauge-api.widget-system.svc"),
    ];
    let (_, ran) = generate("--adopt-certs --deny warnings", &edits);
    ran.says("in place of `one`").says("in place of `two`").ok();
}

#[test]
fn a_server_that_signs_for_itself() {
    let (_, ran) = generate("", &[UNVERIFIED, &with_args("--cert-dir=/tmp")]);
    ran.says("warning[api-service-self-signed]").ok();

    let (_, ran) = generate("", &[NO_ENTRY, UNVERIFIED, &with_args("--cert-dir=/tmp")]);
    ran.says("warning[api-service-self-signed]").ok();
    let (_, ran) = generate("", &[NO_ENTRY, UNVERIFIED]);
    assert!(!ran.ok().err.contains("api-service-self-signed"));

    let olms =
        "--cert-dir=/tmp, --tls-cert-file=/apiserver.local.config/certificates/apiserver.crt";
    generate("", &[UNVERIFIED, &with_args(olms)]).1.clean();
    generate("", &[UNVERIFIED]).1.clean();
}

#[test]
fn kinds_share_one_rendered_api_service() {
    let stale = "owned: [{group: gauges => owned: [{group: gauges.example.com, version: v1, name: dials, kind: Dial, deploymentName: widget-manager}, {group: gauges";
    let (work, ran) = generate("", &[stale]);
    ran.clean();
    let rendered = work.run("bundle render bundle --olm v0 --namespace operators -o json");
    let list: Value = serde_json::from_str(&rendered.ok().out).unwrap();
    let items = list["items"].as_array().unwrap().iter();
    let apis = items.filter(|item| item["kind"] == "APIService");
    let services: Value = apis.map(|api| api["spec"]["service"].clone()).collect();
    let last = json!({"name": "widget-gauges-service", "namespace": "operators", "port": 6443});
    assert_eq!(services, json!([last]));
}

#[test]
fn its_chain_is_explained() {
    let explain = |flags: &str, edits: &[&str]| {
        let words = format!("explain webhooks {flags}");
        Ran::of(&mut Work::new().command(&words, gauges_with(edits))).clean()
    };
    explain("", &[NO_ENTRY])
        .says("apiservice v1.gauges.example.com  /apis/gauges.example.com/v1\n")
        .says("container gauges, port 6443 (api)")
        .says("volume apiservice-cert at /apiserver.local.config/certificates");
    explain("", &[NO_PODS]).says("BROKEN: the selector matches no pods");
    explain("-o mermaid", &[]).says("1 API service");
}

#[test]
fn validate_holds_it_to_the_rules_of_webhooks() {
    let validate = |edits: &[&str]| {
        let (work, ran) = generate("", edits);
        ran.ok();
        work.run("bundle validate bundle --allow example-missing")
    };
    validate(&[]).clean();
    validate(&["kind: Gauge} => kind: ''}"])
        .says("has no `kind`")
        .exits(1);
    validate(&[&in_entry("containerPort: 70000")])
        .says("at most 65535")
        .exits(1);

    let selector = "matchLabels: {app: widget, component: gauges}";
    let by_expression =
        format!("{selector} => matchExpressions: [{{key: component, operator: Exists}}]");
    validate(&[&by_expression])
        .says("error[webhook-unreachable]")
        .says("API service `v1.gauges.example.com`");
    validate(&[&format!("{selector} => matchLabels: {{app: widget}}")])
        .says("sends some API service calls there");

    let renamed = "{name: gauge-api, => {name: widget-gauges-service,";
    let work = Work::new();
    work.generate("", &gauges_with(&[renamed, renamed])).ok();
    work.run("bundle validate bundle")
        .says("lacks port 6443")
        .exits(1);
    validate(&[&mounting(&["apiservice-cert"])]).says("warning[cert-mount-replaced]");

    let by_openshift = "metadata: {name: gauge-api, => metadata: {annotations: {service.beta.openshift.io/serving-cert-secret-name: own}, name: gauge-api,";
    validate(&[by_openshift, &mounting(&["own"])])
        .says("serves with the certificate in Secret `own`");
}

#[test]
fn its_example_comes_from_the_settings() {
    let (work, _) = generate("", &[]);
    let ran = work
        .run("bundle validate bundle")
        .says("Gauge has no example");
    ran.says("set `alm-examples` under `csv.annotations`");

    let example = json!([{"apiVersion": "gauges.example.com/v1", "kind": "Gauge", "metadata": {"name": "a"}}]);
    let settings = format!("csv: {{annotations: {{alm-examples: '{example}'}}}}");
    work.write("bundlesmith.yaml", settings);
    work.generate(FOR_V0, &gauges_with(&[])).ok();
    let printed = work.run("bundle validate bundle").ok().err;
    assert!(!printed.contains("Gauge has no example"), "{printed}");
}
