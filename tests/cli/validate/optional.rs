//! The optional validators.

use crate::support::*;

const OLD_ROLE: &str =
    "+ {apiVersion: rbac.authorization.k8s.io/v1beta1, kind: ClusterRole, metadata: {name: old}}";

fn validate(work: &Work, selector: &str) -> Ran {
    work.run(&format!(
        "bundle validate bundle --select-optional {selector}"
    ))
}

#[test]
fn each_rule_runs_only_when_selected() {
    let stable = Work::new();
    stable.generate("--channels stable", &widget()).ok();
    validate(&stable, "suite=operatorframework").clean();
    let crd_rights = "example.com\n          resources:\n          - widgets\n          verbs:\n          - get => apiextensions.k8s.io\n          - example.com\n          resources: ['*']\n          verbs:\n          - create";
    for (name, finding, words, path, edit) in [
        (
            "operatorhubv2",
            "error[listing-invalid]",
            "provider",
            CSV,
            "name: Example => name: ' '",
        ),
        (
            "operatorhubv2",
            "error[listing-invalid]",
            "maintainer",
            CSV,
            "widgets@example.com => widgets",
        ),
        (
            "operatorhubv2",
            "warning[listing-placeholder]",
            "`your@email.com`",
            CSV,
            "widgets@example.com => your@email.com",
        ),
        (
            "operatorhub",
            "warning[listing-placeholder]",
            "`https://widget.domain`",
            CSV,
            "https://example.com/widgets => https://widget.domain",
        ),
        (
            "operatorhubv2",
            "error[listing-invalid]",
            "link",
            CSV,
            "https://example.com => example.com",
        ),
        (
            "operatorhubv2",
            "error[listing-invalid]",
            "`csv.iconFile`",
            CSV,
            "image/svg+xml => image/webp",
        ),
        (
            "operatorhubv2",
            "warning[good-practice]",
            "no icon",
            CSV,
            "  icon:\n  - base64data: PHN2Zy8+\n    mediatype: image/svg+xml\n => ",
        ),
        (
            "operatorhub",
            "error[listing-invalid]",
            "0.0.0",
            CSV,
            "version: 0.1.0 => version: 0.0.0",
        ),
        (
            "capabilities",
            "error[listing-invalid]",
            "`Basic Install`",
            CSV,
            "Basic Install => Basic install",
        ),
        (
            "categories",
            "error[listing-invalid]",
            "`Toys`",
            CSV,
            "Developer Tools => Security, Toys",
        ),
        (
            "good-practices",
            "warning[good-practice]",
            "requests no",
            CSV,
            "requests: => limits:",
        ),
        (
            "good-practices",
            "warning[good-practice]",
            "does not describe",
            CSV,
            "A widget. => ''",
        ),
        (
            "good-practices",
            "warning[good-practice]",
            "package.v1.2.3",
            CSV,
            "operator.v0.1.0 => operator.latest",
        ),
        (
            "good-practices",
            "warning[good-practice]",
            "channel `beta`",
            ANNOTATIONS,
            "stable => beta",
        ),
        (
            "good-practices",
            "warning[good-practice]",
            "create CRDs",
            CSV,
            crd_rights,
        ),
    ] {
        let work = stable.edited(path, &[edit]);
        work.run("bundle validate bundle").clean();
        validate(&work, &format!("name={name}"))
            .says(finding)
            .says(words)
            .exits(finding.starts_with("error").into());
    }
}

#[test]
fn selectors() {
    let work = Work::with_bundle(&["Developer Tools => Toys"]);
    for (selector, code) in [
        ("name!=categories,suite", 0),
        (
            "name notin (categories,operatorhub,community-pipeline,multiarch)",
            0,
        ),
        ("name in (olm-v1, categories)", 1),
        ("name in (olm-v1, certified)", 1),
        ("!suite,name!=community-pipeline,name!=multiarch", 1),
    ] {
        Ran::of(
            work.command("bundle validate bundle --select-optional", "")
                .arg(selector),
        )
        .exits(code);
    }
    work.write("own.json", r#"{"categories": ["Toys"]}"#);
    Ran::of(
        work.command(
            "bundle validate bundle --select-optional name=categories",
            "",
        )
        .env("OPERATOR_BUNDLE_CATEGORIES", "own.json"),
    )
    .clean();
    crate::snapshot!(work.run("bundle validate --list-optional").clean().out);
}

#[test]
fn removed_apis() {
    let work = Work::with_bundle(&[OLD_ROLE, "1.28.0 => 1.19.0"]);
    validate(&work, "name=alpha-deprecated-apis")
        .says("warning[api-deprecated]")
        .ok();
    validate(
        &work,
        "name=alpha-deprecated-apis --optional-values k8s-version=1.21",
    )
    .ok();
    validate(
        &work,
        "name=operatorhubv2 --optional-values k8s-version=1.22",
    )
    .says("error[api-removed]")
    .exits(1);
    validate(
        &work,
        "name=operatorhubv2 --optional-values k8s-version=new",
    )
    .says("not a version")
    .exits(1);
    validate(
        &Work::with_bundle(&[OLD_ROLE]),
        "name=alpha-deprecated-apis",
    )
    .says("Kubernetes 1.28")
    .exits(1);
}

#[test]
fn old_bundles_stay_off_new_openshift() {
    validate(&Work::with_bundle(&[OLD_ROLE]), "name=community")
        .says("olm.maxOpenShiftVersion")
        .says("index-path")
        .exits(1);
    let capped = r#"capabilities: Basic Install => olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": "4.8"}]'"#;
    let work = Work::with_bundle(&[OLD_ROLE, capped]);
    for (range, code) in [
        ("v4.6-v4.8", 0),
        ("=v4.8", 0),
        ("v4.8", 1),
        ("v4.6-v4.10", 1),
    ] {
        work.write(
            "Dockerfile",
            format!("LABEL com.redhat.openshift.versions=\"{range}\"\n"),
        );
        validate(
            &work,
            "name=community --optional-values index-path=Dockerfile",
        )
        .exits(code);
    }
}

#[cfg(unix)]
#[test]
fn external_validators() {
    let work = Work::with_bundle(&[]);
    let script =
        r#"echo "{\"Errors\": [{\"Detail\": \"saw $1\"}], \"warnings\": [{\"detail\": \"hm\"}]}""#;
    // A file that this process holds open for writing cannot be run by its children.
    Ran::of(
        work.program("sh", format!("#!/bin/sh\n{script}\n"))
            .args(["-c", "cat >check && chmod +x check"]),
    )
    .ok();
    let ran = work.run("bundle validate bundle --alpha-select-external ./check");
    ran.says("error[external-error]: saw bundle")
        .says("warning[external-warning]: hm")
        .exits(1);
    work.run("bundle validate bundle --alpha-select-external ./absent")
        .says("validator `./absent` failed")
        .exits(1);
}

#[test]
fn min_kube_version_is_only_good_practice() {
    let work = Work::with_bundle(&["  minKubeVersion: 1.28.0\n => "]);
    work.run("bundle validate bundle").clean();
    let selected = work.run("bundle validate bundle --select-optional name=good-practices");
    selected.says("has no `minKubeVersion`").ok();
}

#[test]
fn a_removed_api_fails_only_where_it_is_needed() {
    let validate = "bundle validate bundle --select-optional name=alpha-deprecated-apis";
    let listed = "A widget.} => A widget., \
                  resources: [{kind: Ingress, name: '', version: networking.k8s.io/v1beta1}]}";
    let ran = Work::with_bundle(&[listed]).run(validate);
    ran.says("warning[api-deprecated]").ok();

    let native = "  minKubeVersion: =>   \
                  nativeAPIs: [{group: networking.k8s.io, version: v1beta1, kind: Ingress}]\n  \
                  minKubeVersion:";
    let ran = Work::with_bundle(&[native]).run(validate);
    ran.says("error[api-removed]").exits(1);
}
