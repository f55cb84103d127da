//! Hooks, scheduling, accounts and firewalls.

use serde_json::json;

use crate::support::*;

const TOLERANT: &str = "      containers:\n      - name: server =>       tolerations: [{key: edge, operator: Exists}]\n      nodeSelector: {tier: edge}\n      containers:\n      - name: server";

fn job(hook: &str, account: &str) -> String {
    let spec = format!("{{template: {{spec: {{serviceAccountName: {account}, containers: []}}}}}}");
    format!(
        "+ # Source: chart/templates/job.yaml\n{{apiVersion: batch/v1, kind: Job, metadata: {{name: setup, annotations: {{helm.sh/hook: '{hook}'}}}}, spec: {spec}}}"
    )
}

#[test]
fn hooks_go_with_what_only_they_use() {
    let rbac = "apiVersion: rbac.authorization.k8s.io/v1";
    let binding = |name: &str| {
        format!(
            "+ {{{rbac}, kind: ClusterRoleBinding, metadata: {{name: to-{name}}}, roleRef: {{kind: ClusterRole, name: {name}}}, subjects: [{{kind: ServiceAccount, name: setup}}]}}"
        )
    };
    let (role, own, shared) = (
        format!("+ {{{rbac}, kind: ClusterRole, metadata: {{name: setup}}}}"),
        binding("setup"),
        binding("widget-editor"),
    );
    let account = "+ {apiVersion: v1, kind: ServiceAccount, metadata: {name: setup}}";
    let work = Work::new();
    crate::snapshot!(
        work.generate(
            "",
            &widget_with(&[
                &job("post-install, pre-delete", "setup"),
                account,
                &role,
                &own,
                &shared
            ])
        )
        .ok()
        .err
    );
    let plain = Work::with_bundle(&[]).files();
    assert_eq!(work.files(), plain);
    assert_eq!(
        Work::with_bundle(&[&job("pre-install", "widget")]).files(),
        plain
    );

    let settings = "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {helm.sh/hook: test}}}";
    work.generate("", &widget_with(&[&job("test", "default"), settings]))
        .clean();
    assert!(work.path("bundle/manifests/a_v1_configmap.yaml").exists());
}

#[test]
fn scheduling_and_accounts() {
    let no_account = "      serviceAccountName: widget\n => ";
    crate::snapshot!(findings(
        "",
        &[
            ("warning[scheduling-differs]", &[TOLERANT]),
            ("warning[runs-as-default]", &[no_account, no_account])
        ]
    ));

    let work = Work::new();
    work.write(
        "bundlesmith.yaml",
        "scheduling: {tolerations: [{key: edge, operator: Exists}], nodeSelector: {tier: edge}}",
    );
    work.generate("", &widget_with(&[TOLERANT])).clean();
    for deployment in work.yaml(CSV)["spec"]["install"]["spec"]["deployments"]
        .as_array()
        .unwrap()
    {
        let spec = &deployment["spec"]["template"]["spec"];
        assert_eq!(
            json!([spec["tolerations"], spec["nodeSelector"]]),
            json!([[{"key": "edge", "operator": "Exists"}], {"tier": "edge"}])
        );
    }
}

#[test]
fn private_clusters() {
    let validate = |edits: &[&str]| {
        Work::with_bundle(edits)
            .run("bundle validate bundle --select-optional name=private-cluster")
    };
    validate(&[])
        .says("warning[port-firewalled]")
        .says("port 9443")
        .says("1 warning")
        .ok();
    validate(&["9443 => 10250"]).clean();
}
