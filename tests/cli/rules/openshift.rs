//! What works on other clusters, and fails on OpenShift.

use super::*;

fn granting(rule: &str) -> String {
    format!("rules:\n => rules:\n- {rule}\n")
}

#[test]
fn finalizers() {
    let parent = granting("{apiGroups: [apps], resources: [deployments], verbs: [create]}");
    let ran = validated_by("openshift", &[&parent]);
    ran.says("warning[finalizers-forbidden]")
        .says("`widgets/finalizers`");

    validated_by("openshift", &[]).clean();
    for resource in ["widgets/finalizers", "*/finalizers", "*"] {
        let rule = granting(&format!(
            "{{apiGroups: [example.com], resources: ['{resource}'], verbs: [update]}}"
        ));
        validated_by("openshift", &[&parent, &rule]).clean();
    }
    let routes = granting("{apiGroups: [route.openshift.io], resources: [routes], verbs: [get]}");
    validated_by("openshift", &[&parent, &routes]).clean();
    let reads_only = "verbs: [get, list, watch, update] => verbs: [get, list, watch]";
    validated_by("openshift", &[&parent, reads_only]).clean();
}

#[test]
fn service_ca() {
    let injected = "  name: widgets.example.com\n =>   name: widgets.example.com\n  \
                    annotations: {service.beta.openshift.io/inject-cabundle: 'true'}\n";
    validated_by("openshift", &[injected]).says("warning[service-ca-conflict]");

    let asking_for = |secret: &str| {
        format!(
            "+ {{apiVersion: v1, kind: Service, metadata: {{name: metrics, annotations: \
             {{service.beta.openshift.io/serving-cert-secret-name: {secret}}}}}, spec: {{ports: [{{port: 8443}}]}}}}"
        )
    };
    let olms = asking_for("widget-webhook-service-cert");
    validated_by("openshift", &[&olms]).says("which OLM writes too");
    validated_by("openshift", &[&asking_for("metrics-tls")]).clean();
}
