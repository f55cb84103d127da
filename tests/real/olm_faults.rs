//! Causes one fault at a time on a real cluster. The first finding must name it, and so must
//! `explain install` afterwards.

use crate::olm_lab::*;
use crate::support::*;

const ACCOUNT_RULE: &str =
    "resources: [gadgets], verbs: [get, list, watch] => resources: [gadgets], verbs: [get]";
pub const REQUIRES_CRD: &str =
    "customresourcedefinitions: {required: [{name: ropes.absent.test, version: v1, kind: Rope}]}";
pub const NO_CONVERSION: &str = "    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {name: gadget-webhooks, namespace: system, path: /convert} =>     strategy: None";

#[track_caller]
pub fn assert_first_finding(ran: Ran, code: &str, words: &str) -> Ran {
    let first = ran
        .err
        .lines()
        .find(|line| line.starts_with("error[") || line.starts_with("warning["));
    assert!(
        first.is_some_and(|line| line.starts_with(&format!("error[{code}]"))),
        "{}",
        ran.err
    );
    ran.says(words).exits(1)
}

fn check(lab: &Lab, install: Ran, code: &str, words: &str) {
    assert_first_finding(install, code, &lab.filled(words));
    assert_first_finding(lab.run("explain install PACKAGE"), code, &lab.filled(words));
}

fn under(olm: Olm, name: &str, edits: &[&str], code: &str, words: &str) {
    if let Some(lab) = Lab::under(olm, name) {
        check(&lab, lab.install("0.1.0", edits), code, words);
    }
}

/// For a fault of the pods, which is the same under either OLM.
fn under_any(name: &str, edits: &[&str], code: &str, words: &str) {
    let lab = any_lab(name);
    check(&lab, lab.install("0.1.0", edits), code, words);
}

pub fn any_lab(name: &str) -> Lab {
    Lab::under(Olm::V0, name)
        .or_else(|| Lab::under(Olm::V1, name))
        .expect("the cluster has no OLM")
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_image_that_does_not_exist() {
    let edit = "image: IMAGE => image: REGISTRY/absent:1";
    under_each_olm("image", |lab| {
        check(
            lab,
            lab.install("0.1.0", &[edit]),
            "image-pull-failed",
            "absent:1",
        )
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_crash_is_quoted_without_the_secret() {
    let lab = any_lab("crash");
    lab.apply("{apiVersion: v1, kind: Secret, metadata: {name: licence}, stringData: {number: plum-4711}}").ok();
    let variable =
        container("env: [{name: NUMBER, valueFrom: {secretKeyRef: {name: licence, key: number}}}]");
    let ran = lab.install(
        "0.1.0",
        &[
            &variable,
            &flags("'--exit-with=licence $(NUMBER) has expired'"),
        ],
    );
    assert!(!ran.err.contains("plum"));
    check(
        &lab,
        ran,
        "container-crashed",
        "licence [hidden] has expired",
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_init_container_that_fails() {
    let init = pod(
        "initContainers: [{name: migrate, image: IMAGE, command: [/manager, --exit-with=no database]}]",
    );
    under_any("init", &[&init], "container-crashed", "no database");
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_command_that_does_not_exist() {
    under_any(
        "command",
        &["[/manager, => [/mangler,"],
        "pod-not-started",
        "/mangler",
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_image_that_runs_as_root() {
    under_any(
        "root",
        &["runAsUser: 65532 => runAsNonRoot: true"],
        "pod-not-started",
        "runAsNonRoot",
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_secret_that_is_missing() {
    let volume = pod("volumes: [{name: keys, secret: {secretName: absent}}]");
    let mount = container("volumeMounts: [{name: keys, mountPath: /keys}]");
    under_any(
        "volume",
        &[&volume, &mount],
        "pod-not-started",
        r#"secret "absent" not found"#,
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_config_map_that_is_missing() {
    let source = container("envFrom: [{configMapRef: {name: absent}}]");
    under_any(
        "variables",
        &[&source],
        "pod-not-started",
        r#"configmap "absent" not found"#,
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_pod_that_fits_no_node() {
    let requests = container("resources: {requests: {cpu: '4000'}}");
    under_any(
        "node",
        &[&requests],
        "pod-unschedulable",
        "Insufficient cpu",
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_pod_that_breaks_pod_security() {
    under_each_olm("security", |lab| {
        lab.apply("{apiVersion: v1, kind: Namespace, metadata: {name: PACKAGE, labels: {pod-security.kubernetes.io/enforce: restricted}}}").ok();
        check(
            lab,
            lab.install("0.1.0", &[]),
            "pod-not-created",
            "violates PodSecurity",
        );
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_readiness_probe_with_a_wrong_path() {
    let probe = container("readinessProbe: {httpGet: {scheme: HTTPS, port: 9443, path: /readyz}}");
    under_any("unready", &[&probe], "pod-not-ready", "404");
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_liveness_probe_with_a_wrong_port() {
    let probe = container(
        "livenessProbe: {httpGet: {port: 8081}, initialDelaySeconds: 10, periodSeconds: 5}",
    );
    under_any("liveness", &[&probe], "container-crashed", "liveness probe");
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_right_that_is_missing() {
    under_each_olm("right", |lab| {
        check(
            lab,
            lab.install("0.1.0", &[ACCOUNT_RULE]),
            "right-refused",
            "may not list `gadgets`",
        );
        lab.run("explain install PACKAGE --allow right-refused")
            .ok();
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_webhook_on_another_port() {
    let edits = [NO_CONVERSION, &flags("--port=8443")];
    under_each_olm("port", |lab| {
        check(
            lab,
            lab.install("0.1.0", &edits),
            "webhook-dead",
            "vgadget.PACKAGE.test",
        );
        assert_eq!(
            lab.kubectl("get gadgets.PACKAGE.test --all-namespaces --output name")
                .ok()
                .out,
            ""
        );
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_ignored_webhook_with_a_wrong_path() {
    let edits = [
        "failurePolicy: Fail => failurePolicy: Ignore",
        "path: /validate => path: /check",
    ];
    under_any("path", &edits, "webhook-dead", "`webhookPath`");
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_conversion_that_fails() {
    under_each_olm("conversion", |lab| {
        check(
            lab,
            lab.install("0.1.0", &[&flags("--break-conversion")]),
            "conversion-failed",
            "no conversion is registered",
        );
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_required_api_that_no_catalog_has() {
    under(
        Olm::V0,
        "required",
        &[&csv(REQUIRES_CRD)],
        "requirement-unmet",
        "Rope",
    );
    under(
        Olm::V1,
        "required",
        &[&csv(REQUIRES_CRD)],
        "olm-refused",
        "olm.gvk.required",
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_native_api_that_is_absent() {
    let native = csv("nativeAPIs: [{group: absent.test, version: v1, kind: Rope}]");
    under(
        Olm::V0,
        "native",
        &[&native],
        "requirement-unmet",
        "needs Rope",
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_kubernetes_that_is_too_old() {
    under(
        Olm::V0,
        "version",
        &[&csv("minKubeVersion: 1.99.0")],
        "requirement-unmet",
        "1.99.0",
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_object_whose_api_is_absent() {
    let object = "+ {apiVersion: console.openshift.io/v1beta9, kind: ConsoleLink, metadata: {name: PACKAGE}}";
    under_each_olm("plan", |lab| {
        check(
            lab,
            lab.install("0.1.0", &[object]),
            "plan-failed",
            "ConsoleLink",
        )
    });
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_deployment_that_a_quota_refuses() {
    if let Some(lab) = Lab::under(Olm::V0, "quota") {
        lab.apply("{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {count/deployments.apps: 0}}}").ok();
        check(
            &lab,
            lab.install("0.1.0", &[]),
            "olm-refused",
            "exceeded quota",
        );
    }
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_unpacking_that_a_quota_refuses() {
    if let Some(lab) = Lab::under(Olm::V0, "unpack") {
        lab.apply(
            "{apiVersion: v1, kind: ResourceQuota, metadata: {name: one}, spec: {hard: {pods: 1}}}",
        )
        .ok();
        check(
            &lab,
            lab.install("0.1.0", &[]),
            "pod-not-created",
            "the pod that unpacks the bundle",
        );
    }
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_catalog_on_a_base_without_opm() {
    if let Some(lab) = Lab::under(Olm::V0, "base") {
        lab.generate("0.1.0", &[]);
        let ran = lab.run(&format!("{} --base IMAGE", lab.install_command("0.1.0")));
        check(&lab, ran, "pod-not-started", "/bin/opm");
    }
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_what_passes_by_itself_is_no_failure() {
    let lab = any_lab("passing");
    let edits = [
        flags("--exit-with=not yet, --recover, --delay=10s"),
        pod("volumes: [{name: state, emptyDir: {}}, {name: late, configMap: {name: late}}]"),
        container(
            "volumeMounts: [{name: state, mountPath: /state}, {name: late, mountPath: /late}]",
        ),
        container(
            "livenessProbe: {httpGet: {scheme: HTTPS, port: 9443, path: /healthz}, initialDelaySeconds: 30}",
        ),
    ];
    std::thread::scope(|scope| {
        scope.spawn(|| {
            lab.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: early}}")
                .ok();
            lab.kubectl("wait --for=create deployment/gadget --timeout=5m")
                .ok();
            std::thread::sleep(std::time::Duration::from_secs(10));
            lab.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: late}}")
                .ok();
        });
        lab.install("0.1.0", &edits.each_ref().map(String::as_str))
            .ok();
    });
}
