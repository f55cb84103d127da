//! `bundle render`

use serde_json::{Value, json};

use crate::generate::certificates::mounting;
use crate::support::*;

const RENDER: &str = "bundle render bundle --namespace operators";
const EVERY_MODE: [&str; 2] = [
    "  conversion:\n    strategy: Webhook\n    webhook:\n      conversionReviewVersions: [v1]\n      clientConfig:\n        service: {name: widget-admission, namespace: widget-system, path: /convert}\n => ",
    "OwnNamespace, supported: false} => OwnNamespace, supported: true}\n  - {type: MultiNamespace, supported: true}",
];

fn rendered(work: &Work, flags: &str, kind: &str) -> Vec<Value> {
    let list: Value =
        serde_json::from_str(&work.run(&format!("{RENDER} -o json {flags}")).ok().out).unwrap();
    list["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|item| item["kind"] == kind)
        .cloned()
        .collect()
}

fn whole(flags: &str) -> String {
    let work = Work::with_bundle(&["example.com/v1beta1\nkind: Widget => v1\nkind: ConfigMap"]);
    let ran = work.run(&format!("{RENDER} {flags}")).ok();
    listing(&[(String::new(), ran.out + &ran.err)].into())
}

#[test]
fn olm_v1() {
    crate::snapshot!(whole(""));
}

#[test]
fn olm_v0() {
    crate::snapshot!(whole("--olm v0"));
}

#[test]
fn openshifts_certificates() {
    let work = Work::with_bundle(&[
        "+ {apiVersion: v1, kind: Service, metadata: {name: widget-webhook-service}}",
    ]);
    assert!(rendered(&work, "--certs service-ca", "Certificate").is_empty());
    let services = rendered(&work, "--certs service-ca", "Service");
    assert_eq!(
        json!([services[0]["metadata"]["name"], services.len()]),
        json!(["widget-admission", 2])
    );
    assert_eq!(
        services[1]["metadata"]["annotations"],
        json!({"service.beta.openshift.io/serving-cert-secret-name": "widget-webhook-service-cert"})
    );
    let crd = &rendered(&work, "--certs service-ca", "CustomResourceDefinition")[0];
    assert_eq!(
        crd["metadata"]["annotations"],
        json!({"service.beta.openshift.io/inject-cabundle": "true"})
    );
}

#[test]
fn target_namespaces() {
    let work = Work::with_bundle(&EVERY_MODE);
    let namespaces = |flags: &str| {
        rendered(&work, flags, "Role")
            .iter()
            .map(|role| role["metadata"]["namespace"].clone())
            .collect::<Value>()
    };
    assert_eq!(namespaces(""), json!([]));
    assert_eq!(namespaces("--target-namespaces a,b,a"), json!(["a", "b"]));
    assert_eq!(
        namespaces("--target-namespaces a,b --olm v0"),
        json!(["operators", "a", "b", "operators"])
    );
    let webhook = &rendered(
        &work,
        "--target-namespaces operators",
        "ValidatingWebhookConfiguration",
    )[0]["webhooks"][0];
    assert_eq!(
        webhook["namespaceSelector"]["matchExpressions"][0]["values"],
        json!(["operators"])
    );
    let ran = work
        .run(&format!("{RENDER} --target-namespaces a"))
        .says("needs the mode `SingleNamespace`")
        .exits(1);
    assert_eq!(
        ran.says("`OwnNamespace`, `MultiNamespace` and `AllNamespaces`")
            .out,
        ""
    );
    work.run("bundle render bundle --namespace Not_One")
        .exits(2);
}

#[test]
fn each_olm_treats_a_reserved_volume_its_own_way() {
    let work = Work::with_bundle(&[&mounting(&[("webhook-cert", "secret: {secretName: own}")])]);
    let path = |flags: &str| {
        rendered(&work, flags, "Deployment")[1]["spec"]["template"]["spec"]["containers"][0]["volumeMounts"][0]["mountPath"].clone()
    };
    assert_eq!(
        json!([path("--olm v0"), path("--olm v1")]),
        json!(["/webhook-cert", "/tmp/k8s-webhook-server/serving-certs"])
    );
}

#[test]
fn what_only_one_olm_refuses() {
    let same_name = Work::with_bundle(&["name: default.widget => name: check.widget"]);
    same_name.run(RENDER).clean();
    same_name
        .run(&format!("{RENDER} --olm v0"))
        .says("error[webhook-duplicate]")
        .exits(1);

    let api = "  minKubeVersion: =>   apiservicedefinitions: {owned: [{name: a, group: b.c, version: v1, kind: A, deploymentName: widget-manager}]}\n  minKubeVersion:";
    let work = Work::with_bundle(&[api]);
    work.run(RENDER).says("error[olm-v1-unsupported]").exits(1);
    assert_eq!(
        rendered(&work, "--olm v0", "APIService")[0]["spec"]["service"]["name"],
        "widget-manager-service"
    );
}
