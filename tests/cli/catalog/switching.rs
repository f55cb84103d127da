//! The edges that `catalog add` gives clusters for a switch of channels, and other OpenShifts.

use crate::support::*;

fn add(work: &Work, version: &str, channels: &str) -> Ran {
    let flags = format!("--package w --version {version} --channels {channels}");
    work.generate(&flags, &widget()).ok();
    work.run(&format!(
        "catalog add catalog bundle --image a.io/w:{version}"
    ))
}

/// A catalog of these releases, each a version and its channels. The first channel is the default.
fn catalog(releases: &[(&str, &str)]) -> Work {
    let work = Work::new();
    for (version, channels) in releases {
        add(&work, version, channels).ok();
    }
    work.run("catalog validate catalog").clean();
    work
}

/// The versions that a cluster goes through after it has switched to `channel`.
fn steps(work: &Work, from: &str, channel: &str) -> String {
    let ran = work.run(&format!(
        "catalog path catalog --from {from} --channel {channel}"
    ));
    ran.ok().out.replace("w.v", "").trim().replace('\n', " ")
}

#[test]
fn a_new_minors_channel_is_reached_from_the_old_one() {
    let work = catalog(&[("1.0.0", "v1.0"), ("1.0.1", "v1.0"), ("1.1.0", "v1.1")]);
    assert_eq!(steps(&work, "1.0.1", "v1.1"), "1.1.0");

    // The release before it in `fast` is a candidate, which the old minor's clusters do not run.
    let releases = [
        ("1.0.0", "v1.0,fast"),
        ("1.1.0-rc.1", "fast"),
        ("1.1.0", "fast,v1.1"),
    ];
    let work = catalog(&releases);
    assert_eq!(steps(&work, "1.0.0", "v1.1"), "1.1.0");
    assert_eq!(steps(&work, "1.1.0-rc.1", "v1.1"), "1.1.0");
}

#[test]
fn a_new_major_is_linked_only_if_the_author_links_it() {
    let work = catalog(&[("1.0.0", "v1")]);
    add(&work, "2.0.0", "v2")
        .says("no older release upgrades to `w.v2.0.0`")
        .ok();
    assert_eq!(steps(&work, "1.0.0", "v2"), "");

    let work = catalog(&[("1.0.0", "stable,v1"), ("2.0.0", "stable,v2")]);
    assert_eq!(steps(&work, "1.0.0", "v2"), "2.0.0");

    let work = catalog(&[("2.0.0", "v2"), ("1.0.0", "v1")]);
    add(&work, "1.0.1", "v1")
        .says("has no upgrade in the default channel `v2`")
        .ok();
    assert_eq!(steps(&work, "1.0.1", "v2"), "");
}

#[test]
fn a_backport_reaches_the_channels_that_its_predecessor_reached() {
    let work = catalog(&[
        ("1.0.0", "stable,v1.0"),
        ("1.1.0", "stable,v1.1"),
        ("1.2.0", "stable,v1.2"),
        ("1.0.1", "v1.0"),
    ]);
    assert_eq!(steps(&work, "1.0.1", "stable"), "1.1.0 1.2.0");
    assert_eq!(steps(&work, "1.0.1", "v1.1"), "1.1.0");
    assert_eq!(steps(&work, "1.0.1", "v1.2"), "");
    assert_eq!(steps(&work, "1.0.0", "stable"), "1.1.0 1.2.0");

    let before = work.files();
    add(&work, "1.0.1", "v1.0").clean().says("already has");
    assert_eq!(work.files(), before);
}

#[test]
fn a_release_takes_along_those_of_other_channels_since_its_predecessor() {
    let work = catalog(&[
        ("1.0.0", "stable,v1.0"),
        ("1.0.1", "v1.0"),
        ("1.1.0-rc.1", "candidate"),
        ("1.1.0", "stable"),
    ]);
    for from in ["1.0.0", "1.0.1", "1.1.0-rc.1"] {
        assert_eq!(steps(&work, from, "stable"), "1.1.0");
    }
}

#[test]
fn a_candidate_does_not_hold_the_default_channel_back() {
    let work = catalog(&[("1.0.0", "v1.0"), ("2.0.0-rc.1", "candidate")]);
    add(&work, "1.1.0", "v1.1 --default-channel v1.1")
        .says("from `v1.0` to `v1.1`")
        .ok();
}

#[test]
fn a_channel_becomes_the_default_only_once_it_has_a_release() {
    let work = catalog(&[
        ("1.0.0-rc.1", "candidate --default-channel v1.0"),
        ("1.0.0", "v1.0 --default-channel v1.0"),
        ("1.1.0-rc.1", "candidate --default-channel v1.1"),
    ]);
    add(&work, "1.1.0", "v1.1 --default-channel v1.1")
        .says("from `v1.0` to `v1.1`")
        .ok();
}

#[test]
fn a_catalogs_path_names_its_openshift() {
    let work = Work::new();
    work.generate("--set openshiftVersions=v4.16", &widget())
        .ok();
    let add = |path: &str| work.run(&format!("catalog add {path} bundle --image a.io/w:1"));
    let has_objects = |path: &str| {
        let text = work.read(&format!("{path}/widget-operator/catalog.yaml"));
        text.contains("olm.bundle.object")
    };

    add("catalogs/v4.16").clean();
    add("catalogs/v4.17").clean();
    assert!(has_objects("catalogs/v4.16") && !has_objects("catalogs/v4.17"));
    add("catalogs/v4.15")
        .says("warning[openshift-excluded]")
        .says("annotations.yaml")
        .ok();
    add("v4.15.yaml")
        .says("has the OpenShift range `v4.16`")
        .ok();

    work.generate("", &widget()).ok();
    add("old/v4.14").says("needs Kubernetes 1.28.0").ok();
}
