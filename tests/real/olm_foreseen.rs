//! Holds the offline rules to a real cluster: what `generate bundle` warns of must fail there.

use crate::olm_faults::any_lab;
use crate::olm_lab::*;

const FOLDER: &str = "/tmp/k8s-webhook-server/serving-certs";

#[track_caller]
fn assert_foreseen(name: &str, edits: &[&str], warning: &str, error: &str) {
    let lab = any_lab(name);
    lab.generate("0.1.0", edits)
        .says(&format!("warning[{warning}]"));
    let install = lab.run(&lab.install_command("0.1.0"));
    install.says(&format!("error[{error}]")).exits(1);
}

/// The edits that mount the server's certificate and key one by one, inside OLM's folder.
fn single_files(secret: &str) -> [String; 2] {
    let mounts = ["tls.crt", "tls.key"]
        .map(|file| format!("{{name: certs, mountPath: {FOLDER}/{file}, subPath: {file}}}"));
    [
        container(&format!("volumeMounts: [{}]", mounts.join(", "))),
        pod(&format!(
            "volumes: [{{name: certs, secret: {{secretName: {secret}}}}}]"
        )),
    ]
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_key_that_a_config_map_lacks() {
    let variable = container(
        "env: [{name: A, valueFrom: {configMapKeyRef: {name: kube-root-ca.crt, key: b}}}]",
    );
    assert_foreseen("key", &[&variable], "key-missing", "pod-not-started");
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_root_against_non_root() {
    let root = container("securityContext: {runAsUser: 0, runAsNonRoot: true}");
    assert_foreseen("root", &[&root], "root-refused", "pod-not-started");
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_service_without_a_target_port() {
    let edit = "{port: 443, targetPort: 9443} => {port: 443}";
    assert_foreseen("target", &[edit], "webhook-port-unserved", "webhook-dead");
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_file_inside_its_folder() {
    let [mounts, volume] = single_files("gadget-service-cert");
    assert_foreseen(
        "file",
        &[&mounts, &volume],
        "cert-mount-broken",
        "pod-not-started",
    );
}

#[test]
#[ignore = "needs a cluster with OLM"]
fn olm_adopted_certificate_reaches_single_files_and_init_containers() {
    let [mounts, volume] = single_files("webhook-server-cert");
    let init = pod(&format!(
        "initContainers: [{{name: beside, image: IMAGE, command: [/manager, --group=PACKAGE.test, --port=9444], \
         restartPolicy: Always, volumeMounts: [{{name: certs, mountPath: {FOLDER}}}]}}]"
    ));
    under_each_olm("adopted", |lab| {
        lab.install("0.1.0 --adopt-certs", &[&mounts, &volume, &init])
            .ok();
    });
}
