//! What keeps the next release from rolling out.

use super::*;

/// The edits that give the manager's selector and pods exactly these labels.
fn labelled(labels: &str) -> [String; 2] {
    ["matchLabels", "labels"]
        .map(|key| format!("{key}: {{app: widget, component: manager}} => {key}: {{{labels}}}"))
}

#[test]
fn versions_in_selectors() {
    for label in [
        "app.kubernetes.io/version: v2.3.4",
        "helm.sh/chart: widget-2.3.4",
        "release: widget-0.1.0",
    ] {
        let [selector, pods] = labelled(label);
        assert_warning("selector-versioned", label, &[&selector, &pods]);
    }

    let [selector, pods] = labelled("app: manager-of-widgets, version: 2.3.4");
    assert_quiet(&[
        &selector,
        &pods,
        "name: widget-manager => name: widget-manager-v2-3-4",
    ]);
    let [selector, pods] = labelled("app: manager-of-widgets, version: v1");
    assert_quiet(&[&selector, &pods]);
}

#[test]
fn rollouts() {
    let is_stuck = |edits: &[&str]| {
        validated_by("good-practices", edits)
            .err
            .contains("rollout-stuck")
    };
    let in_spec = |field: &str| {
        let selector = "  selector:\n    matchLabels: {app: widget, component: webhook}";
        format!("{selector} =>   {field}\n{selector}")
    };
    let apart = in_server_pod(
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
         [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: widget}}}]}}",
    );
    let host_port = "containerPort: 9443 => containerPort: 9443, hostPort: 9443";

    assert!(!is_stuck(&[]));
    for cause in [&in_server_pod("hostNetwork: true"), host_port, &apart] {
        assert!(is_stuck(&[cause]));
        assert!(!is_stuck(&[cause, &in_spec("strategy: {type: Recreate}")]));
    }
    assert!(is_stuck(&[host_port, &in_spec("replicas: 3")]));
    assert!(!is_stuck(&[host_port, &in_spec("replicas: 4")]));
    for update in ["maxUnavailable: 1", "maxUnavailable: 100%", "maxSurge: 0"] {
        let strategy = in_spec(&format!("strategy: {{rollingUpdate: {{{update}}}}}"));
        assert!(!is_stuck(&[host_port, &strategy]));
    }
}

#[test]
fn generic_selectors() {
    let check = |edits: &[&str]| validated_by("good-practices", edits);
    let [selector, pods] = labelled("control-plane: controller-manager");
    check(&[&selector, &pods]).says("warning[selector-generic]: Deployment `widget-manager`");

    let service = "+ {apiVersion: v1, kind: Service, metadata: {name: metrics}, \
                   spec: {selector: {component: manager}, ports: [{port: 8443}]}}";
    check(&[service]).says("warning[selector-generic]: Service `metrics`");

    let [selector, pods] =
        labelled("control-plane: controller-manager, app.kubernetes.io/name: widget");
    assert!(!check(&[&selector, &pods]).err.contains("selector-generic"));
}
