//! `bundle submit` to Red Hat's certified hub and its marketplace, and `name=certified`.

use serde_json::json;

use crate::operatorhub::submit::*;
use crate::support::*;

pub const CERTIFIED: &str = "organization: certified-operators\n";
const VALIDATE: &str = "bundle validate bundle --select-optional name=certified";
const FIPS: &str = "features.operators.openshift.io/fips-compliant";
const PROJECT: &str = "cert_project_id: 5f0a\n";

/// Settings with which the example can be certified. `csv` holds more lines under that key.
pub fn certifiable(csv: &str) -> String {
    // Each image gets its digest here, so that pinning asks no registry.
    let mut settings = "useImageDigests: true\nimages:\n".to_owned();
    for name in ["operator", "webhook", "agent"] {
        let image = format!("example.com/widget-{name}");
        settings += &format!("  {image}: {image}@sha256:{}\n", "0".repeat(64));
    }
    settings += &format!("csv:\n  {csv}\n  annotations:\n");
    let claims = "disconnected fips-compliant proxy-aware tls-profiles token-auth-aws token-auth-azure token-auth-gcp";
    for claim in claims.split(' ') {
        settings += &format!("    features.operators.openshift.io/{claim}: 'false'\n");
    }
    settings
}

/// A first release, with these edits to its CSV.
fn first(edits: &[&str]) -> Work {
    let work = hub_with(CERTIFIED);
    work.write(CI, PROJECT);
    make(&work, "0.1.0", &certifiable(""));
    work.edit(CSV, edits);
    work
}

#[test]
fn a_pinned_bundle_with_answers_passes_without_the_community_checks() {
    let work = first(&["minKubeVersion: 1.28.0 => minKubeVersion: 1.29.0"]);
    accepted(&work)
        .clean()
        .says("passes the offline checks of Red Hat's certified hub");
    work.run(VALIDATE).clean();
}

#[test]
fn each_fault_of_a_bundle_is_found_with_and_without_a_checkout() {
    let agent = "value: example.com/widget-agent@";
    for (edit, check) in [
        ("containerImage: example.com/widget-operator@ => containerImage: example.com/widget-operator # ".to_owned(), "digest-pinning"),
        ("RELATED_IMAGE_AGENT => RELATED_IMAGE_MANAGER".to_owned(), "digest-pinning"),
        (format!("{FIPS}: => other:"), "RequiredAnnotations"),
        (
            format!("{FIPS}: \"false\" => {FIPS}: \"False\""),
            "RequiredAnnotations",
        ),
        (
            "support: => features.operators.openshift.io/csi:".to_owned(),
            "RequiredAnnotations",
        ),
        (
            "support: Example => support: a.example/b:1".to_owned(),
            "digest-pinning",
        ),
        (
            "  relatedImages: =>   otherImages:".to_owned(),
            "digest-pinning",
        ),
        (
            format!("{agent} => valueFrom: {{fieldRef: {{fieldPath: metadata.name}}}} # "),
            "digest-pinning",
        ),
        (
            "categories: => categories: Toys,".to_owned(),
            "ValidateOperatorBundle",
        ),
        (
            "support: Example => support: Example  ".to_owned(),
            "yamllint",
        ),
    ] {
        let work = first(&[&edit]);
        let note = format!("Red Hat's certified hub checks this in `{check}`");
        refused(&work, "").says(&note);
        work.run(VALIDATE).exits(1).says(&note);
    }
}

#[test]
fn the_open_claims_are_asked_and_no_edit_answers_them() {
    let work = first(&[&format!("{FIPS}: => other:")]);
    let ran = work
        .run(VALIDATE)
        .exits(1)
        .says(&format!("`{FIPS}`: does it use"));
    assert!(!ran.err.contains("proxy-aware"), "{}", ran.err);

    let ran = work.run(&format!("{VALIDATE} -o json")).exits(1);
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(report["findings"][0]["code"], "claim-unanswered");
    assert_eq!(report["findings"][0]["edit"], json!(null));
}

#[test]
fn the_range_must_be_there_and_reach_a_catalog() {
    let line = "com.redhat.openshift.versions: v4.15";
    for (new, words) in [
        ("other: a", "has no `com.redhat.openshift.versions`"),
        ("com.redhat.openshift.versions: soon", "is no range"),
        ("com.redhat.openshift.versions: v4.15,v4.16", "is a list"),
        (
            "com.redhat.openshift.versions: v4.10-v4.13",
            "ends before OpenShift 4.14",
        ),
    ] {
        let work = first(&[]);
        work.edit(ANNOTATIONS, &[&format!("{line} => {new}")]);
        refused(&work, "")
            .says(words)
            .says("get-supported-versions");
    }
}

#[test]
fn a_removed_api_is_refused_on_the_last_openshift_of_the_range() {
    let work = first(&["minKubeVersion: 1.28.0 => minKubeVersion: 1.21.0"]);
    let budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata:\n  name: old\n";
    work.write("bundle/manifests/old.yaml", budget);
    work.run(VALIDATE)
        .exits(1)
        .says("cannot be installed on Kubernetes 1.35");
    work.edit(ANNOTATIONS, &["v4.15 => v4.9-v4.11"]);
    assert!(!work.run(VALIDATE).err.contains("ValidateOperatorBundle"));
}

#[test]
fn the_project_is_written_once_and_only_for_certification() {
    let work = first(&[]);
    std::fs::remove_file(work.path(CI)).unwrap();
    refused(&work, "")
        .says("--cert-project-id")
        .says(&format!("--> {CI}"));
    refused(&work, "--cert-project-id=").says("is not the ID");
    work.run(&format!("{SUBMIT} --cert-project-id 123")).clean();
    let wanted = json!({"cert_project_id": "123", "updateGraph": "replaces-mode"});
    assert_eq!(work.yaml(CI), wanted);
    work.run(&format!("{SUBMIT} --cert-project-id 456"))
        .ok()
        .says("another project");
    assert_eq!(work.yaml(CI), wanted);

    let work = first(&[]);
    work.write(CI, "# Ours.\nmerge: false\n");
    work.write("bundlesmith.yaml", "submit: {certProjectId: 5f0a}\n");
    work.run(SUBMIT).clean();
    assert!(work.read(CI).starts_with("# Ours.\n"));
    assert_eq!(
        work.yaml(CI),
        json!({"cert_project_id": "5f0a", "merge": false})
    );

    let work = hub();
    make(&work, "0.1.0", "");
    work.run(&format!("{SUBMIT} --cert-project-id 123")).clean();
    assert_eq!(work.yaml(CI), json!({"updateGraph": "replaces-mode"}));
}

#[test]
fn preflight_can_be_waived_and_pinning_cannot() {
    let waive = |work: &Work, name: &str| {
        let waiver = format!("tests: [{{name: {name}, ignore_operators: [widget]}}]\n");
        work.write("repo/config.yaml", format!("{CERTIFIED}{waiver}"));
    };
    let work = first(&[&format!("{FIPS}: => other:")]);
    for name in ["RequiredAnnotations", "preflight-trigger"] {
        waive(&work, name);
        accepted(&work).clean();
    }
    let work = first(&["support: Example => support: a.example/b:1"]);
    waive(&work, "digest-pinning");
    refused(&work, "");
}

#[test]
fn a_range_without_replaces_is_warned_of_after_the_first_release() {
    let ranged = certifiable("skipRange: <0.2.0");
    let work = first(&[]);
    make(&work, "0.2.0", &ranged);
    accepted(&work).clean();
    released(&work, "0.1.0", &certifiable(""));
    let ran = accepted(&work).says("check_pruned_graph");
    assert!(!ran.err.contains("release-stranded"), "{}", ran.err);

    make(&work, "0.2.0", &certifiable(""));
    accepted(&work).says("warning[release-stranded]: opm will drop `widget-operator.v0.1.0`");
}

#[test]
fn the_marketplace_wants_its_two_links_too() {
    let work = first(&[]);
    work.write("repo/config.yaml", "organization: redhat-marketplace\n");
    let ran = refused(&work, "").says("check_marketplace_annotation");

    let offered = ran.err.split("add `").skip(1);
    let lines: Vec<_> = offered.map(|it| it.split('`').next().unwrap()).collect();
    assert_eq!(
        lines[0],
        "marketplace.openshift.io/remote-workflow: https://marketplace.redhat.com/en-us/operators/widget-operator/pricing?utm_source=openshift_console"
    );
    let settings = format!("{}    {}\n", certifiable(""), lines.join("\n    "));
    make(&work, "0.1.0", &settings);
    accepted(&work).clean().says("Red Hat Marketplace");
}

#[test]
fn fix_and_init_list_the_claims_and_write_none() {
    let work = hub_with(CERTIFIED);
    work.write("deploy/all.yaml", widget());
    work.run("config init --package widget-operator")
        .clean()
        .says(FIPS);
    let settings = work.read("bundlesmith.yaml");
    assert!(!settings.contains("features.operators"));

    let fix = "generate bundle --version 0.1.0 --fix";
    assert!(!work.run(fix).ok().err.contains(FIPS));
    let settings = work.read("bundlesmith.yaml") + "release: {submitTo: [repo]}\n";
    work.write("bundlesmith.yaml", &settings);
    work.run(fix).ok().says(FIPS);
    assert_eq!(work.read("bundlesmith.yaml"), settings);
    assert!(!work.read(CSV).contains("features.operators"));

    let answered = format!(
        "package: widget-operator\ninput: {{dir: deploy}}\ncsv: {{annotations: {{{FIPS}: 'true'}}}}\n"
    );
    work.write("bundlesmith.yaml", answered);
    assert!(!work.run(fix).ok().says("proxy-aware").err.contains(FIPS));
}
