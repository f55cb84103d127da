//! `bundle submit`: the pipeline's checks that need the repository.

use crate::operatorhub::submit::*;
use crate::support::*;

const REPLACING: &str = "csv: {replaces: 0.1.0}";

/// A package at 0.1.0, and a bundle of 0.2.0 with these settings.
fn next(settings: &str) -> Work {
    let work = hub();
    released(&work, "0.1.0", "");
    work.write(CI, "updateGraph: replaces-mode\n");
    make(&work, "0.2.0", settings);
    work
}

fn waive(work: &Work, check: &str, pattern: &str) {
    let waiver = format!("tests: [{{name: {check}, ignore_operators: ['{pattern}']}}]");
    work.write("repo/config.yaml", format!("{COMMUNITY}{waiver}"));
}

fn old_csv() -> String {
    CSV.replacen("bundle", &format!("{PACKAGE}/0.1.0"), 1)
}

#[test]
fn every_release_but_the_highest_needs_a_successor() {
    for settings in [
        REPLACING,
        "csv: {skips: [0.1.0]}",
        "csv: {skipRange: <0.2.0}",
        "channels: [fast]",
    ] {
        accepted(&next(settings)).clean();
    }
    let work = next("");
    refused(&work, "")
        .says("check_dangling_bundles")
        .says("spec.replaces: widget-operator.v0.1.0");
    work.write(CI, "updateGraph: semver-mode\n");
    accepted(&work).clean();

    let backport = next(REPLACING);
    released(&backport, "0.3.0", REPLACING);
    refused(&backport, "").says("is not the highest");

    let after_candidate = next("csv: {skipRange: '>=0.1.0 <0.2.0'}");
    released(&after_candidate, "0.1.1-rc.1", REPLACING);
    refused(&after_candidate, "").says("takes in 0.1.1-rc.1 for OLM");
}

#[test]
fn a_waiver_is_for_one_check_and_the_start_of_a_name() {
    let work = next("");
    waive(&work, "check_dangling_bundles", "wid.et");
    accepted(&work).clean();
    waive(&work, "check_dangling_bundles", "operator");
    refused(&work, "");
    waive(&work, "check_upgrade_graph_loop", "widget");
    refused(&work, "");
    waive(&work, "check_dangling_bundles", "(");
    refused(&work, "").says("this pattern cannot be read");
}

#[test]
fn a_waived_install_test_lets_off_only_what_an_install_shows() {
    let work = next(REPLACING);
    let monitor =
        "apiVersion: monitoring.coreos.com/v1\nkind: PodMonitor\nmetadata:\n  name: widget\n";
    work.write("bundle/manifests/monitor.yaml", monitor);
    refused(&work, "").says("error[kind-unsupported]");
    waive(&work, "DeployableByOLM", "widget");
    accepted(&work).says("warning[kind-unsupported]");
    work.edit("bundle/manifests/monitor.yaml", &["PodMonitor => Probe"]);
    refused(&work, "").says("error[kind-unsupported]");
}

#[test]
fn a_waived_install_test_lets_off_a_webhook_but_not_what_operator_sdk_refuses() {
    let work = next(REPLACING);
    work.edit(CSV, &["sideEffects: None => sideEffects: none"]);
    refused(&work, "").says("error[webhook-invalid]");
    waive(&work, "DeployableByOLM", "widget");
    accepted(&work).says("warning[webhook-invalid]");
    work.edit(CSV, &["supported: false => supported: true"]);
    refused(&work, "").says("error[conversion-install-mode]");
}

#[test]
fn a_loop_is_refused() {
    refused(&next("csv: {skipRange: <=0.2.0}"), "").says("upgrades from itself");
    let work = next(REPLACING);
    released(&work, "0.1.0", "csv: {skips: [0.2.0]}");
    let ran = refused(&work, "").says("check_upgrade_graph_loop");
    ran.says(&format!("{}:", old_csv()));
}

#[test]
fn an_empty_replaces_is_refused() {
    let work = next("csv: {skips: [0.1.0]}");
    work.edit(CSV, &["  skips: =>   replaces: \"\"\n  skips:"]);
    refused(&work, "").says("which is no CSV's name");
    waive(&work, "check_upgrade_graph_loop", "widget");
    refused(&work, "").says("check_dangling_bundles");
}

#[test]
fn the_replaced_release_is_on_every_live_openshift_of_the_new_one() {
    refused(&next("csv: {replaces: 0.1.5, skips: [0.1.0]}"), "").says("is not in the repository");

    let work = next(REPLACING);
    released(&work, "0.1.0", "openshiftVersions: v4.15-v4.17");
    accepted(&work).clean();
    work.write("repo/catalogs/v4.18/README.md", "");
    refused(&work, "").says("is not on OpenShift `4.18`");
    std::fs::remove_dir_all(work.path("repo/catalogs")).unwrap();
    accepted(&work).says("warning[pipeline-warns]");
}

#[test]
fn names_may_differ_only_if_they_always_have() {
    let rename = ["  name: widget-operator.v =>   name: widget.v"];
    let first = hub();
    make(&first, "0.1.0", "");
    first.edit(CSV, &rename);
    refused(&first, "").says("name the CSV `widget-operator.v0.1.0`");

    let work = next("csv: {skipRange: <0.2.0}");
    work.edit(CSV, &rename);
    refused(&work, "")
        .says("check_operator_name`")
        .says("check_operator_name_unique");
    work.edit(&old_csv(), &rename);
    accepted(&work).says("warning[pipeline-warns]");
}

#[test]
fn a_release_in_the_repository_is_judged_where_it_is() {
    let work = next(REPLACING);
    work.run(SUBMIT).clean();
    let check = |folder: &str| {
        work.run(&format!(
            "bundle submit {PACKAGE}/{folder} --repo repo --check"
        ))
    };
    check("0.1.0").clean();
    check("0.2.0").clean();
    let package = work.path(PACKAGE);
    std::fs::rename(package.join("0.2.0"), package.join("v0.2.0")).unwrap();
    check("v0.2.0")
        .exits(1)
        .says("check_operator_version_directory_name");
}

#[test]
fn an_unreadable_release_stops_only_a_package_without_templates() {
    let work = next(REPLACING);
    work.write(&old_csv(), "a: b: c\n");
    refused(&work, "").says("another release of the package cannot be read");

    let work = with_templates();
    make(&work, "0.2.0", REPLACING);
    work.write(&old_csv(), "a: b: c\n");
    accepted(&work);
}

#[test]
fn the_ci_file_is_held_to_its_form() {
    let work = next(REPLACING);
    let mapping = "{template_name: a.yaml, type: olm.semver, catalog_names: [v4.17]}";
    for (text, words) in [
        ("", "`ci.yaml` is empty"),
        ("updateGraph: newest", "`updateGraph` is `newest`"),
        ("reviewers: []", "`reviewers` is an empty list"),
        ("reviewers: [7]", "must be a string"),
        ("fbc: {enabld: true}", "did you mean `enabled`?"),
        ("fbc: {enabled: true}", "maps none"),
        (
            "fbc: {catalog_mapping: [{template_name: a.yaml}]}",
            "has no `type`",
        ),
        (
            &format!("fbc: {{catalog_mapping: [{mapping}, {mapping}]}}"),
            "`v4.17` is mapped twice",
        ),
    ] {
        work.write(CI, text);
        refused(&work, "").says(words).says("ci.yaml");
    }
    work.write(CI, "team: widgets");
    accepted(&work).says("names no `updateGraph`");
}

#[test]
fn a_release_config_is_held_to_its_form_and_the_templates() {
    let work = with_templates();
    make(&work, "0.2.0", REPLACING);
    let with = |fields: &str| {
        work.write(
            "bundle/release-config.yaml",
            format!("catalog_templates: [{{{fields}}}]\n"),
        )
    };
    for (fields, words) in [
        (
            "template_name: gone.yaml, channels: [Fast]",
            "maps no template `gone.yaml`",
        ),
        (
            "template_name: semver.yaml, channels: [fast]",
            "can have no channel `fast`",
        ),
        (
            "template_name: semver.yaml, channels: [Fast, Fast]",
            "twice",
        ),
        ("template_name: semver.yaml", "has no `channels`"),
        (
            "template_name: semver.yaml, channels: [Fast], defaultChannel: Stable",
            "is not among",
        ),
        (
            "template_name: basic.yaml, channels: [stable]",
            "several heads",
        ),
        (
            "template_name: basic.yaml, channels: [fast], skips: [widget-operator.v0.1.5]",
            "no upgrade path from `widget-operator.v0.1.0`",
        ),
    ] {
        with(fields);
        refused(&work, "").says(words).says("release-config.yaml:1");
    }

    with("template_name: semver.yaml, channels: [Fast]");
    accepted(&work).clean();
    work.write(CI, "updateGraph: replaces-mode\n");
    refused(&work, "").says("only for a package that uses catalog templates");
}
