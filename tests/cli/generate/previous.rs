//! `csv.replaces: auto`

use crate::operatorhub::submit::{hub, released};
use crate::support::*;

const CATALOGS: &str = "csv: {replaces: auto}\nrelease: {catalogs: [{path: a}, {path: b.yaml}]}\n";

fn publish(work: &Work, catalog: &str, version: &str, channels: &str) {
    work.generate(
        &format!("--version {version} --channels {channels}"),
        &widget(),
    )
    .ok();
    work.run(&format!(
        "catalog add {catalog} bundle --image a.io/w:{version}"
    ))
    .ok();
}

/// The version that the CSV replaces, or an empty string.
fn replaced(work: &Work, flags: &str) -> String {
    work.generate(flags, &widget()).clean();
    let name = &work.yaml(CSV)["spec"]["replaces"];
    name.as_str()
        .unwrap_or_default()
        .replace("widget-operator.v", "")
}

#[test]
fn it_is_the_highest_lower_release_that_shares_a_channel() {
    let work = Work::new();
    work.write("bundlesmith.yaml", CATALOGS);
    assert_eq!(replaced(&work, "--version 1.0.0"), "");
    publish(&work, "a", "1.2.0", "stable");
    publish(&work, "a", "1.9.0", "stable");
    publish(&work, "b.yaml", "1.10.0", "stable");
    publish(&work, "a", "2.0.0-rc.1", "candidate");

    for (flags, wanted) in [
        ("--version 2.0.0 --channels stable", "1.10.0"),
        ("--version 2.0.0 --channels stable,candidate", "2.0.0-rc.1"),
        ("--version 2.0.0 --channels other", ""),
        ("--version 1.2.1 --channels stable", "1.2.0"),
        ("--version 1.1.0 --channels stable", ""),
        (
            "--version 2.0.0 --channels stable --set csv.skips=1.10.0",
            "1.9.0",
        ),
        (
            "--version 2.0.0 --channels stable --replaces 1.2.0",
            "1.2.0",
        ),
    ] {
        assert_eq!(replaced(&work, flags), wanted, "{flags}");
    }
}

#[test]
fn a_backport_is_no_drift_in_the_release_above_it() {
    let work = Work::new();
    work.write("bundlesmith.yaml", CATALOGS);
    publish(&work, "a", "1.0.0", "stable");
    publish(&work, "a", "1.1.0", "stable");
    let committed = work.read(CSV);
    publish(&work, "a", "1.0.1", "stable");

    work.write(CSV, committed);
    work.generate("--version 1.1.0 --channels stable --check", &widget())
        .clean();
}

#[test]
fn a_hub_is_asked_if_the_catalogs_have_none() {
    let work = hub();
    released(&work, "1.0.0", "");
    released(&work, "1.1.0", "channels: [fast]");
    run_in_shell(&work, "rm bundle.Dockerfile").ok();
    work.write(
        "bundlesmith.yaml",
        CATALOGS.replace("release: {", "release: {submitTo: [repo], "),
    );
    assert_eq!(
        replaced(&work, "--version 2.0.0 --channels stable"),
        "1.0.0"
    );

    publish(&work, "a", "0.9.0", "stable");
    assert_eq!(
        replaced(&work, "--version 2.0.0 --channels stable"),
        "0.9.0"
    );
}

#[test]
fn it_needs_a_place_to_look() {
    let work = Work::new();
    work.generate("--replaces auto", &widget())
        .says("release.catalogs")
        .exits(1);
    work.write(
        "bundlesmith.yaml",
        "csv: {replaces: auto}\nrelease:\n  submitTo: [gone]\n",
    );
    work.generate("", &widget())
        .says("bundlesmith.yaml:3:14")
        .exits(1);
}
