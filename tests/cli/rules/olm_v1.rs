//! What only OLM v1 refuses: `validate` is quiet about it unless `olm-v1` is selected.

use super::*;

/// `finding` is as in `error[code]`.
#[track_caller]
fn assert_only_for_v1(work: &Work, finding: &str, words: &str) {
    let by_default = work.run(VALIDATE).ok();
    assert!(!by_default.err.contains(finding), "{}", by_default.err);

    let fails = finding.starts_with("error");
    let selected = work.run(VALIDATE_FOR_V1);
    selected.says(finding).says(words).exits(fails.into());
}

/// `generate` cannot know which OLM the bundle is for, so it always warns.
#[track_caller]
fn assert_v1_error(code: &str, words: &str, edits: &[&str]) {
    let work = generate_with_warning(code, words, edits);
    assert_only_for_v1(&work, &format!("error[{code}]"), words);
}

#[test]
fn webhook_rules() {
    for (group, resource) in [
        (
            "admissionregistration.k8s.io",
            "mutatingwebhookconfigurations",
        ),
        ("olm.operatorframework.io", "clusterextensions"),
    ] {
        let edit = intercepting(group, resource);
        assert_v1_error("webhook-forbidden-rule", "OLM v1 refuses", &[&edit]);
    }
}

#[test]
fn converted_once() {
    let work = Work::with_bundle(&[]);
    let second = "  webhookdefinitions: =>   webhookdefinitions:\n  \
                  - {type: ConversionWebhook, generateName: second.example.com, \
                  deploymentName: widget-manager, conversionCRDs: [widgets.example.com], \
                  admissionReviewVersions: [v1], sideEffects: None}";
    work.edit(CSV, &[second]);
    assert_only_for_v1(&work, "error[conversion-crd]", "two webhooks convert");
}

#[test]
fn api_services() {
    let owned = "apiservicedefinitions: {owned: \
                 [{name: a, group: b.c, version: v1, kind: A, deploymentName: widget-manager}]}";
    assert_v1_error("olm-v1-unsupported", "API services", &[&in_base(owned)]);
}

#[test]
fn install_mode() {
    // A conversion webhook needs `AllNamespaces` under either OLM, so it goes.
    let work = Work::with_bundle(&[
        "  conversion: =>   unknown:",
        "OwnNamespace, supported: false => OwnNamespace, supported: true",
        "AllNamespaces, supported: true => AllNamespaces, supported: false",
    ]);
    assert_only_for_v1(&work, "warning[olm-v1-limited]", "AllNamespaces");
}

#[test]
fn dependencies() {
    let required = "required: [{name: gears.example.org, kind: Gear, version: v1}]";
    let work = Work::with_bundle(&[&format!("    owned: =>     {required}\n    owned:")]);
    assert_only_for_v1(&work, "warning[olm-v1-limited]", "declares dependencies");
}

#[test]
fn dependencies_as_properties() {
    let work = Work::with_bundle(&[]);
    let property = "properties: [{type: olm.gvk.required, value: {version: v1, kind: A}}]";
    work.write("bundle/metadata/properties.yaml", property);
    assert_only_for_v1(&work, "warning[olm-v1-limited]", "properties.yaml");
}

#[test]
fn webhook_ports() {
    let work = Work::with_bundle(&[]).edited(CSV, &["    containerPort: 443\n => "]);
    assert_only_for_v1(&work, "error[olm-v1-unsupported]", "no `containerPort`");
}

#[test]
fn only_several_namespaces() {
    let edits = [
        "  conversion: =>   unknown:",
        "type: AllNamespaces => type: MultiNamespace",
    ];
    assert_v1_error("olm-v1-unsupported", "only `MultiNamespace`", &edits);
}

#[test]
fn reliance_on_olm_v0() {
    let conditions = "rules:\n => rules:\n- {apiGroups: [operators.coreos.com], resources: [operatorconditions], verbs: [get]}\n";
    let named = in_server("args: ['--condition=$(OPERATOR_CONDITION_NAME)']");
    for edit in [conditions, &named] {
        validated_by("olm-v1", &[edit])
            .says("warning[olm-v1-limited]")
            .says("`operatorconditions`");
    }

    let field = |key: &str| format!("fieldRef: {{fieldPath: \"metadata.annotations['{key}']\"}}");
    let variable = |key| {
        in_server(&format!(
            "env: [{{name: A, valueFrom: {{{}}}}}]",
            field(key)
        ))
    };
    validated_by("olm-v1", &[&variable("olm.operatorNamespace")])
        .says("`metadata.namespace` instead");
    validated_by("olm-v1", &[&variable("olm.targetNamespaces")]).clean();
    let file = in_server_pod(&format!(
        "volumes: [{{name: own, downwardAPI: {{items: [{{path: a, {}}}]}}}}]",
        field("olm.operatorGroup")
    ));
    validated_by("olm-v1", &[&file]).says("`olm.operatorGroup`");
}
