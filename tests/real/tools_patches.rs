//! The `patches` setting gives the bundle that the same patches give in a kustomization.

use serde_json::{Value, json};

use crate::support::*;

const MANAGER: &str = "{kind: Deployment, name: widget-manager}";
const WEBHOOK: &str = "{name: widget-webhook}";
const SERVICE: &str = "{kind: Service}";
const CHECKS: &str = "{kind: ValidatingWebhookConfiguration}";
const MARK: &str = "[{op: add, path: /spec/replicas, value: 3}]";

/// Other objects name the one of each of these kinds.
const RENAMED_KINDS: [&str; 6] = [
    "ConfigMap",
    "Secret",
    "ServiceAccount",
    "Role",
    "ClusterRole",
    "PriorityClass",
];

/// Fields of a pod's spec, for a merge patch on the manager.
const POD_PATCHES: &[&str] = &[
    "containers: [{name: manager, args: [--a]}]",
    "containers: [{name: side, image: example.com/side}]",
    "containers: [{name: proxy, image: example.com/other}]",
    "containers: [{name: new, image: example.com/new}, {name: proxy, tty: true}, {name: manager}]",
    "containers: [{name: proxy, $patch: delete}]",
    "containers: [{name: absent, $patch: delete}]",
    "containers: [{$patch: replace}, {name: only, image: example.com/only}]",
    "containers: [{name: manager, resources: null}]",
    "containers: [{name: manager, resources: {$patch: delete}}]",
    "containers: [{name: manager, resources: {$patch: replace, limits: {cpu: 2000m}}}]",
    "containers: [{name: manager, resources: {requests: {cpu: null}, limits: {cpu: 1}}}]",
    "containers: [{name: manager, env: [{name: NEW, value: b}, {name: RELATED_IMAGE_AGENT, value: a/b}]}]",
    "containers: [{name: manager, env: []}]",
    "containers: [{name: manager, env: [{$patch: delete}]}]",
    "containers: [{name: proxy, args: [--c]}]",
    "containers: [{name: proxy, volumeMounts: [{mountPath: /b, readOnly: true}]}]",
    "containers: [{name: proxy, volumeMounts: [{mountPath: /c, name: a}]}]",
    "containers: [{name: proxy, volumeMounts: [{mountPath: /a, $patch: delete}]}]",
    "containers: [{name: proxy, ports: [{containerPort: 81, protocol: TCP, name: b}]}]",
    "containers: [{name: proxy, ports: [{containerPort: 82, protocol: TCP}]}]",
    "containers: [{name: proxy, ports: [{containerPort: 80, protocol: UDP}]}]",
    "containers: [{name: proxy, ports: [{containerPort: 80, protocol: TCP, $patch: delete}]}]",
    "volumes: [{name: b, emptyDir: null, secret: {secretName: s}}]",
    "tolerations: [{key: b, operator: Exists}]",
    "imagePullSecrets: [{name: b}]",
    "hostAliases: [{ip: 192.0.2.2, hostnames: [b]}]",
];

const OTHER_PATCHES: &[(&str, &str)] = &[
    (SERVICE, "spec: {ports: [{port: 443, name: https}]}"),
    (SERVICE, "spec: {ports: [{port: 80, name: http}]}"),
    (
        SERVICE,
        "metadata: {name: x, labels: {a: b}, finalizers: [a.example/b]}",
    ),
    (
        CHECKS,
        "webhooks: [{name: check.widget.example.com, timeoutSeconds: 3}]",
    ),
    (
        CHECKS,
        "webhooks: [{name: check.widget.example.com, $patch: delete}]",
    ),
    (CHECKS, "$patch: delete"),
    (
        SERVICE,
        "[{op: add, path: /metadata/annotations/a, value: b}]",
    ),
    (SERVICE, "[{op: add, path: /metadata/labels/a, value: b}]"),
    (SERVICE, "[{op: remove, path: /metadata/annotations}]"),
    ("{kind: Widget}", "[{op: add, path: /spec/size, value: 2}]"),
    (
        "{kind: Role}",
        "rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]",
    ),
    (
        "{kind: Widget, name: small}",
        "spec: {size: 2, colour: null}",
    ),
    (
        MANAGER,
        "[{op: add, path: /spec/template/spec/containers/1/args/-, value: --z}]",
    ),
    (
        MANAGER,
        "[{op: add, path: /spec/template/spec/containers/1/args/0, value: --z}]",
    ),
    (
        MANAGER,
        "[{op: add, path: /spec/template/spec/containers/1/args/3, value: --z}]",
    ),
    (
        MANAGER,
        "[{op: add, path: /spec/template/spec/containers/1/command/-, value: z}]",
    ),
    (
        MANAGER,
        "[{op: remove, path: /spec/template/spec/containers/-1}]",
    ),
    (
        MANAGER,
        "[{op: remove, path: /spec/template/spec/hostNetwork}]",
    ),
    (MANAGER, "[{op: remove, path: /spec/paused}]"),
    (MANAGER, "[{op: replace, path: /spec/replicas, value: 2}]"),
    (MANAGER, "[{op: replace, path: /spec/absent/key, value: 2}]"),
    (
        MANAGER,
        "[{op: add, path: /metadata/labels/a.example~1b, value: c}]",
    ),
    (
        MANAGER,
        "[{op: copy, from: /metadata/labels, path: /spec/template/spec/nodeSelector}]",
    ),
    (
        MANAGER,
        "[{op: move, from: /spec/template/spec/containers/0, path: /spec/template/spec/containers/1}]",
    ),
    (
        MANAGER,
        "[{op: test, path: /spec/template/spec/containers/0/resources/requests/memory, value: 1024Mi}]",
    ),
    (MANAGER, "[{op: test, path: /metadata/name, value: other}]"),
    (
        WEBHOOK,
        "[{op: replace, path: /metadata/name, value: renamed}]",
    ),
    ("{kind: Deployment}", MARK),
    ("{kind: Deploy}", MARK),
    ("{name: 'widget-(manager|webhook)'}", MARK),
    ("{group: apps, version: v1, name: .*hook}", MARK),
    ("{kind: Deployment, namespace: widget-.*}", MARK),
    ("{kind: Deployment, namespace: default}", MARK),
    ("{labelSelector: 'app in (widget, gadget)'}", MARK),
    ("{kind: Deployment, labelSelector: '!app'}", MARK),
    ("{annotationSelector: note=a}", MARK),
];

/// The edit that has the webhook's pod name other objects in every way.
fn readers() -> String {
    let server = "      containers:\n      - name: server\n";
    format!(
        "{server} =>       priorityClassName: high
      imagePullSecrets: [{{name: login}}]
      volumes:
      - {{name: a, configMap: {{name: tuning}}}}
      - {{name: b, secret: {{secretName: login}}}}
      - {{name: c, projected: {{sources: [{{configMap: {{name: tuning}}}}, {{secret: {{name: login}}}}]}}}}
{server}        envFrom: [{{configMapRef: {{name: tuning}}}}, {{secretRef: {{name: login}}}}]
        env:
        - {{name: A, valueFrom: {{configMapKeyRef: {{name: tuning, key: a}}}}}}
        - {{name: B, valueFrom: {{secretKeyRef: {{name: login, key: b}}}}}}\n"
    )
}

fn input() -> String {
    widget_with(&[
        "  labels: {app: widget}\n =>   labels: {app: widget}\n  annotations: {note: a}\n",
        "memory: 1024Mi}\n => memory: 1024Mi}
      - name: proxy
        image: example.com/proxy
        command: []
        args: [--a, --b]
        ports: [{containerPort: 80, protocol: TCP}, {containerPort: 81, protocol: TCP}]
        volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]
      hostNetwork: false
      hostAliases: [{ip: 192.0.2.1, hostnames: [a]}]
      imagePullSecrets: [{name: a}]
      tolerations: [{key: a, operator: Exists}]
      volumes: [{name: a, emptyDir: {}}, {name: b, emptyDir: {}}]\n",
        &readers(),
        "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: tuning, namespace: widget-system}}",
        "+ {apiVersion: v1, kind: Secret, metadata: {name: login, namespace: widget-system}}",
        "+ {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1}",
        "resources: [leases], verbs: [get, create, update]} => resources: [leases], verbs: [get]}
- {apiGroups: [''], resources: [configmaps], resourceNames: [tuning], verbs: [get]}
- {apiGroups: [''], resources: [secrets], resourceNames: [login], verbs: [get]}",
    ])
}

/// kustomize wants a header in a merge patch, and takes a text that starts with `[` for JSON.
fn entry(target: &str, patch: &str) -> Value {
    let mut patch: Value = serde_yaml::from_str(patch).unwrap();
    if patch.is_object() {
        patch["apiVersion"] = "v1".into();
        patch["kind"] = "Any".into();
        patch["metadata"]["name"] = "any".into();
    }
    let target: Value = serde_yaml::from_str(target).unwrap();
    json!({"target": target, "patch": serde_yaml::to_string(&patch).unwrap()})
}

/// The bundle, if there is one.
fn bundle_of(work: &Work, manifests: &str) -> Option<String> {
    let ran = work.generate("--stdout --manifests", manifests);
    (ran.code == 0).then_some(ran.out)
}

/// How the two differ.
fn difference(patches: &Value) -> Option<String> {
    let ours = Work::new();
    ours.write("bundlesmith.yaml", json!({"patches": patches}).to_string());
    let ours = bundle_of(&ours, &input()).unwrap_or_default();

    let work = Work::new();
    let kustomization = json!({
        "resources": ["input.yaml"],
        "sortOptions": {"order": "fifo"},
        "patches": patches,
    });
    work.write("input.yaml", input());
    work.write("kustomization.yaml", kustomization.to_string());
    let built = Ran::of(work.program("kustomize", "").arg("build"));
    let theirs = bundle_of(&work, &built.out).unwrap_or_default();

    if ours == theirs {
        return None;
    }
    let diff = similar::TextDiff::from_lines(&theirs, &ours);
    let diff = diff.unified_diff().to_string();
    Some(format!("{patches}\n{}{diff:.900}", built.err))
}

#[test]
#[ignore = "needs kustomize: make test-tools"]
fn patches_do_what_they_do_in_a_kustomization() {
    assert!(bundle_of(&Work::new(), &input()).is_some());
    let mut lists = Vec::new();
    for fields in POD_PATCHES {
        let patch = format!("spec: {{template: {{spec: {{{fields}}}}}}}");
        lists.push(json!([entry(MANAGER, &patch)]));
    }
    for (target, patch) in OTHER_PATCHES {
        lists.push(json!([entry(target, patch)]));
    }

    for kind in RENAMED_KINDS {
        let rename = "[{op: replace, path: /metadata/name, value: renamed}]";
        lists.push(json!([entry(&format!("{{kind: {kind}}}"), rename)]));
    }
    let mut renaming = entry(WEBHOOK, "spec: {replicas: 2}");
    renaming["options"] = json!({"allowNameChange": true});
    lists.push(json!([renaming, entry(WEBHOOK, MARK)]));
    let own_header = |name| {
        let meta = format!("metadata: {{name: {name}, namespace: widget-system}}");
        format!("apiVersion: apps/v1\nkind: Deployment\n{meta}\nspec: {{replicas: 2}}\n")
    };
    let two = ["widget-manager", "widget-webhook"].map(own_header);
    lists.push(json!([{"patch": two.join("---\n")}]));

    let differences: Vec<_> = lists.iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}
