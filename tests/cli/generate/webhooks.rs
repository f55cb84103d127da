//! Service, selector, Deployment, port.

use serde_json::{Value, json};

use crate::support::*;

const BOTH_PODS: &str = "    component: webhook\n  ports =>     app: widget\n  ports";

/// The Deployment and ports of the validating webhook.
fn wiring(flags: &str, edits: &[&str]) -> Value {
    let work = Work::new();
    work.generate(flags, &widget_with(edits)).ok();
    let entry = &work.yaml(CSV)["spec"]["webhookdefinitions"][0];
    assert_eq!(entry["generateName"], "check.widget.example.com");
    json!([
        entry["deploymentName"],
        entry["containerPort"],
        entry["targetPort"]
    ])
}

#[test]
fn ports_and_deployments() {
    let own_label = "labels: {app: widget} => labels: {component: webhook}";
    assert_eq!(
        wiring("", &[own_label]),
        json!(["widget-webhook", 443, "https"])
    );
    assert_eq!(
        wiring("", &[BOTH_PODS]),
        json!(["widget-webhook", 443, "https"])
    );
    assert_eq!(
        wiring("", &["widget-system, path: /check => system, path: /check"]),
        json!(["widget-webhook", 443, "https"])
    );
    assert_eq!(
        wiring("", &["path: /check => path: /check, port: 1"]),
        json!(["widget-webhook", 9443, null])
    );
    assert_eq!(
        wiring("--webhook-ports pod", &["9443 => 8443"]),
        json!(["widget-webhook", 8443, "https"])
    );
    assert_eq!(
        wiring("--webhook-ports pod", &[", targetPort: https => "]),
        json!(["widget-webhook", 443, 443])
    );
    assert_eq!(
        wiring("--webhook-ports pod", &["name: https => name: tls"]),
        json!(["widget-webhook", 9443, null])
    );
}

#[test]
fn crds_share_a_conversion_entry_only_when_they_agree() {
    let crd = std::fs::read_to_string(testdata("widget-operator/crd.yaml")).unwrap();
    let gadget = format!(
        "+ {}",
        crd.replace("widgets", "gadgets")
            .replace("Widget", "Gadget")
    );
    let names = |edits: &[&str]| {
        let csv = Work::with_bundle(edits).yaml(CSV);
        let entries = csv["spec"]["webhookdefinitions"].as_array().unwrap().iter();
        entries
            .filter(|entry| entry["type"] == "ConversionWebhook")
            .map(|entry| entry["generateName"].clone())
            .collect::<Value>()
    };
    assert_eq!(names(&[&gadget]), json!(["cgadgetswidgets.kb.io"]));
    assert_eq!(
        names(&[&gadget, "/convert => /convert, port: 443"]),
        json!(["cgadgets.kb.io", "cwidgets.kb.io"])
    );
    let other_versions: &[&str] = &[
        &gadget,
        "conversionReviewVersions: [v1] => conversionReviewVersions: [v1beta1]",
    ];
    assert_eq!(
        names(other_versions),
        json!(["cgadgets.kb.io", "cwidgets.kb.io"])
    );
    findings("", &[("warning[conversion-split]", other_versions)]);
}

#[test]
fn broken_chains() {
    let absent = "widget-admission, namespace: widget-system, path: /check => absent";
    crate::snapshot!(findings(
        "",
        &[
            (
                "error[webhook-no-deployment]",
                &["    component: webhook\n =>     component: webhok\n    tier: edge\n"]
            ),
            (
                "error[webhook-no-deployment]",
                &["  selector:\n    component: webhook\n => "]
            ),
            (
                "error[webhook-ambiguous]",
                &[BOTH_PODS, "targetPort: https => targetPort: 1"]
            ),
            ("error[webhook-no-service]", &[absent]),
            (
                "error[webhook-url]",
                &[
                    "service: {name: widget-admission, namespace: widget-system, path: /check} => url: https://example.com/"
                ]
            ),
            ("warning[webhook-deployment-chosen]", &[BOTH_PODS]),
            (
                "warning[webhook-deployment-chosen]",
                &[
                    absent,
                    "apps/v1\nkind: Deployment => apps/v1\nkind: DaemonSet"
                ]
            ),
            (
                "warning[webhook-default-port]",
                &["port: 443 => port: 8443"]
            ),
            (
                "warning[conversion-no-service]",
                &[
                    "widget-admission, namespace: widget-system, path: /convert => absent, namespace: a"
                ]
            ),
        ]
    ));
}
