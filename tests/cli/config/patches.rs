//! The `patches` setting. `tests/real/tools_patches.rs` holds its results to kustomize's.

use crate::support::*;

const MANAGER: &str = "{kind: Deployment, name: widget-manager}";
const THE_CSV: &str = "{kind: ClusterServiceVersion}";

/// The patch starts on line 4, in column 5.
fn with_patch(target: &str, patch: &str) -> Work {
    let work = Work::new();
    let patch = patch.replace('\n', "\n    ");
    let settings = format!("patches:\n- target: {target}\n  patch: |\n    {patch}\n");
    work.write("bundlesmith.yaml", settings);
    work
}

fn on_pod(fields: &str) -> String {
    format!("spec:\n  template:\n    spec:\n      {fields}")
}

#[test]
fn named_items_merge_in_the_input() {
    let work = with_patch(
        MANAGER,
        &on_pod("containers: [{name: manager, args: [--a]}]"),
    );
    work.generate("", &widget()).clean();
    let csv = work.yaml(CSV);
    let pod = &csv["spec"]["install"]["spec"]["deployments"][0]["spec"]["template"]["spec"];
    assert_eq!(pod["containers"][0]["args"][0], "--a");
    assert_eq!(pod["containers"][0]["resources"]["requests"]["cpu"], "100m");
}

#[test]
fn named_items_merge_in_the_csv() {
    let patch = "spec:
  install: {spec: {deployments: [{name: widget-webhook, spec: {replicas: 2}}]}}
  webhookdefinitions: [{generateName: check.widget.example.com, $patch: delete}]";
    let target = "{kind: ClusterServiceVersion, name: widget-operator.v0.0.0}";
    let work = with_patch(target, patch);
    work.generate("", &widget()).clean();
    let spec = &work.yaml(CSV)["spec"];
    let deployments = &spec["install"]["spec"]["deployments"];
    assert_eq!(deployments[1]["spec"]["replicas"], 2);
    assert_eq!(deployments[0]["name"], "widget-manager");
    assert_eq!(spec["webhookdefinitions"].as_array().unwrap().len(), 2);
    work.run("bundle validate bundle").ok();
}

#[test]
fn an_idle_patch_changes_no_byte() {
    let work = with_patch("{kind: .*}", "[{op: test, path: /absent, value: null}]");
    work.generate("", &widget()).clean();
    let plain = Work::with_bundle(&[]);
    assert_eq!(
        files_under(&work.path("bundle")),
        files_under(&plain.path("bundle"))
    );
}

#[test]
fn a_later_finding_points_into_the_patch() {
    let patch = on_pod("containers:\n      - name: manager\n        imagePullPolicy: Seldom");
    let work = with_patch(MANAGER, &patch);
    work.generate("", &widget())
        .says("bundlesmith.yaml:9:13")
        .ok();

    work.write("conf/more.yaml", patch);
    let settings = format!("patches: [{{target: {MANAGER}, path: more.yaml}}]");
    work.write("conf/settings.yaml", settings);
    let ran = work.generate("--config conf/settings.yaml", &widget());
    ran.says("conf/more.yaml:6:9").ok();
}

#[test]
fn explain_sees_the_patched_input() {
    let work = with_patch("{kind: Service}", "spec: {selector: {component: manager}}");
    let ran = Ran::of(&mut work.command("explain webhooks", widget()));
    ran.says("widget-manager");
}

#[test]
fn what_matches_nothing_is_reported_at_its_line() {
    let work = with_patch(
        "{kind: Deployment, name: widget-manger}",
        "spec: {replicas: 2}",
    );
    let ran = work.generate("", &widget()).says("warning[setting-unused]");
    ran.says("bundlesmith.yaml:2:3")
        .says("did you mean `widget-manager`?")
        .ok();

    let deletion = |name| {
        on_pod(&format!(
            "containers: [{{name: manager, env: [{{name: {name}, $patch: delete}}]}}]"
        ))
    };
    let work = with_patch(MANAGER, &deletion("ABSENT"));
    let ran = work.generate("", &widget()).says("bundlesmith.yaml:7:");
    ran.says("`ABSENT` in `patches` matches no item").ok();
    let work = with_patch(MANAGER, &deletion("RELATED_IMAGE_AGENT"));
    work.generate("", &widget()).clean();
}

#[test]
fn a_bad_patch_writes_nothing() {
    let doubling: String = (0..40)
        .map(|it| format!("- {{op: copy, from: /spec, path: /spec/{it}}}\n"))
        .collect();
    let nesting = "- {op: add, path: /a, value: {}}
- {op: move, from: /spec, path: /a/a}
- {op: move, from: /a, path: /spec}\n"
        .repeat(300);
    for (target, patch, says) in [
        (
            MANAGER,
            "[{op: remove, path: /spec/templat/spec}]",
            "did you mean `template`?",
        ),
        (
            MANAGER,
            "[{op: remove, path: /spec/template/spec/containers/1}]",
            "has 1 item",
        ),
        (
            MANAGER,
            "[{op: test, path: /kind, value: Pod}]",
            "`/kind` has another value",
        ),
        (
            MANAGER,
            "[{op: remove, path: /kind}]",
            "it leaves no `apiVersion` and `kind`",
        ),
        (MANAGER, "[{op: put, path: /kind}]", "`put` is not a JSON"),
        (MANAGER, "[{op: add, path: /a}]", "has no `value`"),
        (
            MANAGER,
            "[{op: remove, path: spec}]",
            "`spec` is not a path",
        ),
        (MANAGER, "more.yaml", "this patch is a string"),
        (MANAGER, "# nothing", "this patch is empty"),
        (MANAGER, "spec: [", "error[yaml-syntax]"),
        (MANAGER, "spec: {replicas: many}", "error[wrong-type]"),
        (MANAGER, "spec: {$patch: drop}", "`$patch` cannot be `drop`"),
        (
            MANAGER,
            &on_pod("containers: [{image: a}]"),
            "has no `name`",
        ),
        (
            MANAGER,
            &on_pod("tolerations: [{key: a, $patch: delete}]"),
            "replaced whole",
        ),
        (MANAGER, &doubling, "limit of 4 MiB"),
        (MANAGER, &nesting, "limit of 256 levels"),
        (
            THE_CSV,
            "$patch: delete",
            "exactly one ClusterServiceVersion",
        ),
        ("{name: '('}", "spec: {}", "a `(` that is not closed"),
        ("{labelSelector: 'a b'}", "spec: {}", "is not a selector"),
        ("null", "spec: {}", "does not say what it applies to"),
    ] {
        let work = with_patch(target, patch);
        work.generate("", &widget())
            .says(says)
            .says("bundlesmith.yaml:")
            .exits(1);
        assert_eq!(work.files().len(), 1);
    }
}

#[test]
fn a_json_patch_adds_a_first_annotation() {
    let patch = "- {op: add, path: /metadata/annotations/team, value: blue}";
    let work = with_patch("{kind: Service}", patch);
    work.generate("", &widget()).clean();
    let service = work.yaml("bundle/manifests/widget-admission_v1_service.yaml");
    assert_eq!(service["metadata"]["annotations"]["team"], "blue");
}

const RENAME: &str = "- {op: replace, path: /metadata/name, value: renamed}";

#[test]
fn references_follow_a_renamed_object() {
    for kind in ["Service", "ServiceAccount", "Role", "ClusterRole"] {
        let work = with_patch(&format!("{{kind: {kind}}}"), RENAME);
        work.generate("", &widget()).clean();
        let spec = &work.yaml(CSV)["spec"];
        assert_eq!(spec["webhookdefinitions"].as_array().unwrap().len(), 3);
        for list in ["permissions", "clusterPermissions"] {
            assert!(spec["install"]["spec"][list][0]["rules"][0].is_object());
        }
    }
}

#[test]
fn only_the_renamed_namesake_is_followed_and_a_flag_is_reported() {
    let map = |namespace| {
        format!(
            "+ {{apiVersion: v1, kind: ConfigMap, metadata: {{name: tuning, namespace: {namespace}}}}}"
        )
    };
    let reader = "        env: =>         envFrom: [{configMapRef: {name: tuning}}]
        args: [--config-map=tuning]
        env:";
    let input = widget_with(&[reader, &map("widget-system")]);
    let work = with_patch("{kind: ConfigMap}", RENAME);
    let ran = work.generate("", &input).ok();
    ran.says("`--config-map` of Deployment `widget-manager` names `tuning`");
    assert!(work.read(CSV).contains("name: renamed"));

    let work = with_patch("{kind: ConfigMap, namespace: other}", RENAME);
    work.generate("", &edited(&input, &[&map("other")])).ok();
    assert!(work.read(CSV).contains("name: tuning"));
}

#[test]
fn monitors_and_rules_follow_a_rename() {
    let input = widget_with(&[
        "+ {apiVersion: v1, kind: Secret, metadata: {name: login}}",
        "+ {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: a},
            spec: {selector: {}, endpoints: [{basicAuth: {username: {name: login, key: a}}}]}}",
        "rules:\n- {apiGroups: [coord => rules:
- {apiGroups: [apps], resources: [deployments/finalizers], resourceNames: [widget-manager], verbs: [update]}
- {apiGroups: [coord",
    ]);
    let work = with_patch("{name: login|widget-manager}", RENAME);
    work.generate("", &input).ok();
    let all = listing(&files_under(&work.path("bundle")));
    assert!(
        !all.contains("login") && !all.contains("widget-manager"),
        "{all}"
    );
}
