//! What a bundle cannot carry, and what we say of it.

use serde_json::json;

use crate::support::*;

const RBAC: &str = "apiVersion: rbac.authorization.k8s.io/v1";

fn binding(role: &str, subjects: &str) -> String {
    format!(
        "+ {{{RBAC}, kind: ClusterRoleBinding, metadata: {{name: more}}, roleRef: {{kind: ClusterRole, name: {role}}}, subjects: [{subjects}]}}"
    )
}

#[test]
fn objects_and_fields() {
    let base = |spec: &str| format!("  minKubeVersion: =>   {spec}\n  minKubeVersion:");
    crate::snapshot!(findings(
        "",
        &[
            (
                "warning[object-dropped]",
                &[
                    "+ {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: store}}",
                    "+ {apiVersion: batch/v1, kind: Job, metadata: {name: migrate}}",
                ]
            ),
            (
                "warning[sample-dropped]",
                &["example.com/v1beta1 => example.com/v2"]
            ),
            (
                "warning[sample-dropped]",
                &["kind: Widget\nmetadata:\n  name: old => kind: Wodget\nmetadata:\n  name: old"]
            ),
            (
                "warning[base-ignored]",
                &["widget-operator.v0.0.0 => widget.v0.0.0"]
            ),
            (
                "warning[field-dropped]",
                &[
                    "failurePolicy: Ignore => namespaceSelector: {matchLabels: {a: b}}\n  matchConditions: [{name: a, expression: b}]"
                ]
            ),
            (
                "warning[field-dropped]",
                &["labels: {app: widget} => annotations: {owner: us, helm.sh/chart: a}"]
            ),
            (
                "warning[field-dropped]",
                &[
                    "kind: ServiceAccount\n => kind: ServiceAccount\nautomountServiceAccountToken: false\n"
                ]
            ),
            (
                "warning[field-dropped]",
                &[
                    "  name: widget-editor\n =>   name: widget-editor\n  labels: {rbac.authorization.k8s.io/aggregate-to-edit: 'true'}\n"
                ]
            ),
            (
                "warning[base-entry-dropped]",
                &["version: v1beta1 => version: v1alpha1"]
            ),
            (
                "warning[base-entry-dropped]",
                &[&base("install: {spec: {deployments: [{name: gone}]}}")]
            ),
            (
                "warning[base-entry-dropped]",
                &[
                    r#"capabilities: Basic Install => alm-examples: '[{"apiVersion": "a/v1", "kind": "A"}]'"#
                ]
            ),
            (
                "warning[related-image-dropped]",
                &[&base(
                    "relatedImages: [{name: a, image: 'example.com/widget-agent:2.0'}, {name: b, image: b}]"
                )]
            ),
        ]
    ));
}

#[test]
fn harmless_losses_are_notes() {
    crate::snapshot!(Work::new().generate("--verbose", &widget()).ok().err);
}

#[test]
fn permissions_that_olm_would_break() {
    let rules = |edits: &[&str], finding: &str, list: &str| {
        let work = Work::new();
        work.generate("", &widget_with(edits)).says(finding).ok();
        work.run("bundle validate bundle --allow binding-fixed-namespace,builtin-role-lost")
            .clean();
        (
            work.yaml(CSV)["spec"]["install"]["spec"][list].clone(),
            work,
        )
    };
    let (listed, _) = rules(
        &["serviceAccountName: widget => serviceAccountName: idle"],
        "[account-without-rules]",
        "permissions",
    );
    assert_eq!(
        listed[0],
        json!({"serviceAccountName": "idle", "rules": []})
    );

    let aggregate = format!(
        "+ {{{RBAC}, kind: ClusterRole, metadata: {{name: all}}, aggregationRule: {{clusterRoleSelectors: [{{matchLabels: {{a: b}}}}]}}}}"
    );
    let part = format!(
        "+ {{{RBAC}, kind: ClusterRole, metadata: {{name: part, labels: {{a: b}}}}, rules: [{{apiGroups: [''], resources: [pods], verbs: [get]}}]}}"
    );
    let ours = "{kind: ServiceAccount, name: widget, namespace: widget-system}";
    let (listed, _) = rules(
        &[&aggregate, &part, &binding("all", ours)],
        "[role-aggregated]",
        "clusterPermissions",
    );
    assert_eq!(listed[0]["rules"][1]["resources"], json!(["pods"]));

    let (_, work) = rules(
        &[&binding("widget-editor", "{kind: Group, name: admins}")],
        "[binding-shared]",
        "permissions",
    );
    assert!(
        work.path("bundle/manifests/widget-editor_rbac.authorization.k8s.io_v1_clusterrole.yaml")
            .exists()
    );

    rules(
        &[&binding("view", ours)],
        "[builtin-role-lost]",
        "permissions",
    );
    let elsewhere = [
        "widget-leader\n  namespace: widget-system => widget-leader\n  namespace: data",
        "widget-leading\n  namespace: widget-system => widget-leading\n  namespace: data",
    ];
    let (listed, _) = rules(&elsewhere, "[role-other-namespace]", "permissions");
    assert_eq!(listed[0]["rules"][0]["resources"], json!(["leases"]));
}

#[test]
fn a_field_that_restates_its_default_is_no_loss() {
    let account =
        |field: &str| format!("kind: ServiceAccount\n => kind: ServiceAccount\n{field}\n");
    let role =
        |field: &str| format!("  name: widget-editor\n =>   name: widget-editor\n  {field}\n");
    for edit in [
        account("automountServiceAccountToken: true"),
        account("imagePullSecrets: [{name: ''}]"),
        role("labels: {rbac.authorization.k8s.io/aggregate-to-edit: 'false'}"),
        role("annotations: {rbac.authorization.kubernetes.io/autoupdate: 'true'}"),
    ] {
        Work::new().generate("", &widget_with(&[&edit])).clean();
    }
}

#[test]
fn a_kind_that_is_left_out_gets_its_own_advice() {
    for (api, kind, advice) in [
        ("networking.k8s.io/v1", "IngressClass", "[class-dropped]"),
        (
            "gateway.networking.k8s.io/v1",
            "GatewayClass",
            "[class-dropped]",
        ),
        ("other.example/v1", "IngressClass", "[object-dropped]"),
        ("networking.k8s.io/v1", "Ingress", "which Service to expose"),
        ("autoscaling/v2", "HorizontalPodAutoscaler", "`replicas`"),
        ("policy/v1beta1", "PodSecurityPolicy", "`securityContext`"),
        ("other.example/v1", "Ingress", "create it, or remove it"),
    ] {
        let object = format!("+ {{apiVersion: {api}, kind: {kind}, metadata: {{name: a}}}}");
        Work::new()
            .generate("", &widget_with(&[&object]))
            .says(advice);
    }
}
