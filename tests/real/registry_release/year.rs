//! A year of releases, as a release engineer would make them.

use std::process::Command;

use super::*;
use crate::registry::Access;

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_year_of_releases() {
    let registry = Registry::start(Access::Open);
    let work = project(&registry);
    let release = |words: &str| ours(&work, &format!("release {words} --deny warnings")).ok();

    release("1.0.0");
    assert!(uploads(&registry) > 0);
    work.edit("deploy/all.yaml", &["maximum: 10 => maximum: 20"]);
    release("1.1.0");
    let first_digest = digest(&registry, "bundle:v1.1.0");

    // The backport is made from the old manifests, for the old minor's channel alone.
    work.edit("deploy/all.yaml", &["maximum: 20 => maximum: 10"]);
    let backport = release("1.0.1 --channels stable-v1.0");
    work.edit("deploy/all.yaml", &["maximum: 10 => maximum: 20"]);
    crate::snapshot!(without_digests(&backport.out, &registry));

    release("1.1.1");
    release("1.1.2");
    for version in OPENSHIFTS {
        ours(&work, &format!("catalog remove catalogs/{version} 1.1.1")).ok();
    }
    release("1.1.2").says("Up to date:").says("Pushed");
    release("1.1.1").says("which was removed from it");

    release("1.2.0-rc.1 --channels candidate");
    work.edit(
        "bundlesmith.yaml",
        &["openshiftVersions: v4.16 => openshiftVersions: v4.17"],
    );
    let old_catalog = digest(&registry, "catalog:v4.16");
    release("1.2.0").says("Leaves out widget-operator.v1.2.0");
    assert_eq!(digest(&registry, "catalog:v4.16"), old_catalog);
    assert_eq!(work.yaml(CSV)["spec"]["replaces"], "widget-operator.v1.1.2");

    for (from, channel, wanted) in [
        ("1.0.0", "stable", "1.1.0 1.1.2 1.2.0"),
        ("1.0.0", "stable-v1.0", "1.0.1"),
        ("1.0.1", "stable", "1.1.0 1.1.2 1.2.0"),
        ("1.0.1", "stable-v1.1", "1.1.0 1.1.2"),
        ("1.1.1", "stable", "1.1.2 1.2.0"),
        ("1.1.2", "candidate", "1.2.0-rc.1"),
        ("1.1.2", "stable-v1.2", "1.2.0"),
        ("1.2.0-rc.1", "stable", "1.2.0"),
    ] {
        assert_eq!(
            steps(&work, "catalogs/v4.18", from, channel),
            wanted,
            "{from} in {channel}"
        );
    }
    assert_eq!(
        steps(&work, "catalogs/v4.16", "1.0.0", "stable"),
        "1.1.0 1.1.2"
    );

    for version in OPENSHIFTS {
        let text = check_published_catalog(&work, &registry, version);
        assert!(text.contains(&format!("/bundle@{first_digest}")));
        assert!(!text.contains("name: widget-operator.v1.1.1"));
        assert_eq!(text.contains("olm.bundle.object"), version == "v4.16");
    }
    without_effect(&work, &registry, || later(&work, "release 1.2.0")).clean();
}

/// Checks that a catalog's image holds its folder and is valid, and returns the package's text.
fn check_published_catalog(work: &Work, registry: &Registry, version: &str) -> String {
    let image = format!("{}/catalog:{version}", registry.host);
    let pulled = Work::new();
    isolated(&pulled, "crane", &format!("export {image} image.tar"), "").ok();
    isolated(&pulled, "tar", "-xf image.tar", "").ok();
    let folder = format!("catalogs/{version}");
    assert_eq!(
        files_under(&pulled.path("configs")),
        files_under(&work.path(&folder))
    );

    let words = format!(
        "catalog push {folder} --base scratch --oci-layout {}",
        pulled.path("layout").display()
    );
    assert_eq!(
        work.run(&words).clean().out.trim(),
        digest(registry, &format!("catalog:{version}"))
    );

    // No package registry has opm, so it judges the catalogs only where it is installed.
    if Command::new("opm").arg("version").output().is_ok() {
        isolated(&pulled, "opm", "validate configs", "").ok();
        // opm pulls no image without a signature policy, and these images are not signed.
        let policy = r#"{"default": [{"type": "insecureAcceptAnything"}]}"#;
        pulled.write(".config/containers/policy.json", policy);
        isolated(&pulled, "opm", &format!("render --use-http {image}"), "")
            .says("olm.channel")
            .ok();
    }
    pulled.read("configs/widget-operator/catalog.yaml")
}

fn without_digests(text: &str, registry: &Registry) -> String {
    let lines = text
        .lines()
        .map(|line| line.split("sha256:").next().unwrap());
    lines
        .collect::<Vec<_>>()
        .join("\n")
        .replace(&registry.host, "REGISTRY")
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_backport_does_not_change_the_release_above_it() {
    let registry = Registry::start(Access::Open);
    let work = project(&registry);
    for version in ["1.0.0", "1.1.0", "1.0.1"] {
        ours(&work, &format!("release {version} --deny warnings")).ok();
    }
    assert_eq!(
        steps(&work, "catalogs/v4.17", "1.0.0", "stable"),
        "1.0.1 1.1.0"
    );

    let uploaded = uploads(&registry);
    later(&work, "release 1.1.0").clean();
    assert_eq!(work.yaml(CSV)["spec"]["replaces"], "widget-operator.v1.0.0");
    assert_eq!(uploads(&registry), uploaded);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn each_channel_of_each_catalog_continues_from_its_own_head() {
    let registry = Registry::start(Access::Open);
    let work = project(&registry);
    for words in [
        "1.0.0 --channels stable,fast",
        "1.0.1 --channels fast",
        "1.0.2 --channels fast --set openshiftVersions=v4.17",
        "1.1.0 --channels stable,fast",
    ] {
        ours(&work, &format!("release {words} --deny warnings")).ok();
    }
    assert_eq!(work.yaml(CSV)["spec"]["replaces"], "widget-operator.v1.0.2");
    assert_eq!(steps(&work, "catalogs/v4.17", "1.0.0", "stable"), "1.1.0");
    assert_eq!(
        steps(&work, "catalogs/v4.17", "1.0.0", "fast"),
        "1.0.1 1.0.2 1.1.0"
    );
    assert_eq!(
        steps(&work, "catalogs/v4.16", "1.0.0", "fast"),
        "1.0.1 1.1.0"
    );
}
