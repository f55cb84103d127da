//! What the API server refuses in the manifests beside the CSV. Each case is one edit to the
//! objects of `testdata/slips`, which the real server takes.

use super::*;

fn valid_objects() -> String {
    let text = std::fs::read_to_string(testdata("slips/shipped.yaml")).unwrap();
    format!("+ {text}")
}

#[track_caller]
fn assert_refused(edit: &str, words: &str) {
    assert_error("object-invalid", words, &[&valid_objects(), edit]);
}

#[track_caller]
fn assert_misnamed(edit: &str, words: &str) {
    assert_error("name-invalid", words, &[&valid_objects(), edit]);
}

#[test]
fn the_valid_objects_pass() {
    let work = Work::new();
    work.generate("", &widget_with(&[&valid_objects()])).ok();
    work.run(VALIDATE).ok();
}

#[test]
fn metadata() {
    assert_misnamed(
        "generateName: \"widget:\" => generateName: ..",
        "`generateName`",
    );
    assert_misnamed(
        "generateName: settings- => generateName: Set-",
        "`generateName`",
    );
    assert_misnamed("{name: at-most} => {name: at%most}", "at%most");
    assert_misnamed("[example.com/tidy, orphan] => [tidy]", "has no domain");
    assert_misnamed("[example.com/tidy, orphan] => [a/b/c]", "finalizer `a/b/c`");
    assert_refused(
        "tidy, orphan] => tidy, orphan, foregroundDeletion]",
        "both `orphan`",
    );
    assert_refused("uid: two,  => ", "has no `uid`");
    assert_refused(
        "apps/v1, kind: Deployment, => apps/, kind: Deployment,",
        "no version",
    );
    assert_refused("controller: false => controller: true", "the second with");
    assert_refused("generation: 2 => generation: -2", "is negative");
    assert_refused("generation: 2 => resourceVersion: '2'", "`resourceVersion`");
}

#[test]
fn types_of_copied_kinds() {
    assert_refused("mode: quiet => mode: 1", "put it in quotes");
    assert_refused("AAECAw== => AAECAw", "base64");
    assert_refused(
        "creationTimestamp: \"2026-01-02T => creationTimestamp: \"2026-01-02t",
        "a time",
    );
    assert_refused("value: 1000000 => value: high", "must be an integer");
    assert_refused("[Ingress, Egress] => Ingress", "must be a list");
    assert_refused(
        "+ {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: a, labels: [b]}}",
        "`labels` must be a map",
    );
    let edits = [&valid_objects(), "policyTypes: => policytypes:"];
    assert_warning("unknown-field", "did you mean `policyTypes`?", &edits);
}

#[test]
fn what_go_decodes_passes() {
    assert_quiet(&[
        "+ {apiVersion: v1, kind: ConfigMap, binaryData: {a: AAF=, b: [1, 2]}, \
                    metadata: {name: a, creationTimestamp: '2026-01-02T3:04:05Z'}}",
    ]);
}

#[test]
fn a_copied_kind_stays_as_it_was() {
    let policy = "+ {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, \
                  spec: {minAvailable: 1.5, odd: []}}";
    let work = generate_with_warning("object-invalid", "minAvailable", &[policy]);
    let written = work.yaml("bundle/manifests/a_policy_v1_poddisruptionbudget.yaml");
    assert_eq!(
        written["spec"].to_string(),
        r#"{"minAvailable":1.5,"odd":[]}"#
    );
    assert!(written.get("status").is_none());
}

#[test]
fn data() {
    assert_refused("mode: quiet => a/b: quiet", "a valid file name");
    assert_refused("Mode: AAE= => mode: AAE=", "both `data` and `binaryData`");
    assert_refused(
        &format!("mode: quiet => mode: {}", "x".repeat(1 << 20)),
        "1 MiB",
    );
    assert_refused("service-account.name: => account:", "no ServiceAccount");
    assert_refused(r#"'{"auths": {}}' => '[]'"#, "not a JSON object");
    assert_refused(
        "{username: agent} => {user: agent}",
        "`username` or `password`",
    );
    assert_refused("ssh-privatekey: <key> => ssh-privatekey: ''", "is empty");
    assert_refused("tls.key: => ca.crt:", "needs the key `tls.key`");
}

#[test]
fn nothing_of_a_secret_is_shown() {
    for body in [
        "data: {word: open sesame}",
        "data: {word:sesame}",
        "data: {word:sesame: 1}",
        "stringData: sesame",
        "stringData: {word: [sesame]}",
        "word:sesame: a",
        "type: kubernetes.io/dockercfg\nstringData: {.dockercfg: sesame}",
    ] {
        let secret = format!("+ apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{body}");
        let work = Work::new();
        let generated = work.generate("", &widget_with(&[&secret]));
        for ran in [generated.says("warning["), work.run(VALIDATE)] {
            assert!(!format!("{ran:?}").contains("sesame"), "{ran:?}");
        }
    }
}

#[test]
fn service_ports() {
    assert_refused("[{port: 443}] => []", "has no `ports`");
    assert_refused("{name: one, port: 80, => {port: 80,", "has no `name`");
    assert_refused(
        "name: two, port: 81 => name: one, port: 81",
        "repeats `one`",
    );
    assert_refused("port: 81, => port: 0,", "from 1 to 65535");
    assert_refused("1000, protocol: UDP => 1000", "this `port` and `protocol`");
    assert_refused("30081 => 30080", "has this `nodePort`");
    assert_refused(
        "targetPort: dns, => targetPort: '53',",
        "at least one letter",
    );
    assert_refused(
        "type: NodePort => type: ClusterIP",
        "nodePort` is not allowed",
    );
}

#[test]
fn service_addresses() {
    assert_refused(
        "type: NodePort => type: NodePort\n  clusterIP: None",
        "cannot be headless",
    );
    assert_refused(
        "  externalIPs: [192.0.2.1, \"2001:db8::1\"]\n => ",
        "from outside",
    );
    assert_refused("[192.0.2.1, => [127.0.0.1,", "loopback");
    assert_refused("[127.1.0.20] => [127.1.0.21]", "does not start with");
    assert_refused(
        "[127.1.0.20] => [127.1.0.20, 127.1.0.21]",
        "an IPv4 and an IPv6",
    );
    assert_refused("[IPv4] => [IPv6]", "not of the family");
    assert_refused("RequireDualStack => SingleStack", "allows one");
    assert_refused(
        "widget.example.com.} => https://example.com}",
        "a host name",
    );
    assert_refused("0/24, 10.0.0.0/8 => 0/24 10.0.0.0/8", "address ranges");
    assert_refused(
        "topology-mode: Auto => topology-mode: Disabled",
        "contradicts",
    );
}

#[test]
fn roles_and_bindings() {
    assert_refused("[settings], verbs: [get] => [settings]", "has no `verbs`");
    assert_refused(
        "resourceNames: [settings] => nonResourceURLs: [/a]",
        "within a namespace",
    );
    assert_refused(
        "{nonResourceURLs: => {apiGroups: [a], nonResourceURLs:",
        "both resources and",
    );
    assert_refused(
        "ClusterRole, name: widget-viewer => Role, name: a",
        "use `ClusterRole`",
    );
    assert_refused("{kind: Group, => {kind: Team,", "cannot be `Team`");
    assert_refused("agent, namespace: operators => agent", "has no `namespace`");
}

#[test]
fn policies() {
    assert_refused("25% => 125%", "`100%`");
    assert_refused("25% => 25%, minAvailable: 1", "together");
    assert_refused("value: 1000000 => value: 2000000000", "to 1000000000");
    assert_refused("name: urgent => name: system-urgent", "`system-`");
    assert_refused("endPort: 200 => endPort: 99", "ends at 99");
    assert_refused("port: 100, => port: web,", "named port `web`");
    assert_refused("[10.1.0.0/16] => [11.1.0.0/16]", "not a smaller range");
    assert_refused("cidr: 10.0.0.0/8 => cidr: 10.0.0.0", "an address range");
    assert_refused(
        "- podSelector: {matchLabels: {app: store}} => - {}",
        "or `ipBlock`",
    );
}
