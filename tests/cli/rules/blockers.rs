//! What a chart takes for granted and OLM changes: names, certificates, selectors and roles.

use super::runtime::server_volumes;
use super::*;

const SERVER_IMAGE: &str = "        image: example.com/widget-webhook:0.1.0";
const SECRETS: &str = "{apiGroups: [''], resources: [secrets], verbs: [create]}";
const HOOKS: &str = "apiGroups: [admissionregistration.k8s.io], \
                     resources: [validatingwebhookconfigurations]";

/// The edit that adds a line to the webhooks' container.
fn in_server(line: &str) -> String {
    format!("{SERVER_IMAGE} => {SERVER_IMAGE}\n        {line}")
}

fn args(items: &str) -> String {
    in_server(&format!("args: [{items}]"))
}

/// The edit that gives the operator's account one more rule.
fn granted(rule: &str) -> String {
    let first = "- {apiGroups: [example.com], resources: [widgets], verbs";
    format!("{first} => - {rule}\n{first}")
}

fn config_map(text: &str) -> String {
    format!(
        "+ {{apiVersion: v1, kind: ConfigMap, metadata: {{name: own}}, data: {{a.yaml: {text:?}}}}}"
    )
}

/// The edit that makes the mutating webhook, which fails closed, intercept something else.
fn guarding(group: &str, resource: &str, more: &str) -> String {
    let rest = "apiVersions: [v1], operations: [CREATE]";
    format!(
        "[example.com], {rest}, resources: [widgets]}} => \
         ['{group}'], {rest}, resources: ['{resource}']}}\n  {more}"
    )
}

/// For what only the input shows.
#[track_caller]
fn assert_generate_warns(code: &str, words: &str, edits: &[&str]) {
    let ran = Work::new().generate("--adopt-certs", &widget_with(edits));
    ran.says(&format!("warning[{code}]")).says(words).ok();
}

#[track_caller]
fn assert_spared(code: &str, edits: &[&str]) {
    let ran = Work::new()
        .generate("--adopt-certs", &widget_with(edits))
        .ok();
    assert!(!ran.err.contains(&format!("[{code}]")), "{}", ran.err);
}

#[test]
fn namespaces() {
    let code = "namespace-fixed";
    for items in [
        "--lease-namespace=widget-system",
        "--namespace, widget-system",
        "'--watchNamespaces=a,widget-system'",
        "'--store=https://store.widget-system.svc.cluster.local:80/a'",
        "--publish=widget-system/widget-admission",
        "'--user=system:serviceaccount:widget-system:widget'",
        "\"run \\\\\\n  -n 'widget-system'\"",
    ] {
        assert_generate_warns(code, "`widget-system`", &[&args(items)]);
    }
    let in_json = config_map(r#"{"lease":{"name":"a","namespace":"widget-system"}}"#);
    assert_generate_warns(code, "`namespace` in ConfigMap `own`", &[&in_json]);
    let in_file = config_map("election:\n  resourceNamespace: widget-system\n");
    assert_generate_warns(code, "`resourceNamespace` in ConfigMap `own`", &[&in_file]);
    assert_warning(
        code,
        "`elsewhere`",
        &[&args("'--peer=widget-admission.elsewhere.svc:80'")],
    );

    assert_quiet(&[
        &args(
            "--lease-name=widget-system, --metrics-namespace=widget-system, \
             --docs=a.widget-system.example.com, --image=widget-system/widget, \
             --peer=prometheus.monitoring.svc, --namespace=$(POD_NAMESPACE)",
        ),
        &config_map("# namespace: widget-system\n"),
    ]);
    assert_quiet(&[&config_map(
        "kind: Profile\nmetadata:\n  namespace: widget-system\n",
    )]);
}

#[test]
fn services_that_olm_replaces() {
    for items in [
        "--service-name=widget-admission",
        "'--url=https://widget-admission:443'",
    ] {
        assert_generate_warns("name-replaced", "`widget-webhook-service`", &[&args(items)]);
    }
    assert_quiet(&[&args(
        "--service-name=widget-webhook-service, --lease=widget-admission, \
         '--metrics=widget-admission:8080', --service=widget-admission-peers",
    )]);
}

#[test]
fn secrets_that_olm_replaces() {
    let code = "name-replaced";
    let mount = server_mounts("{name: certs, mountPath: /certs}");
    let volume = server_volumes("{name: certs, secret: {secretName: serving}}");
    let secret = "+ {apiVersion: v1, kind: Secret, metadata: {name: serving}, \
                  stringData: {tls.crt: a, tls.key: b}}";
    let monitor = "+ {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: own}, \
                   spec: {selector: {}, endpoints: [{tlsConfig: {ca: {secret: {name: serving, key: tls.crt}}}}]}}";
    let variable = "        env: =>         envFrom: [{secretRef: {name: serving, optional: true}}]\n        env:";

    let named = args("--trust=serving");
    assert_generate_warns(code, "`--trust`", &[&mount, &volume, secret, &named]);
    assert_generate_warns(
        code,
        "ServiceMonitor `own` still",
        &[&mount, &volume, secret, monitor],
    );
    assert_generate_warns(
        code,
        "`widget-manager` still",
        &[&mount, &volume, secret, variable],
    );
    assert_spared(
        code,
        &[&mount, &volume, secret, &args("--trust=serving-peers")],
    );
}

#[test]
fn webhook_configurations() {
    let code = "webhook-config-renamed";
    let rule = |name, verb| {
        granted(&format!(
            "{{{HOOKS}, resourceNames: [{name}], verbs: [{verb}]}}"
        ))
    };
    assert_generate_warns(code, "may change", &[&rule("widget-checks", "patch")]);
    assert_generate_warns(code, "`--patch`", &[&args("--patch=widget-checks")]);

    assert_quiet(&[
        &rule("widget-checks", "get"),
        &rule("gadget-checks", "patch"),
    ]);
    assert_quiet(&[
        &rule("widget-checks", "patch"),
        &args("--disable-cert-rotation"),
    ]);
}

#[test]
fn certificates_of_its_own() {
    let code = "cert-self-made";
    let mount = server_mounts("{name: certs, mountPath: /certs}");
    let scratch = server_volumes("{name: certs, emptyDir: {}}");
    assert_warning(
        code,
        "`emptyDir`",
        &[&mount, &scratch, &args("--cert-dir, /certs/own")],
    );
    assert_quiet(&[
        &mount,
        &scratch,
        &args("--cache-dir=/certs, --metrics-cert-dir=/certs"),
    ]);
    let olms_file = "--tls-cert-file=/apiserver.local.config/certificates/apiserver.crt";
    assert_quiet(&[
        &mount,
        &scratch,
        &args(&format!("--cert-dir=/certs, {olms_file}")),
    ]);

    let patching = granted(&format!("{{{HOOKS}, verbs: [patch]}}"));
    assert_warning(
        code,
        "look after",
        &[&patching, &args("--enable-cert-rotation")],
    );
    assert_quiet(&[&patching, &args("--enable-cert-rotation=false")]);

    let optional = server_volumes("{name: certs, secret: {secretName: serving, optional: true}}");
    let creating = granted(SECRETS);
    assert_generate_warns(
        code,
        "`serving`",
        &[&mount, &optional, &patching, &creating],
    );
    assert_spared(code, &[&mount, &optional, &creating]);
    assert_spared(
        code,
        &[&mount, &optional, &patching, &creating, &args(olms_file)],
    );

    let blank = "+ {apiVersion: v1, kind: Secret, metadata: {name: serving}}";
    assert_generate_warns(code, "`serving`", &[&mount, &optional, blank, &creating]);
}

#[test]
fn files_and_keys_of_olms_secret() {
    let mount = server_mounts("{name: certs, mountPath: /certs/}");
    let volume = |more: &str| {
        server_volumes(&format!(
            "{{name: certs, secret: {{secretName: widget-webhook-service-cert, {more}}}}}"
        ))
    };

    let code = "cert-file-missing";
    assert_warning(
        code,
        "`ca.crt`",
        &[&mount, &volume(""), &args("--ca=/certs/ca.crt")],
    );
    let apart = args("--cert-dir=/certs, --cert-name=own.pem");
    assert_warning(code, "`own.pem`", &[&mount, &volume(""), &apart]);
    assert_quiet(&[
        &mount,
        &volume("items: [{key: tls.crt, path: own.pem}]"),
        &apart,
    ]);
    assert_quiet(&[
        &mount,
        &volume(""),
        &args("--cert=/certs/tls.crt, --other=/certs-2/a.pem"),
    ]);

    let authority = "items: [{key: ca.crt, path: ca.crt}]";
    assert_error("cert-key-absent", "`ca.crt`", &[&mount, &volume(authority)]);
    assert_quiet(&[&mount, &volume(&format!("optional: true, {authority}"))]);

    let of_v0 = volume("items: [{key: olmCAKey, path: ca.crt}]");
    let work = generate_with_warning("olm-v1-unsupported", "`olmCAKey`", &[&mount, &of_v0]);
    work.run(VALIDATE).clean();
}

#[test]
fn webhooks_that_fail_closed() {
    let code = "webhook-deadlock";
    assert_warning(code, "cannot come back", &[&guarding("", "pods", "")]);
    assert_quiet(&[&guarding("", "pods", "failurePolicy: Ignore")]);
    assert_quiet(&[&guarding("", "pods/exec", "")]);
    assert_quiet(&[&guarding(
        "",
        "pods",
        "objectSelector: {matchLabels: {inject: now}}",
    )]);

    let opt_out = "namespaceSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}";
    assert_generate_warns(
        code,
        "on Deployments",
        &[&guarding("apps", "deployments", opt_out)],
    );

    let code = "webhook-opt-in-lost";
    let opt_in = "namespaceSelector: {matchLabels: {inject: now}}";
    assert_generate_warns(code, "opts in", &[&guarding("", "services", opt_in)]);
    assert_spared(code, &[&guarding("", "services", opt_out)]);
    assert_spared(code, &[&guarding("example.com", "widgets", opt_in)]);
}

const OWN_ACCOUNT: &str = "serviceAccountName: widget => serviceAccountName: default";

fn binding(role: &str, account: &str) -> String {
    format!(
        "+ {{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {{name: more}}, \
         roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: '{role}'}}, \
         subjects: [{{kind: ServiceAccount, name: {account}, namespace: widget-system}}]}}"
    )
}

#[test]
fn built_in_roles() {
    let code = "builtin-role-lost";
    let delegator = "system:auth-delegator";
    assert_warning(code, "`view`", &[&binding("view", "widget")]);
    assert_warning(
        code,
        "grant its rules in the CSV",
        &[OWN_ACCOUNT, &binding(delegator, "default")],
    );
    assert_quiet(&[&binding(delegator, "widget")]);
    assert_quiet(&[&binding("view", "collector")]);
}

#[test]
fn every_switch_of_the_cert_management_is_turned_off() {
    let code = "cert-self-made";
    let patching = granted(&format!("{{{HOOKS}, verbs: [patch]}}"));
    let both = args("--patch-webhooks, --rotate-certs");
    assert_generate_warns(
        code,
        "turn off `--patch-webhooks` and `--rotate-certs`",
        &[&patching, &both],
    );

    // The operator makes the certificate of another Deployment.
    let mount = server_mounts("{name: certs, mountPath: /certs}");
    let volume = server_volumes("{name: certs, secret: {secretName: serving}}");
    let creating = granted(SECRETS);
    let told =
        |items| format!("        env: =>         args: [--secret=serving, {items}]\n        env:");
    let partly = told("--patch-webhooks=false, --rotate-certs");
    assert_generate_warns(
        code,
        "turn off `--rotate-certs`",
        &[&mount, &volume, &patching, &creating, &partly],
    );
    let wholly = told("--patch-webhooks, --rotate-certs=false");
    assert_spared(code, &[&mount, &volume, &patching, &creating, &wholly]);
}

#[test]
fn what_the_cert_management_names_is_one_finding_with_it() {
    let patching = granted(&format!(
        "{{{HOOKS}, resourceNames: [widget-checks], verbs: [patch]}}"
    ));
    let told = args("--webhook-service=widget-admission, --rotate-certs");
    let input = widget_with(&[&patching, &told]);
    let ran = Work::new().generate("", &input).ok();
    let ran = ran.says("[cert-self-made]").says("\n1 warning\n");
    ran.says("`widget-admission`").says("`widget-checks`");

    let ran = Work::new().generate("--allow cert-self-made", &input);
    ran.says("[name-replaced]").says("[webhook-config-renamed]");
    let ran = Work::new().generate("--deny name-replaced", &input);
    ran.says("error[name-replaced]").exits(1);

    let unrelated = args("--peer-host=widget-admission, --rotate-certs");
    assert_generate_warns("name-replaced", "`--peer-host`", &[&patching, &unrelated]);
}

#[test]
fn what_the_cert_management_names_ends_with_it() {
    let code = "name-replaced";
    let off = args("--webhook-service=widget-admission, --rotate-certs=false");
    assert_quiet(&[&off]);
    let unrelated = args("--peer-host=widget-admission, --rotate-certs=false");
    assert_generate_warns(code, "`--peer-host`", &[&unrelated]);

    let mount = server_mounts("{name: certs, mountPath: /certs}");
    let volume = server_volumes("{name: certs, secret: {secretName: serving}}");
    let named = args("--cert-secret=serving, --rotate-certs=false");
    let blank = "+ {apiVersion: v1, kind: Secret, metadata: {name: serving}}";
    assert_spared(code, &[&mount, &volume, &named, blank]);
    let filled = "+ {apiVersion: v1, kind: Secret, metadata: {name: serving}, \
                  stringData: {tls.crt: a, tls.key: b}}";
    assert_generate_warns(code, "`--cert-secret`", &[&mount, &volume, &named, filled]);
}

/// The edit that adds lines to the operator's container.
fn in_manager(lines: &[&str]) -> String {
    format!(
        "        env: =>         {}\n        env:",
        lines.join("\n        ")
    )
}

#[test]
fn a_secret_that_the_operator_no_longer_makes() {
    let code = "secret-missing";
    let mount = server_mounts("{name: certs, mountPath: /certs}");
    let volume = server_volumes("{name: certs, secret: {secretName: serving}}");
    let reading = "envFrom: [{secretRef: {name: serving, optional: true}}]";
    let off = "args: [--rotate-certs=false]";
    let stopped = in_manager(&[off, reading]);
    assert_generate_warns(
        code,
        "starts without Secret `serving`",
        &[&mount, &volume, &stopped],
    );
    assert_spared(code, &[&mount, &volume, &in_manager(&[off])]);
    let making = in_manager(&["args: [--rotate-certs]", reading]);
    assert_spared(code, &[&mount, &volume, &making]);
}

#[test]
fn a_secret_that_the_operator_makes_for_another_pod() {
    let code = "secret-missing";
    let creating = granted(SECRETS);
    let on = "args: [--rotate-certs, --cert-secret=peers]";
    let making = in_manager(&[on]);
    let reading = "envFrom: [{secretRef: {name: peers}}]";
    let olms = "args: [--cert-dir=/tmp/k8s-webhook-server/serving-certs]";
    let waiting = in_server(&format!("{olms}\n        {reading}"));
    assert_quiet(&[&creating, &making, &waiting]);
    let mount = server_mounts("{name: client, mountPath: /client}");
    let volume = server_volumes("{name: client, secret: {secretName: peers}}");
    assert_quiet(&[&creating, &making, &in_server(olms), &mount, &volume]);

    assert_warning(code, "`peers`", &[&making, &waiting]);
    let off = in_manager(&["args: [--rotate-certs=false, --cert-secret=peers]"]);
    assert_warning(code, "`peers`", &[&creating, &off, &waiting]);
    assert_warning(code, "`peers`", &[&creating, &in_manager(&[on, reading])]);

    // The server would serve that certificate in place of OLM's.
    let mount = server_mounts("{name: certs, mountPath: /certs}");
    let volume = server_volumes("{name: certs, secret: {secretName: peers}}");
    assert_warning(code, "`peers`", &[&creating, &making, &mount, &volume]);
}
