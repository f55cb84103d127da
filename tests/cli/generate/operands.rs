//! An operand's rights stay as narrow as the input has them, or a finding says that they do not.

use crate::support::*;

const EXTRA: &str = "--extra-service-accounts job";
const ACCOUNT: &str = "+ {apiVersion: v1, kind: ServiceAccount, metadata: {name: job}}";

/// The edits that give the account `job` a verb on pods, by a role of this kind.
fn granting(kind: &str, verb: &str) -> [String; 2] {
    let head = "apiVersion: rbac.authorization.k8s.io/v1, metadata: {name: job}";
    [
        format!(
            "+ {{{head}, kind: {kind}, rules: [{{apiGroups: [''], resources: [pods], verbs: [{verb}]}}]}}"
        ),
        format!(
            "+ {{{head}, kind: {kind}Binding, \
             roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: {kind}, name: job}}, \
             subjects: [{{kind: ServiceAccount, name: job, namespace: widget-system}}]}}"
        ),
    ]
}

fn with_job(grants: &[[String; 2]]) -> String {
    let mut edits = vec![ACCOUNT];
    edits.extend(grants.iter().flatten().map(String::as_str));
    widget_with(&edits)
}

#[test]
fn a_widened_role_is_reported() {
    let input = with_job(&[granting("Role", "create")]);
    let work = Work::new();
    let ran = work.generate(EXTRA, &input).ok();
    ran.says("warning[role-widened]").says("`job`");
    work.run("bundle validate bundle").says("role-widened").ok();
    let allow = "--allow role-widened:ServiceAccount/job";
    work.generate(&format!("{EXTRA} {allow}"), &input).clean();

    for grants in [
        &[granting("Role", "use")][..],
        &[granting("ClusterRole", "create")],
        &[granting("Role", "get"), granting("ClusterRole", "get")],
    ] {
        Work::new().generate(EXTRA, &with_job(grants)).clean();
    }
}

#[test]
fn following_the_fixes_widens_nothing() {
    let input = with_job(&[granting("Role", "create"), granting("ClusterRole", "get")]);
    let work = Work::new();
    work.generate("", &input).says("binding-fixed-namespace");
    work.generate("--fix", &input).says("is removed").ok();
    work.run("bundle validate bundle").clean();

    let installed = work.run("bundle render bundle --namespace a -o json").out;
    let installed: serde_json::Value = serde_json::from_str(&installed).unwrap();
    let mut on_pods = Vec::new();
    for object in installed["items"].as_array().unwrap() {
        let rule = &object["rules"][0];
        if rule["resources"][0] == "pods" && rule["verbs"][0] == "create" {
            on_pods.push(&object["kind"]);
        }
    }
    assert_eq!(on_pods, ["Role"]);
}
