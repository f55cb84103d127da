//! Which findings come with a safe fix, an unsafe one, or only a sentence.

use serde_json::Value;

use super::*;

#[derive(Debug, PartialEq)]
enum Offer {
    Safe,
    Unsafe,
    Sentence,
}

/// Returns what the first finding with this code offers.
#[track_caller]
fn offer(code: &str, flags: &str, edits: &[&str]) -> Offer {
    let ran = Work::new().generate(&format!("-o json {flags}"), &widget_with(edits));
    let printed: Value = serde_json::from_str(&ran.out).unwrap();
    let mut findings = printed["findings"].as_array().unwrap().iter();
    let Some(finding) = findings.find(|it| it["code"] == code) else {
        panic!("no `{code}` in {}", ran.out);
    };
    match finding["edit"]["safe"].as_bool() {
        Some(true) => Offer::Safe,
        Some(false) => Offer::Unsafe,
        None => Offer::Sentence,
    }
}

#[test]
fn a_namespace_that_may_be_meant_is_left_to_the_author() {
    let foreign = in_server("args: [--url=http://prometheus.widget-system.svc]");
    assert_eq!(offer("namespace-fixed", "", &[&foreign]), Offer::Unsafe);

    let vault = in_server("env: [{name: VAULT_NAMESPACE, value: widget-system}]");
    assert_eq!(offer("namespace-fixed", "", &[&vault]), Offer::Unsafe);

    let manager = "name: widget-manager\n  namespace: ";
    let shared = format!("{manager}widget-system => {manager}kube-system");
    let named = in_server("args: [--lease-namespace=kube-system]");
    assert_eq!(
        offer("namespace-fixed", "", &[&shared, &named]),
        Offer::Unsafe
    );
}

#[test]
fn a_service_is_renamed_safely_only_with_the_port_that_olm_gives_it() {
    let address = in_server("args: ['--host=widget-admission:443']");
    assert_eq!(offer("name-replaced", "", &[&address]), Offer::Safe);
    assert_eq!(
        offer("name-replaced", "--webhook-ports pod", &[&address]),
        Offer::Unsafe
    );
}

#[test]
fn a_program_that_writes_the_secret_is_not_pointed_at_olms() {
    let named = in_server("args: [--cert-secret=widget-tls]");
    let mount = in_server("volumeMounts: [{name: tls, mountPath: /tls}]");
    let volume = server_volumes("{name: tls, secret: {secretName: widget-tls}}");
    let writing = granted("{apiGroups: [''], resources: [secrets], verbs: [update]}");
    let provided = "+ {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, \
                    spec: {secretName: widget-tls}}";
    let offer_with = |more: &[&str]| {
        let edits = [&[&named[..], &mount, &volume], more].concat();
        offer("name-replaced", "--adopt-certs", &edits)
    };
    assert_eq!(offer_with(&[]), Offer::Safe);
    assert_eq!(offer_with(&[&writing, provided]), Offer::Unsafe);
    assert_eq!(offer_with(&[&writing]), Offer::Sentence);
}

#[test]
fn a_lost_opt_in_has_no_edit_since_failing_open_would_hide_it() {
    let opt_in = "[example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]} => \
                  [''], apiVersions: [v1], operations: [CREATE], resources: [services]}\n  \
                  namespaceSelector: {matchLabels: {inject: now}}";
    assert_eq!(offer("webhook-opt-in-lost", "", &[opt_in]), Offer::Sentence);
}

#[test]
fn a_binding_is_made_portable_only_for_the_operators_own_namespace() {
    let offer_for = |binding: &str, subject: &str| {
        let edit = format!(
            "+ {{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, \
             metadata: {{name: a, namespace: {binding}}}, roleRef: {{kind: ClusterRole, name: view}}, \
             subjects: [{{kind: ServiceAccount, name: widget, namespace: {subject}}}]}}"
        );
        offer("builtin-role-lost", "", &[&edit])
    };
    assert_eq!(offer_for("widget-system", "widget-system"), Offer::Safe);
    assert_eq!(offer_for("other", "widget-system"), Offer::Unsafe);
    assert_eq!(offer_for("widget-system", "other"), Offer::Sentence);
}

fn metrics_edits(secret: &str, more_args: &str) -> [String; 3] {
    [
        in_server(&format!(
            "args: [--metrics-cert-path=/tmp/metrics, {more_args}]"
        )),
        in_server("volumeMounts: [{name: metrics, mountPath: /tmp/metrics}]"),
        server_volumes(&format!(
            "{{name: metrics, secret: {{secretName: {secret}}}}}"
        )),
    ]
}

#[test]
fn a_metrics_volume_goes_only_if_it_is_the_scaffolds() {
    let offer_for = |secret, more_args| {
        let [args, mount, volume] = metrics_edits(secret, more_args);
        offer("secret-missing", "", &[&args, &mount, &volume])
    };
    assert_eq!(offer_for("metrics-server-cert", ""), Offer::Safe);
    assert_eq!(offer_for("bring-your-own", ""), Offer::Unsafe);
    assert_eq!(
        offer_for("metrics-server-cert", "--ca=/tmp/metrics/ca.crt"),
        Offer::Sentence
    );
}

#[test]
fn a_monitor_that_needs_the_metrics_certificate_is_still_reported_after_the_fix() {
    let [args, mount, volume] = metrics_edits("metrics-server-cert", "");
    let certificate = "+ {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, \
                       spec: {secretName: metrics-server-cert}}";
    let monitor = "+ {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: a}, \
                   spec: {endpoints: [{tlsConfig: {keySecret: {name: metrics-server-cert}}}]}}";
    let work = Work::new();
    let input = widget_with(&[&args, &mount, &volume, certificate, monitor]);
    let ran = work.generate("--fix", &input).ok();
    ran.says("ServiceMonitor `a` needs Secret")
        .says("\n1 warning\n");
    assert!(!work.read(CSV).contains("metrics"));
}

#[test]
fn a_metrics_certificate_that_exists_is_no_finding() {
    let secret = "+ {apiVersion: v1, kind: Secret, metadata: {name: own}}";
    let [args, mount, volume] = metrics_edits("own, optional: true", "");
    Work::new()
        .generate("", &widget_with(&[&args, &mount, &volume, secret]))
        .clean();

    for folder in ["/etc/in-the-image", "/tmp/k8s-webhook-server/serving-certs"] {
        let input = server_with(&[&format!("args: [--metrics-cert-path={folder}]")]);
        Work::new().generate("", &input).clean();
    }
}

#[test]
fn a_certificate_that_seems_to_have_another_purpose_is_left_to_the_author() {
    let offer_for = |flag: &str, secret: &str| {
        let args = in_server(&format!("args: [{flag}=/certs]"));
        let mount = in_server("volumeMounts: [{name: tls, mountPath: /certs}]");
        let volume = server_volumes(&format!("{{name: tls, secret: {{secretName: {secret}}}}}"));
        offer("secret-missing", "", &[&args, &mount, &volume])
    };
    assert_eq!(offer_for("--cert-dir", "widget-tls"), Offer::Safe);
    assert_eq!(offer_for("--cert-dir", "acme-admission"), Offer::Safe);
    assert_eq!(offer_for("--cert-dir", "postgres-tls"), Offer::Unsafe);
    assert_eq!(offer_for("--ingress-cert-dir", "widget-tls"), Offer::Unsafe);

    let key = in_server("args: [--signing-key=/tmp/k8s-webhook-server/serving-certs/sa.key]");
    assert_eq!(offer("cert-file-missing", "", &[&key]), Offer::Unsafe);
}

#[test]
fn a_secret_whose_files_a_flag_names_is_not_said_to_be_optional() {
    let input = widget_with(&[
        &in_server("args: [--metrics-cert-file=/m/tls.crt]"),
        &in_server("volumeMounts: [{name: metrics, mountPath: /m}]"),
        &server_volumes("{name: metrics, secret: {secretName: metrics}}"),
    ]);
    let ran = Work::new().generate("", &input);
    ran.says("help: remove its volume and `--metrics-cert-file`");
}

#[test]
fn an_account_whose_label_may_matter_is_left_to_the_author() {
    let binding = "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, \
                   roleRef: {kind: ClusterRole, name: 'system:auth-delegator'}, \
                   subjects: [{kind: ServiceAccount, name: a, namespace: widget-system}]}";
    let offer_for = |label: &str| {
        let account = format!(
            "+ {{apiVersion: v1, kind: ServiceAccount, metadata: {{name: a, labels: {{{label}: b}}}}}}"
        );
        offer("builtin-role-lost", "", &[binding, &account])
    };
    assert_eq!(offer_for("app.kubernetes.io/name"), Offer::Safe);
    assert_eq!(offer_for("identity.example.com/use"), Offer::Unsafe);
}
