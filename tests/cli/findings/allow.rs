//! `CODE:Kind/name`, which allows a code for one object.

use crate::support::*;

const MANAGER: &str = "deployment-invalid:Deployment/widget-manager";
const WEBHOOK: &str = "deployment-invalid:Deployment/widget-webhook";

fn two_faults() -> String {
    widget_with(&[
        "- name: manager\n => - name: manager\n        imagePullPolicy: Seldom\n",
        "- name: server\n => - name: server\n        imagePullPolicy: Rarely\n",
    ])
}

#[test]
fn the_code_is_still_reported_for_other_objects() {
    let work = Work::new();
    let one = format!("--allow {MANAGER}");
    let generated = work.generate(&one, &two_faults()).ok();
    let validated = work.run(&format!("bundle validate bundle {one}")).exits(1);
    for ran in [generated, validated] {
        assert!(!ran.says("Rarely").err.contains("Seldom"));
    }

    for all in [
        &format!("{MANAGER},{WEBHOOK}"),
        "deployment-invalid:deployment/*",
    ] {
        let flags = format!("--deny deployment-invalid --allow {all}");
        work.generate(&flags, &two_faults()).clean();
        work.run(&format!("bundle validate bundle {flags}")).clean();
    }
}

#[test]
fn one_entry_serves_generate_and_validate() {
    for (edit, entry) in [
        (
            "failurePolicy: Ignore => failurePolicy: Never",
            "webhook-invalid:ValidatingWebhookConfiguration/check.widget.example.com",
        ),
        ("size: 1, => size: 11,", "example-mismatch:Widget/small"),
        (
            "minKubeVersion: 1.28.0 => minKubeVersion: soon",
            "csv-invalid:ClusterServiceVersion/*",
        ),
    ] {
        let work = Work::new();
        let input = widget_with(&[edit]);
        work.generate("--deny warnings", &input).exits(1);
        work.write(
            "bundlesmith.yaml",
            format!("findings: {{allow: ['{entry}']}}"),
        );
        work.generate("", &input).clean();
        work.run("bundle validate bundle").clean();
    }
}

#[test]
fn a_patched_in_value_belongs_to_the_patched_object() {
    let work = Work::new();
    let patch = "[{op: add, path: /spec/replicas, value: -1}]";
    let settings = format!("patches: [{{target: {{kind: Deployment}}, patch: '{patch}'}}]");
    work.write("bundlesmith.yaml", settings);
    let ran = work.generate(&format!("--allow {MANAGER}"), &widget());
    assert!(!ran.says("widget-webhook").err.contains("widget-manager"));
    work.generate(&format!("--allow {MANAGER},{WEBHOOK}"), &widget())
        .clean();
}

#[test]
fn an_entry_that_allows_nothing_is_reported() {
    let work = Work::with_bundle(&[]);
    for command in [
        "bundle validate bundle",
        "bundle render bundle --namespace a",
    ] {
        let ran = work.run(&format!("{command} --allow {MANAGER}"));
        ran.says("warning[setting-unused]").ok();
    }

    let optional = "good-practice:Deployment/widget-manager";
    let settings = format!("findings:\n  allow:\n  - {optional}\n  - {MANAGER}x\n");
    work.write("bundlesmith.yaml", settings);
    work.run("bundle validate bundle").clean();
    let before = work.files();
    let ran = work.generate("--deny setting-unused", &two_faults());
    let ran = ran
        .says("bundlesmith.yaml:4:5")
        .says(&format!("did you mean `{MANAGER}`?"));
    assert!(!ran.exits(1).err.contains(optional));
    assert_eq!(work.files(), before);
}

#[test]
fn a_malformed_entry_is_refused() {
    for (entry, says) in [
        ("field-dropped:manager", "not of the form `Kind/name`"),
        ("wrong-type:Deployment/a", "cannot be allowed"),
    ] {
        Work::new()
            .generate(&format!("--allow {entry}"), "")
            .says(says)
            .exits(2);
    }
}

#[test]
fn a_code_is_allowed_and_denied_only_by_its_own_name() {
    let binding = "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, \
                   metadata: {name: more}, roleRef: {kind: ClusterRole, name: view}, \
                   subjects: [{kind: ServiceAccount, name: widget, namespace: widget-system}]}";
    let input = widget_with(&[binding]);
    let work = Work::new();
    for allowed in [
        "builtin-role-lost",
        "builtin-role-lost:ClusterRoleBinding/more",
    ] {
        let settings = format!("findings: {{deny: [warnings], allow: ['{allowed}']}}");
        work.write("bundlesmith.yaml", settings);
        work.generate("", &input).clean();
        work.run("bundle validate bundle").clean();
    }

    let run = |flags| Work::new().generate(flags, &input);
    run("--deny builtin-role-lost").says("error[builtin-role-lost]");
    run("--deny binding-fixed-namespace").says("warning[builtin-role-lost]");
    run("--allow binding-fixed-namespace").says("warning[builtin-role-lost]");
}

/// Whether `generate bundle` may run the rules in this file of `src/`.
fn is_run_by_generate(file: &str) -> bool {
    let others = [
        "check/catalog/",
        "check/operatorhub/",
        "check/optional/",
        "finding/",
        "generate/kustomize/",
        "inspect/",
        "project/markers/",
        "release/",
        "store/",
    ];
    file == "check/optional/olm_v1.rs" || !others.iter().any(|it| file.starts_with(it))
}

#[test]
fn generate_does_not_report_unused_entries_of_other_commands() {
    let sources = files_under(&testdata("../src"));
    let mut entries = Vec::new();
    for line in sources["finding/code/table.rs"].lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let [
            variant,
            name,
            "Error" | "Refusal" | "Blocker" | "Warning" | "Advice",
            ..,
        ] = words[..]
        else {
            continue;
        };
        // `finding::common` builds shared findings in functions that are named after their codes.
        let shared = format!("common::{}", name.trim_matches('"').replace('-', "_"));
        let mentions = [format!("Code::{variant}"), shared];
        let mut files: Vec<_> = sources.keys().collect();
        files.retain(|file| mentions.iter().any(|it| sources[*file].contains(it)));
        let is_optional = |file: &&String| file.contains("/optional/") && !is_run_by_generate(file);
        if files.iter().any(is_optional) || !files.iter().any(|it| is_run_by_generate(it)) {
            entries.push(format!("'{}:Deployment/a'", name.trim_matches('"')));
        }
    }
    assert!(entries.contains(&"'scc-refused:Deployment/a'".to_owned()));

    let work = Work::new();
    let settings = format!("findings: {{allow: [{}]}}", entries.join(", "));
    work.write("bundlesmith.yaml", settings);
    work.generate("", &widget()).clean();
}
