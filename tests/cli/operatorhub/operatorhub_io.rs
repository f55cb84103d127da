//! `bundle submit` to OperatorHub.io, and `--select-optional name=operatorhub-io`.

use serde_json::json;

use crate::operatorhub::submit::*;
use crate::support::*;

pub const OPERATORHUB_IO: &str = "organization: community-operators\ncluster: k8s\n";
const VALIDATE: &str = "bundle validate bundle --select-optional name=operatorhub-io";
const REPLACING: &str = "csv: {replaces: 0.1.0}";
const ANNOTATED: &str = "containerImage: example.com/widget-operator:0.1.0";

/// A first release, with these edits to its CSV.
fn first(edits: &[&str]) -> Work {
    let work = hub_with(OPERATORHUB_IO);
    make(&work, "0.1.0", "");
    work.edit(CSV, edits);
    work
}

/// A package at 0.1.0 with this `ci.yaml`, if any, and a bundle of 0.2.0 with these settings.
fn next(ci: Option<&str>, settings: &str) -> Work {
    let work = hub_with(OPERATORHUB_IO);
    released(&work, "0.1.0", "");
    if let Some(ci) = ci {
        work.write(CI, ci);
    }
    make(&work, "0.2.0", settings);
    work
}

#[test]
fn what_only_openshifts_hub_refuses_is_accepted() {
    let work = hub_with(OPERATORHUB_IO);
    make(&work, "0.1.0", "openshiftVersions: null");
    let policy = "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata:\n  name: widget   \nspec:\n  podSelector:\n    matchLabels: {app: widget}\n";
    work.write("bundle/manifests/policy.yaml", policy);
    accepted(&work).says("passes the offline checks of OperatorHub.io");
    work.run(VALIDATE).ok();

    work.write("repo/config.yaml", COMMUNITY);
    refused(&work, "")
        .says("check_api_version_constraints")
        .says("check_network_policy_presence")
        .says("yamllint");
}

#[test]
fn each_fault_of_a_bundle_is_found_with_and_without_a_checkout() {
    let limit = "operatorhub.io/ui-metadata-max-k8s-version";
    for (edit, check) in [
        (
            format!("{ANNOTATED} => other: a"),
            "check_image_availability",
        ),
        (
            format!("{ANNOTATED} => containerImage: a.example/b:1"),
            "check_image_availability",
        ),
        (
            "categories: => other:".to_owned(),
            "validate_operator_bundle",
        ),
        (
            "categories: => categories: Toys,".to_owned(),
            "validate_operator_bundle",
        ),
        (format!("support: Example => {limit}: soon"), "opp-env.sh"),
        (
            "version: 0.1.0 => version: 0.1.0+1".to_owned(),
            "opp-env.sh",
        ),
        (
            "      deployments: =>       others:".to_owned(),
            "parse_operator_bundle",
        ),
    ] {
        let work = first(&[&edit]);
        let note = format!("OperatorHub.io checks this in `{check}`");
        refused(&work, "").says(&note);
        work.run(VALIDATE).exits(1).says(&note);
    }

    let work = first(&[]);
    work.run(VALIDATE).ok();
    std::fs::rename(work.path(CSV), work.path(&CSV.replace(".yaml", ".yml"))).unwrap();
    refused(&work, "").says("detect_format");
}

#[test]
fn what_none_of_its_clusters_can_run_is_refused() {
    let key = "operatorhub.io/ui-metadata-max-k8s-version";
    let limited = |limit| first(&[&format!("support: Example => {key}: '{limit}'")]);
    accepted(&limited("1.25")).clean();
    refused(&limited("1.24"), "").says("no cluster of Kubernetes `1.24`");

    let work = first(&["minKubeVersion: 1.28.0 => minKubeVersion: 1.20.0"]);
    let role = "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: ClusterRole\nmetadata:\n  name: old\n";
    work.write("bundle/manifests/old.yaml", role);
    refused(&work, "").says("bundle_validation_filter");
}

#[test]
fn a_ci_file_without_a_mode_gets_the_one_that_is_assumed() {
    let ci = "# Ours.\nreviewers: [octocat]\n";
    let work = next(Some(ci), "");
    work.run(SUBMIT).clean();
    assert_eq!(work.read(CI), format!("{ci}updateGraph: semver-mode\n"));

    work.write(CI, ci);
    let in_place = format!("bundle submit {PACKAGE}/0.2.0 --repo repo --check");
    work.run(&in_place).exits(1).says("without `updateGraph`");
}

#[test]
fn the_categories_are_those_of_the_checkout() {
    let work = first(&["categories: => categories: Drivers and plugins,"]);
    accepted(&work).clean();
    work.run(VALIDATE).ok();
    work.write("repo/categories.json", r#"{"categories": ["Database"]}"#);
    refused(&work, "").says("no category `Drivers and plugins`");
}

#[test]
fn a_package_is_in_semver_mode_unless_it_says_otherwise() {
    let modes = ["updateGraph: semver\n", "updateGraph: semver-mode\n"];
    for ci in [None, Some(modes[0]), Some(modes[1])] {
        accepted(&next(ci, "")).clean();
        refused(&next(ci, REPLACING), "").says("refuses `spec.replaces`");
        refused(&next(ci, "csv: {skips: [0.1.0]}"), "").says("refuses `spec.skips`");
    }
    accepted(&next(Some("updateGraph: semver-skippatch\n"), REPLACING)).clean();
    accepted(&next(Some("updateGraph: replaces\n"), REPLACING)).clean();
    refused(&next(Some("updateGraph: newest\n"), ""), "").says("operator_info");
    refused(&next(Some("updateGraph: semver\nreviewers: []\n"), ""), "").says("empty list");
}

#[test]
fn a_new_reviewer_keeps_the_packages_mode() {
    let work = next(None, "");
    work.run(&format!("{SUBMIT} --reviewer octocat"))
        .clean()
        .says("To submit it to OperatorHub.io, run:");
    let wanted = json!({"reviewers": ["octocat"], "updateGraph": "semver-mode"});
    assert_eq!(work.yaml(CI), wanted);
}

#[test]
fn in_replaces_mode_opm_must_keep_the_release() {
    let ci = Some("updateGraph: replaces-mode\n");
    refused(&next(ci, "csv: {replaces: 0.1.5}"), "").says("is not in the repository");
    refused(&next(ci, "csv: {replaces: other.v0.1.0}"), "").says("is not in the repository");
    accepted(&next(ci, "csv: {skips: [0.1.0]}")).clean();

    for settings in ["", "csv: {skipRange: <0.2.0}"] {
        refused(&next(ci, settings), "").says("opm will drop `widget-operator.v0.1.0`");
    }

    let backport = next(ci, REPLACING);
    released(&backport, "0.3.0", REPLACING);
    refused(&backport, "").says("opm will leave `widget-operator.v0.2.0` out");
    released(&backport, "0.3.0", "csv: {replaces: 0.1.0, skips: [0.2.0]}");
    accepted(&backport).clean();
}

#[test]
fn there_are_no_catalog_templates() {
    refused(&first(&[]), "--start-with basic-template").says("OperatorHub.io has none");

    // Both files may have been copied from OpenShift's community hub.
    let ci = "updateGraph: semver-mode\nfbc: {enabled: true}\n";
    let work = next(Some(ci), "");
    work.write("bundle/release-config.yaml", "catalog_templates: []\n");
    work.run(SUBMIT).clean();
    assert!(
        !work
            .path(&format!("{PACKAGE}/0.2.0/release-config.yaml"))
            .exists()
    );
    assert_eq!(work.read(CI), ci);
}

#[test]
fn a_packages_folder_holds_only_bundles_of_that_package() {
    let work = next(None, "");
    work.write(&format!("{PACKAGE}/.hidden/notes"), "");
    accepted(&work).clean();
    work.write(
        &format!("{PACKAGE}/0.0.1/widget.clusterserviceversion.yaml"),
        "",
    );
    refused(&work, "").says("`0.0.1` is in the package's folder");

    let work = next(None, "");
    std::fs::rename(work.path(PACKAGE), work.path("repo/operators/widget")).unwrap();
    refused(&work, "").says("is in a folder named `widget`");
}

#[test]
fn only_its_own_settings_waive_the_install_test() {
    let work = first(&["sideEffects: None => sideEffects: none"]);
    let waiver = "tests: [{name: DeployableByOLM, ignore_operators: [widget]}]\n";
    work.write("repo/config.yaml", format!("{OPERATORHUB_IO}{waiver}"));
    refused(&work, "").says("error[webhook-invalid]");

    let settings = "repo/ci/pipeline-config-k8s.yaml";
    work.write(
        settings,
        "production: {test: {installation_skip: [operator]}}\n",
    );
    refused(&work, "");
    work.write(
        settings,
        "production: {test: {installation_skip: [widget-]}}\n",
    );
    accepted(&work).says("warning[webhook-invalid]");
}
