//! The settings that fixes write, as a person may write them too.

use serde_json::json;

use super::*;

/// Generates with one entry of `parameters` for the webhooks' container, which has these lines.
fn with_entry(entry: &str, lines: &[&str]) -> (Work, Ran) {
    let work = Work::new();
    let settings = format!("parameters:\n- {{deployment: widget-webhook, {entry}}}\n");
    work.write(SETTINGS, settings);
    let ran = work.generate("", &server_with(lines));
    (work, ran)
}

#[test]
fn a_flag_is_changed_in_each_of_its_forms() {
    let cases = [
        (
            "flag: -a, value: new",
            "[-a=old, -b=old]",
            json!(["-a=new", "-b=old"]),
        ),
        ("flag: -a, value: new", "[-a, old]", json!(["-a", "new"])),
        ("flag: -a, value: new", "[-a=]", json!(["-a=new"])),
        (
            "flag: -a, value: false",
            "[-a, -b]",
            json!(["-a=false", "-b"]),
        ),
        (
            "flag: -a, value: false",
            "[-a, serve]",
            json!(["-a=false", "serve"]),
        ),
        (
            "flag: -a, value: new",
            "['run -a \"old\" -b']",
            json!(["run -a \"new\" -b"]),
        ),
        (
            "flag: -a, remove: true",
            "[-b, -a, old, -a=old, -c]",
            json!(["-b", "-c"]),
        ),
        ("flag: -a, remove: true", "[-a]", json!(null)),
        (
            "flag: -a, replace: k, with: n, times: 2",
            "[-a=k-x.k.kk/k, -b=k]",
            json!(["-a=k-x.n.kk/n", "-b=k"]),
        ),
        (
            "replace: k, with: n, times: 2",
            "[k, -b=k]",
            json!(["n", "-b=n"]),
        ),
    ];
    for (entry, old, new) in cases {
        let (work, ran) = with_entry(entry, &[&format!("args: {old}")]);
        ran.clean();
        assert_eq!(server_in_csv(&work)["args"], new, "{entry} on {old}");
    }
}

#[test]
fn the_namespace_comes_from_a_variable_that_is_declared_before_its_use() {
    let own = |name: &str| json!({"name": name, "valueFrom": {"fieldRef": {"fieldPath": "metadata.namespace"}}});
    let plain = |name: &str, value: &str| json!({"name": name, "value": value});
    let old = plain("A", "a.ns");
    let cases = [
        (vec![plain("A", "ns")], vec![own("A")]),
        (
            vec![old.clone()],
            vec![own("POD_NAMESPACE"), plain("A", "a.$(POD_NAMESPACE)")],
        ),
        (
            vec![old.clone(), own("POD_NAMESPACE")],
            vec![own("POD_NAMESPACE"), plain("A", "a.$(POD_NAMESPACE)")],
        ),
        (
            vec![plain("POD_NAMESPACE", "other"), old.clone()],
            vec![
                plain("POD_NAMESPACE", "other"),
                own("OWN_POD_NAMESPACE"),
                plain("A", "a.$(OWN_POD_NAMESPACE)"),
            ],
        ),
    ];
    let entry = "env: A, replace: ns, with: '{namespace}'";
    for (old, new) in cases {
        let (work, ran) = with_entry(entry, &[&format!("env: {}", json!(old))]);
        ran.clean();
        assert_eq!(server_in_csv(&work)["env"], json!(new));
    }

    let from_map = "envFrom: [{configMapRef: {name: a, optional: true}}]";
    let (work, _) = with_entry(entry, &[&format!("env: [{old}]"), from_map]);
    assert_eq!(server_in_csv(&work)["env"][0], own("OWN_POD_NAMESPACE"));

    // OLM fills `WATCH_NAMESPACE` with the namespaces to watch.
    let (work, _) = with_entry(
        entry,
        &[&format!("env: {}", json!([own("WATCH_NAMESPACE"), old]))],
    );
    assert_eq!(
        server_in_csv(&work)["env"][2]["value"],
        "a.$(POD_NAMESPACE)"
    );
}

#[test]
fn an_entry_that_no_longer_fits_is_a_finding() {
    let cases = [
        "flag: -gone, value: a",
        "env: -a, value: a",
        "container: other, flag: -a, value: a",
        "flag: -a, replace: ol, with: a",
        "flag: -a, replace: old, with: a, times: 2",
        "flag: -s, remove: true",
    ];
    for entry in cases {
        let (work, ran) = with_entry(entry, &["args: [-a=old, 'run -s=1']"]);
        ran.says("warning[setting-unused]")
            .says("bundlesmith.yaml:2:")
            .ok();
        assert_eq!(server_in_csv(&work)["args"], json!(["-a=old", "run -s=1"]));
    }

    for setting in [
        "removeVolumes: [widget-webhook/gone]",
        "portableBindings: [RoleBinding/gone]",
    ] {
        let work = Work::new();
        work.write(SETTINGS, setting);
        let ran = work.generate("", &widget()).says("warning[setting-unused]");
        ran.says("bundlesmith.yaml:1:").ok();
    }
}

#[test]
fn keys_that_do_not_fit_together_are_an_error() {
    let cases = [
        ("flag: -a", "give `replace` and `with`"),
        (
            "flag: -a, value: a, remove: true",
            "give `replace` and `with`",
        ),
        (
            "flag: -a, replace: '', with: a",
            "give `replace` and `with`",
        ),
        ("value: a", "name the `flag`"),
        ("flag: -a, env: A, value: a", "either `flag` or `env`"),
        (
            "configMap: a, key: a, value: a",
            "either `deployment` or `configMap`",
        ),
        ("key: a, value: a", "instead of `key`"),
    ];
    for (entry, help) in cases {
        let (work, ran) = with_entry(entry, &[]);
        ran.says("error[config-invalid]").says(help).exits(1);
        assert_eq!(work.files().len(), 1);
    }
}

#[test]
fn a_bad_value_is_blamed_on_its_entry() {
    let (_, ran) = with_entry("flag: -n, value: widget-system", &["args: [-n=a]"]);
    ran.says("namespace-fixed").says("bundlesmith.yaml:2:");
}

#[test]
fn a_binding_with_other_subjects_stays_a_file() {
    let binding = "+ {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, \
                   metadata: {name: more}, roleRef: {kind: ClusterRole, name: 'system:openshift:scc:anyuid'}, \
                   subjects: [{kind: User, name: admin}, {kind: ServiceAccount, name: widget, namespace: widget-system}]}";
    let work = Work::new();
    let flags = "--set portableBindings=ClusterRoleBinding/more";
    work.generate(flags, &widget_with(&[binding])).clean();
    assert!(work.read(CSV).contains("- anyuid"));
    let file = "bundle/manifests/more_rbac.authorization.k8s.io_v1_clusterrolebinding.yaml";
    assert_eq!(
        work.yaml(file)["subjects"],
        json!([{"kind": "User", "name": "admin"}])
    );
}

#[test]
fn a_removed_volume_that_a_flag_needs_is_reported() {
    let input = widget_with(&[
        &in_server("args: [--ca=/own/ca.crt]"),
        &in_server("volumeMounts: [{name: own, mountPath: /own}]"),
        &server_volumes("{name: own, emptyDir: {}}"),
    ]);
    let ran = Work::new().generate("--set removeVolumes=own", &input);
    ran.says("`--ca` of Deployment `widget-webhook` names a path in volume `own`");
}
