//! What the API server refuses of a Deployment or of its pods.
//!
//! Each case is some words of the one finding that it draws, and an edit to Deployments that use
//! every field and draw none.

use std::fs;

use bundlesmith::{Finding, Severity};

use super::*;

const CSV: &str = "
apiVersion: operators.coreos.com/v1alpha1
metadata: {name: slips.v1.0.0}
spec:
  displayName: Slips
  version: 1.0.0
  minKubeVersion: 1.34.0
  installModes: [{type: AllNamespaces, supported: true}]
  install:
    strategy: deployment
    spec:
      permissions: [{serviceAccountName: manager, rules: []}]
";

const ANNOTATIONS: &str = "annotations:
  operators.operatorframework.io.bundle.mediatype.v1: registry+v1
  operators.operatorframework.io.bundle.manifests.v1: manifests/
  operators.operatorframework.io.bundle.metadata.v1: metadata/
  operators.operatorframework.io.bundle.package.v1: slips
  operators.operatorframework.io.bundle.channels.v1: alpha
";

fn findings_after(edits: &[&str]) -> Vec<Finding> {
    let valid = fs::read_to_string(testdata("slips/deployments.yaml")).unwrap();
    let csv = valid.replacen("\nspec:\n  install:\n    spec:\n", CSV, 1);
    let files = [
        ("manifests/slips.yaml".into(), edited(&csv, edits).into()),
        ("metadata/annotations.yaml".into(), ANNOTATIONS.into()),
    ];
    let mut found = bundlesmith::validate(files.into()).unwrap_or_else(|failure| failure.findings);
    // These Deployments are made for the API server, and no kubelet could run them.
    found.retain(|it| {
        !matches!(
            it.code,
            "lease-forbidden"
                | "object-missing"
                | "root-refused"
                | "probe-port-unknown"
                | "image-malformed"
        )
    });
    found
}

#[track_caller]
fn assert_each(severity: Severity, code: &str, cases: &[(&str, &str)]) {
    let mut surprises = Vec::new();
    for (words, edit) in cases {
        let mut found = findings_after(&[edit]);
        // Any `serviceAccount` without `serviceAccountName` draws it.
        found.retain(|it| it.code != "account-field-old");
        let is_expected =
            |it: &Finding| it.severity == severity && it.code == code && it.message.contains(words);
        if !matches!(&found[..], [only] if is_expected(only)) {
            let shown: Vec<_> = found.iter().map(Finding::to_string).collect();
            surprises.push(format!("{edit}: {shown:#?}"));
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    assert_each(Severity::Error, "deployment-invalid", cases);
}

#[track_caller]
fn assert_quiet(edits: &[&str]) {
    let found = findings_after(edits);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_originals_are_valid() {
    assert_quiet(&[]);
}

#[test]
fn generate_points_into_its_input() {
    let edit = server_mounts("{name: webhook-cert, mountPath: /a, subPath: ../b}");
    assert_error("deployment-invalid", "`volumeMounts[0].subPath`", &[&edit]);
}

#[test]
#[rustfmt::skip]
fn rollouts() {
    assert_refused(&[
        ("`replicas` cannot be -1", "replicas: 2 => replicas: -1"),
        ("not allowed when `type` is `Recreate`", "type: RollingUpdate => type: Recreate"),
        ("both zero", "maxUnavailable: 25% => maxUnavailable: 0%"),
        ("cannot be `101%`", "maxUnavailable: 25% => maxUnavailable: 101%"),
        ("cannot be `1`", "maxSurge: 150% => maxSurge: '1'"),
        ("is 30, and not over", "progressDeadlineSeconds: 100 => progressDeadlineSeconds: 30"),
        ("is 600, and not over", "strategy: {type: Recreate} => minReadySeconds: 600"),
        ("`OnFailure`", "restartPolicy: Always => restartPolicy: OnFailure"),
        ("is not allowed", "restartPolicy: Always => activeDeadlineSeconds: 5"),
    ]);
}

#[test]
#[rustfmt::skip]
fn containers() {
    assert_refused(&[
        ("names both", "name: migrate => name: helper"),
        ("`metrics-endpoint`", "{name: health-endpoint => {name: metrics-endpoint"),
        ("repeats `health-endpoint`", "name: dns => name: health-endpoint"),
        ("cannot be 0 or absent", "{containerPort: 9101} => {name: metrics}"),
        ("taken twice", "protocol: SCTP => protocol: UDP, hostIP: 10.0.0.1"),
        ("differs from", "{containerPort: 9101} => {containerPort: 9101, hostPort: 1}"),
        ("together", "tcpSocket: {port: 8081} => tcpSocket: {port: 1}, grpc: {port: 1}"),
        ("readinessProbe` needs", "tcpSocket: {port: 8081},  => "),
        ("cannot be `8081`", "tcpSocket: {port: 8081} => tcpSocket: {port: '8081'}"),
        ("cannot be 2", "successThreshold: 1} => successThreshold: 2}"),
        ("without `restartPolicy`", "workingDir: /work => livenessProbe: {grpc: {port: 1}}"),
        ("grace period of 20 s", "{seconds: 20} => {seconds: 21}"),
        ("`value` and `valueFrom`", "value: \"\" => value: a"),
        ("cannot be `A=B`", "name: NODE => name: A=B"),
        ("cannot be `metadata.labels`", "fieldPath: spec.nodeName => fieldPath: metadata.labels"),
        ("cannot be `1Mi` when", "divisor: 1m => divisor: 1Mi"),
        ("cannot be `a/b`", "key: mode => key: a/b"),
    ]);
}

#[test]
#[rustfmt::skip]
fn resources() {
    assert_refused(&[
        ("over its limit of 1G", "limits: {cpu: 1, memory: 1Gi => limits: {cpu: 1, memory: 1G"),
        ("`gpu` is not a resource", "cpu: 0.25 => cpu: 0.25, gpu: 1"),
        ("cannot be 500m", "cpu: 0.25 => cpu: 0.25, example.com/gpu: 0.5"),
        ("cannot be -1", "cpu: 0.25 => cpu: -1"),
        ("without an equal limit", "2e9, example.com/gpu: 1 => 2e9, example.com/gpu: 2"),
        ("cannot be 3Mi", "hugepages-2Mi: 2Mi => hugepages-2Mi: 3Mi"),
        ("without `cpu` or `memory`", "cpu: 0.25,  => "),
        ("the claim `disk`", "{name: nic}] => {name: disk}]"),
        ("for a whole pod", "memory: 2Gi => memory: 2Gi, ephemeral-storage: 2G"),
        ("request more `cpu`", "cpu: 1500m => cpu: 1501m"),
        ("may take more", "hugepages-2Mi: 8Mi => hugepages-2Mi: 4Mi"),
        ("over the pod's 4", "limits: {cpu: 1, => limits: {cpu: 5,"),
    ]);
}

#[test]
#[rustfmt::skip]
fn scheduling() {
    assert_refused(&[
        ("`tolerations[0].key` is required", "{operator: Exists} => {effect: NoSchedule}"),
        ("when `effect` is `NoSchedule`", "effect: NoExecute => effect: NoSchedule"),
        ("has 2 items", "values: [\"4\"] => values: ['4', '8']"),
        ("cannot be `arm 64`", "arm64 => arm 64"),
        ("cannot be `spec.name`", "key: metadata.name => key: spec.name"),
        ("cannot be 101", "weight: 100 => weight: 101"),
        ("when `whenUnsatisfiable`", "maxSkew: 2 => maxSkew: 2, minDomains: 1"),
        ("without `labelSelector`", "maxSkew: 2 => maxSkew: 2, matchLabelKeys: [a]"),
        ("is in both", "mismatchLabelKeys: [tenant] => mismatchLabelKeys: [pod-template-hash]"),
        ("the key `a b`", "kubernetes.io/os: linux => a b: linux"),
    ]);
}

#[test]
#[rustfmt::skip]
fn security() {
    assert_refused(&[
        ("cannot be 2147483648", "runAsUser: 1000 => runAsUser: 2147483648"),
        ("when `allowPrivilegeEscalation`", "privileged: false => privileged: true"),
        ("`CAP_SYS_ADMIN`", "NET_BIND_SERVICE => CAP_SYS_ADMIN"),
        ("without `localhostProfile`", "{type: Unconfined} => {type: Localhost}"),
        ("`Unmasked`", "hostUsers: false => hostUsers: true"),
        ("when `hostUsers` is `false`", "shareProcessNamespace: true => hostPID: true"),
        ("when `hostPID`", "shareProcessNamespace: false => shareProcessNamespace: true"),
        ("when `hostNetwork`", "kernel.domainname => net/core/somaxconn"),
        ("when `hostIPC`", "kernel.domainname => kernel.shmmax"),
        ("when `os.name` is `linux`", "fsGroup: 2000 => windowsOptions: {}"),
        ("when `os.name` is `windows`", "{windowsOptions: {runAs => {runAsUser: 1, windowsOptions: {runAs"),
        ("cannot be `a@b`", "ContainerUser => a@b"),
        ("only a part of the pod", "runAsUserName: ContainerUser => hostProcess: false"),
        ("needs the host's network", "hostNetwork: true\n              dnsPolicy => dnsPolicy"),
        ("no container `other`", "kubernetes.io/helper => kubernetes.io/other"),
        ("another profile", "io/pod: runtime/default => io/pod: unconfined"),
        ("is not a profile", "io/pod: runtime/default => io/pod: default"),
        ("cannot be `+1`", "\"-10\" => '+1'"),
        ("not a JSON list", "controller.kubernetes.io/pod-deletion-cost => scheduler.alpha.kubernetes.io/tolerations"),
        ("the mirror pods", "controller.kubernetes.io/pod-deletion-cost => kubernetes.io/config.mirror"),
    ]);
}

#[test]
#[rustfmt::skip]
fn names_and_addresses() {
    let long = format!("example.com., => {}", format!("{},", "a".repeat(200)).repeat(11));
    assert_refused(&[
        ("cannot be `Manager`", "serviceAccount: manager => serviceAccount: Manager"),
        ("cannot be `a.b`", "hostname: manager => hostname: a.b"),
        ("cannot be `10.0.0`", "ip: 10.0.0.1 => ip: 10.0.0"),
        ("has 4 items", "10.0.0.11 => 10.0.0.11, 10.0.0.12"),
        ("`spec.dnsConfig` is required", "dnsPolicy: ClusterFirstWithHostNet => dnsPolicy: None"),
        ("`dnsConfig.searches` comes to", &long),
    ]);
}

#[test]
#[rustfmt::skip]
fn volumes() {
    assert_refused(&[
        ("`emptyDir` and `secret`", "{name: plain} => {name: a, emptyDir: {}, secret: {secretName: a}}"),
        ("cannot be 644", "defaultMode: 420 => defaultMode: 644"),
        ("cannot be `../a`", "path: keys/a => path: ../a"),
        ("two files at `ca.crt`", "path: key} => path: ca.crt}"),
        ("cannot be 599", "expirationSeconds: 600 => expirationSeconds: 599"),
        ("only a privileged", "privileged: true => privileged: false"),
        ("`volumeMounts[2].readOnly` is required", "/keys, readOnly: true => /keys"),
        ("no claimed volume `plain`", "{name: data, device => {name: plain, device"),
        ("in both `volumeMounts`", "{name: scratch, mount => {name: data, mount"),
        ("both at `/tmp`", "/dev/data => /tmp"),
        ("no storage", "storage: 1Gi => storage: 0"),
        ("other access modes", "ReadOnlyMany => ReadWriteOncePod"),
        ("differ", "name: seed => name: other"),
        ("cannot be called `a b`", "example.com/Note => a b"),
        ("cannot be called `Backups`", "namespace: backups => namespace: Backups"),
        ("domain reserved", "example.com/size => kubernetes.io/size"),
        ("cannot be `iqn.example`", "iqn.2026-01.com.example:disk => iqn.example"),
        ("name plus portal", "name: iscsi => name: a-name-that-with-its-portal-is-too-long-for-an-interface"),
        ("is empty", "monitors: [\"10.0.0.1:6789\"] => monitors: []"),
    ]);
}

#[test]
fn only_a_server_gets_certificate_volumes() {
    let service = "  version: 1.0.0 =>   version: 1.0.0\n  apiservicedefinitions: {owned: [\
                   {name: a, group: a.example.com, version: v1, kind: A, deploymentName: files}]}";
    let is_refused = |mount| {
        let found = findings_after(&[service, mount]);
        found.iter().any(|it| it.code == "deployment-invalid")
    };
    assert!(!is_refused(
        "{name: scratch, mount => {name: webhook-cert, mount"
    ));
    assert!(is_refused(
        "{name: root, mount => {name: webhook-cert, mount"
    ));
}

#[test]
#[rustfmt::skip]
fn fields_of_a_later_release() {
    let cases = [
        ("turned off", "fieldRef: {fieldPath: spec.nodeName} => fileKeyRef: {volumeName: plain, path: a, key: a}"),
        ("turned off", "Policy: Recursive => Policy: MountOption"),
    ];
    assert_refused(&cases);
    for (_, edit) in cases {
        assert_quiet(&[edit, "1.34.0 => 1.99.0"]);
    }
}

#[test]
fn a_containers_own_restart_policy() {
    let miscased = ("`always`", "workingDir: /work => restartPolicy: always");
    assert_each(Severity::Warning, "deployment-invalid", &[miscased]);

    let edit = "stdin: true => restartPolicy: Never";
    assert_quiet(&[edit]);
    let found = findings_after(&[edit, "1.34.0 => 1.33.0"]);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].severity, Severity::Warning);
    assert!(found[0].message.contains("Kubernetes 1.33 refuses `Never`"));
}

#[test]
#[rustfmt::skip]
fn pods_of_a_valid_template() {
    assert_each(Severity::Warning, "pod-refused", &[
        ("white space", "image: example.com/migrate:1 => image: 'example.com/migrate:1 '"),
        ("`nodeName`", "schedulerName: default-scheduler => nodeName: first"),
        ("sets `priority`", "priorityClassName: system-cluster-critical => hostname: a"),
        ("sets `preemptionPolicy`", "hostname: manager => preemptionPolicy: Never"),
        ("sets `overhead`", "runtimeClassName: sandbox => hostname: a"),
        ("adds `app`", "matchLabelKeys: [tenant] => matchLabelKeys: [app]"),
        ("need more `cpu`", "cpu: 0.25 => cpu: 0.75"),
        ("port 9101 is taken", "- name: agent => - {name: b, image: b, ports: [{containerPort: 9101}]}\n              - name: agent"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_go_decodes() {
    assert_each(Severity::Error, "wrong-type", &[
        ("32 bits", "replicas: 2 => replicas: 2147483648"),
        ("32 bits", "maxSurge: 0 => maxSurge: 2147483648"),
    ]);
    assert_quiet(&["tolerationSeconds: 60 => tolerationSeconds: 2147483648", "64Mi => ."]);
}
