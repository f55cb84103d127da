//! Releases with variants, templates and base images.

use super::*;
use crate::registry::Access;

#[test]
#[ignore = "needs a registry: make test-registry"]
fn variants_release_side_by_side() {
    let registry = Registry::start(Access::Open);
    let (host, work) = (&registry.host, project(&registry));
    let variants = format!(
        "variants:
  pro:
    package: widget-pro
    outputDir: pro
    dockerfile: pro.Dockerfile
    release: {{bundleImage: '{host}/pro:{{version}}'}}
  plain:
    outputDir: plain
    dockerfile: plain.Dockerfile
    release:
      bundleImage: '{host}/plain:{{version}}'
      catalogs: [{{path: upstream}}]
  trial: {{outputDir: trial, dockerfile: trial.Dockerfile}}
"
    );
    work.write(
        "bundlesmith.yaml",
        work.read("bundlesmith.yaml") + &variants,
    );
    ours(&work, "release 1.0.0")
        .says("Not released")
        .says("`trial`")
        .ok();
    let done = summary(&work, "release 1.1.0");

    assert_eq!(done["bundles"].as_array().unwrap().len(), 3);
    assert_eq!(done["catalogs"].as_array().unwrap().len(), 4);
    let listed = ours(&work, &format!("catalog list {host}/catalog:v4.17"));
    listed
        .says("widget-operator.v1.1.0")
        .says("widget-pro.v1.1.0")
        .ok();
    let upstream = work.read("upstream/widget-operator/catalog.yaml");
    assert!(upstream.contains(&format!("/plain@{}", digest(&registry, "plain:1.1.0"))));
    assert!(!work.path("trial").exists());

    let alone = summary(&work, "release 1.2.0 --variant pro");
    assert_eq!(alone["bundles"][0]["replaces"], "widget-pro.v1.1.0");
    assert_eq!(digest(&registry, "bundle:v1.2.0"), "");
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_template_is_edited_and_its_rendering_is_pushed() {
    let registry = Registry::start(Access::Open);
    let work = project(&registry);
    work.edit(
        "bundlesmith.yaml",
        &[
            "path: catalogs/v4.16 => path: v4.16.yaml",
            "path: catalogs/v4.17 => path: v4.17.yaml",
        ],
    );
    ours(&work, "release 1.0.0 --deny warnings").ok();
    ours(&work, "release 1.1.0 --deny warnings").ok();
    without_effect(&work, &registry, || later(&work, "release 1.1.0")).clean();

    let template = work.read("v4.16.yaml");
    assert!(template.contains("olm.template.basic") && !template.contains("properties"));
    assert!(template.contains(&digest(&registry, "bundle:v1.1.0")));
    assert_eq!(steps(&work, "v4.16.yaml", "1.0.0", "stable-v1.1"), "1.1.0");

    let image = format!("{}/catalog:v4.16", registry.host);
    ours(&work, &format!("catalog import {image} pulled")).clean();
    let rendered = ours(&work, "catalog template v4.16.yaml -o yaml")
        .clean()
        .out;
    assert_eq!(work.read("pulled/catalog.yaml"), rendered);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_catalog_has_its_base_and_each_of_its_tags() {
    let registry = Registry::start(Access::Open);
    let (host, work) = (&registry.host, project(&registry));
    work.write("root/bin/opm", "");
    isolated(&work, "tar", "-cf root.tar -C root bin", "").ok();
    isolated(
        &work,
        "crane",
        &format!("append -f root.tar -t {host}/base:1"),
        "",
    )
    .ok();
    isolated(
        &work,
        "crane",
        &format!("mutate {host}/base:1 --set-platform linux/amd64"),
        "",
    )
    .ok();
    let entry = format!(
        "  - {{path: catalogs/v4.18, image: '{host}/served:{{version}}', base: '{host}/base:1'}}\n"
    );
    work.write("bundlesmith.yaml", work.read("bundlesmith.yaml") + &entry);

    ours(&work, "release 1.0.0").ok();
    isolated(
        &work,
        "crane",
        &format!("validate --remote {host}/served:1.0.0"),
        "",
    )
    .ok();
    let pushed = ours(
        &work,
        &format!("catalog push catalogs/v4.18 {host}/again:1 --base {host}/base:1"),
    );
    pushed.says(&digest(&registry, "served:1.0.0")).ok();
    without_effect(&work, &registry, || later(&work, "release 1.0.0")).clean();
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn the_makefile_fragment_releases_only_a_version_that_is_named() {
    let registry = Registry::start(Access::Open);
    let work = project(&registry);
    work.write("Makefile", include_str!("../../../templates/bundle.mk"));
    let make = |words: &str| isolated(&work, "make", &format!("BUNDLESMITH={BINARY} {words}"), "");
    let idle = |words: &str| without_effect(&work, &registry, || make(words));

    idle("release").says("<VERSION>").exits(2);
    idle("release VERSION=1.0.0 RELEASE_FLAGS=--dry-run").clean();
    make("release VERSION=1.0.0").clean();
    assert_ne!(digest(&registry, "catalog:v4.17"), "");
    idle("bundle bundle-check VERSION=1.0.0").ok();
}
