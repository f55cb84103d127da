//! Rules run on the finished bundle, so a patch of the CSV can bring a fault and can mend one.

use super::VALIDATE;
use crate::support::*;

const MANAGER: &str = "/spec/install/spec/deployments/0/spec/template/spec";
const IN_MANAGER: &str = "      - name: manager\n";

fn with_csv_patch(operation: &str) -> Work {
    let work = Work::new();
    let settings = format!(
        "patches:\n- target: {{kind: ClusterServiceVersion}}\n  patch: |\n    - {operation}\n"
    );
    work.write("bundlesmith.yaml", settings);
    work
}

/// The input with one more field in the manager's container.
fn manager_with(field: &str, value: &str) -> String {
    widget_with(&[&format!(
        "{IN_MANAGER} => {IN_MANAGER}        {field}: {value}\n"
    )])
}

#[test]
fn a_field_of_a_container_is_judged_as_the_patch_leaves_it() {
    let faults = [
        (
            "secret-missing",
            "envFrom",
            "[{secretRef: {name: licence}}]",
        ),
        (
            "namespace-fixed",
            "args",
            "[--leader-election-namespace=widget-system]",
        ),
        (
            "name-replaced",
            "args",
            "[--webhook-service-name=widget-admission]",
        ),
    ];
    for (code, field, value) in faults {
        let finding = format!("warning[{code}]");
        let path = format!("{MANAGER}/containers/0/{field}");

        let bringing = with_csv_patch(&format!("{{op: add, path: {path}, value: {value}}}"));
        let ran = bringing.generate("", &widget()).says(&finding);
        ran.says("bundlesmith.yaml:4:");

        let faulty = manager_with(field, value);
        Work::new().generate("", &faulty).says(&finding);
        let mending = with_csv_patch(&format!("{{op: remove, path: {path}}}"));
        mending.generate("", &faulty).clean();
    }
}

#[test]
fn a_patch_that_drops_a_conversion_webhook_is_reported() {
    let work = with_csv_patch("{op: remove, path: /spec/webhookdefinitions}");
    work.generate("", &widget())
        .says("warning[conversion-no-service]");
    work.run(VALIDATE).says("warning[conversion-no-service]");
}

#[test]
fn a_patch_that_drops_the_accounts_is_reported() {
    let webhook = MANAGER.replace("/0/", "/1/");
    let work = with_csv_patch(&format!(
        "{{op: remove, path: {MANAGER}/serviceAccountName}}\n    \
         - {{op: remove, path: {webhook}/serviceAccountName}}"
    ));
    work.generate("", &widget())
        .says("warning[runs-as-default]");
    work.run(VALIDATE).says("warning[runs-as-default]");
}

#[test]
fn what_the_input_shows_to_be_harmless_is_a_note() {
    let input = widget_with(&[
        "      serviceAccountName: widget\n      containers:\n      - name: server => \
         \x20     containers:\n      - name: server",
        "+ {apiVersion: v1, kind: ServiceAccount, metadata: {name: setup}}",
        "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: setup}, \
         roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, \
         subjects: [{kind: ServiceAccount, name: setup}]}",
    ]);
    Work::new()
        .generate("", &input)
        .says("warning[runs-as-default]");

    let job = "+ {apiVersion: batch/v1, kind: Job, metadata: {name: setup}, \
               spec: {template: {spec: {serviceAccountName: setup, containers: [{name: a, image: a}]}}}}";
    let ran = Work::new().generate("--verbose", &edited(&input, &[job]));
    ran.says("note[runs-as-default]");
}
