//! What a pod needs in order to start and become ready.

use super::runtime::server_volumes;
use super::*;

const SETTINGS: &str =
    "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: info}}";

/// The edits for each way in which a pod can refer to a ConfigMap, and to its key if it has one.
fn references(map: &str, key: &str) -> [Vec<String>; 4] {
    let mount = server_mounts("{name: own, mountPath: /own}");
    let files = format!("configMap: {{{map}, items: [{{key: {key}, path: file}}]}}");
    let variable =
        format!("env: [{{name: A, valueFrom: {{configMapKeyRef: {{{map}, key: {key}}}}}}}]");
    let init = format!("initContainers: [{{name: first, image: example.com/first:1, {variable}}}]");
    [
        vec![in_server(&variable)],
        vec![in_server_pod(&init)],
        vec![
            mount.clone(),
            server_volumes(&format!("{{name: own, {files}}}")),
        ],
        vec![
            mount,
            server_volumes(&format!(
                "{{name: own, projected: {{sources: [{{{files}}}]}}}}"
            )),
        ],
    ]
}

fn with<'a>(edits: &'a [String], more: &[&'a str]) -> Vec<&'a str> {
    edits
        .iter()
        .map(String::as_str)
        .chain(more.iter().copied())
        .collect()
}

#[test]
fn config_maps() {
    for edits in references("name: settings", "level") {
        assert_warning("object-missing", "ConfigMap `settings`", &with(&edits, &[]));
        assert_quiet(&with(&edits, &[SETTINGS]));
    }
    for edits in references("name: settings, optional: true", "absent") {
        assert_quiet(&with(&edits, &[]));
        assert_quiet(&with(&edits, &[SETTINGS]));
    }
    let whole = in_server("envFrom: [{configMapRef: {name: settings}}]");
    assert_warning("object-missing", "ConfigMap `settings`", &[&whole]);
    // The kubelet skips a volume that nothing mounts.
    assert_quiet(&[&server_volumes("{name: own, configMap: {name: settings}}")]);
}

#[test]
fn keys() {
    for edits in references("name: settings", "levels") {
        assert_warning(
            "key-missing",
            "did you mean `level`?",
            &with(&edits, &[SETTINGS]),
        );
        let injected = SETTINGS.replace(
            "name: settings",
            "name: settings, labels: {config.openshift.io/inject-trusted-cabundle: 'true'}",
        );
        assert_quiet(&with(&edits, &[&injected]));
    }

    let [known, ..] = references("name: kube-root-ca.crt", "ca.crt");
    assert_quiet(&with(&known, &[]));
    let [unknown, ..] = references("name: kube-root-ca.crt", "root.pem");
    assert_warning("key-missing", "`root.pem`", &with(&unknown, &[]));

    let secret =
        "+ {apiVersion: v1, kind: Secret, metadata: {name: site}, stringData: {region: north}}";
    let reading = |key: &str| {
        in_server(&format!(
            "env: [{{name: A, valueFrom: {{secretKeyRef: {{name: site, key: {key}}}}}}}]"
        ))
    };
    assert_quiet(&[secret, &reading("region")]);
    assert_warning("key-missing", "Secret `site`", &[secret, &reading("zone")]);
}

#[test]
fn single_files() {
    let volume = server_volumes("{name: own, configMap: {name: settings}}");
    let mount = |file: &str| {
        server_mounts(&format!(
            "{{name: own, mountPath: /etc/own, subPath: {file}}}"
        ))
    };
    assert_quiet(&[SETTINGS, &volume, &mount("level")]);
    assert_quiet(&[SETTINGS, &volume, &mount("./level")]);
    assert_warning(
        "key-missing",
        "empty folder",
        &[SETTINGS, &volume, &mount("other")],
    );
}

#[test]
fn claims_and_priorities() {
    let claim = server_volumes("{name: own, persistentVolumeClaim: {claimName: data}}");
    assert_warning("object-missing", "PersistentVolumeClaim `data`", &[&claim]);

    let urgent = in_server_pod("priorityClassName: urgent");
    assert_warning("object-missing", "PriorityClass `urgent`", &[&urgent]);
    let class = "+ {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 9}";
    assert_quiet(&[&urgent, class]);
    assert_quiet(&[&in_server_pod("priorityClassName: system-node-critical")]);
}

#[test]
fn port_names() {
    for (field, effect) in [
        (
            "readinessProbe: {httpGet: {port: PORT}}",
            "never becomes ready",
        ),
        (
            "startupProbe: {tcpSocket: {port: PORT}}",
            "never becomes ready",
        ),
        ("livenessProbe: {httpGet: {port: PORT}}", "never runs"),
        ("lifecycle: {postStart: {httpGet: {port: PORT}}}", "killed"),
    ] {
        let using = |port| in_server(&field.replace("PORT", port));
        assert_warning("probe-port-unknown", effect, &[&using("health")]);
        assert_quiet(&[&using("https")]);
        assert_quiet(&[&using("8081")]);
    }

    let beside = "      - name: server =>       - {name: helper, image: example.com/helper:1, \
                  readinessProbe: {tcpSocket: {port: https}}}\n      - name: server";
    assert_warning("probe-port-unknown", "container `helper`", &[beside]);
}

#[test]
fn root() {
    let of_pod = |fields: &str| in_server_pod(&format!("securityContext: {{{fields}}}"));
    let own = |fields: &str| in_server(&format!("securityContext: {{{fields}}}"));
    let (root, non_root) = ("runAsUser: 0", "runAsNonRoot: true");

    assert_warning("root-refused", "`server`", &[&of_pod(non_root), &own(root)]);
    assert_warning("root-refused", "`server`", &[&of_pod(root), &own(non_root)]);
    assert_quiet(&[&of_pod(non_root), &own("runAsUser: 0, runAsNonRoot: false")]);
    assert_quiet(&[&of_pod(root), &own("runAsUser: 1, runAsNonRoot: true")]);
}

#[test]
fn mounts_that_olms_certificate_does_not_reach() {
    let folder = "/tmp/k8s-webhook-server/serving-certs";
    let whole = format!("{{name: certs, mountPath: {folder}}}");
    let file = |name: &str| format!("{{name: certs, mountPath: {folder}/{name}, subPath: {name}}}");
    let volume = server_volumes("{name: certs, secret: {secretName: webhook-server-cert}}");
    let init = in_server_pod(&format!(
        "initContainers: [{{name: wait, image: example.com/wait:1, volumeMounts: [{whole}]}}]"
    ));

    let with_init = vec![volume.clone(), server_mounts(&whole), init];
    let with_files = vec![
        volume.clone(),
        server_mounts(&format!("{}, {}", file("tls.crt"), file("tls.key"))),
    ];
    let with_second = vec![
        volume,
        server_mounts(&format!(
            "{whole}, {{name: certs, mountPath: /a.crt, subPath: tls.crt}}"
        )),
    ];
    assert_warning(
        "cert-mount-broken",
        "init container `wait`",
        &with(&with_init, &[]),
    );
    assert_warning(
        "cert-mount-broken",
        "a single file",
        &with(&with_files, &[]),
    );

    for edits in [&with_init, &with_files, &with_second] {
        let edits = with(edits, &[]);
        assert_warning("secret-missing", "`webhook-server-cert`", &edits);
        let work = Work::new();
        let adopted = work.generate("--adopt-certs --deny warnings", &widget_with(&edits));
        adopted.says("is dropped, since OLM mounts").ok();
        work.run(VALIDATE_FOR_V1).clean();
    }

    let renamed: Vec<_> = with_init
        .iter()
        .map(|it| it.replace("name: certs", "name: webhook-cert"))
        .collect();
    assert_quiet(&with(&renamed, &[]));
}

#[test]
fn another_deployment_may_create_it() {
    let needs = in_server("envFrom: [{configMapRef: {name: settings}}]");
    let may_create = "[coordination.k8s.io], resources: [leases] => [''], resources: [configmaps]";
    assert_warning("object-missing", "`widget-webhook`", &[&needs, may_create]);

    let own_account = "serviceAccountName: widget\n      containers:\n      - name: server => \
                       serviceAccountName: server\n      containers:\n      - name: server";
    let warns = |edits: &[&str]| {
        let ran = Work::new().generate("", &widget_with(edits));
        ran.err.contains("`widget-webhook` cannot start")
    };
    assert!(!warns(&[&needs, may_create, own_account]));

    let both =
        "        env:\n =>         envFrom: [{configMapRef: {name: settings}}]\n        env:\n";
    assert!(warns(&[&needs, may_create, own_account, both]));
}
