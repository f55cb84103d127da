//! Submissions that need a registry: of a bundle's image, and of a variant beside a pushed bundle.

use super::{ours, project};
use crate::registry::{Access, Registry};
use crate::support::*;

const SUBMITTED: &str = "k8s/operators/widget-operator/1.0.0";

/// A project that pushes its bundle and catalogs, and has a checkout of OperatorHub.io in `k8s`.
fn beside_hub(registry: &Registry) -> Work {
    let work = project(registry);
    work.edit(
        "bundlesmith.yaml",
        &["csv: { => csv: {containerImage: auto, "],
    );
    work.write("k8s/config.yaml", "cluster: k8s\n");
    work.write("k8s/operators/README.md", "");
    work
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn an_image_is_submitted_byte_for_byte() {
    let registry = Registry::start(Access::Open);
    let work = beside_hub(&registry);
    ours(&work, "release 1.0.0").ok();

    let image = format!("{}/bundle:v1.0.0", registry.host);
    let submit = format!("bundle submit {image} --repo k8s");
    ours(&work, &format!("{submit} --check"))
        .ok()
        .says("of OperatorHub.io");
    assert!(!work.path(SUBMITTED).exists());
    ours(&work, &submit).ok();
    assert_eq!(
        files_under(&work.path(SUBMITTED)),
        files_under(&work.path("bundle"))
    );

    work.write("k8s/config.yaml", "organization: certified-operators\n");
    ours(&work, &submit)
        .exits(1)
        .says(&format!("--> {image}/manifests/"));
    let absent = submit.replace("v1.0.0", "v2.0.0");
    ours(&work, &absent).exits(1).says("error[registry-error]");
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_hubs_variant_takes_neither_the_shared_tag_nor_the_catalogs() {
    let registry = Registry::start(Access::Open);
    let work = beside_hub(&registry);
    let variant = "variants:
  k8s: {outputDir: out, dockerfile: k8s.Dockerfile, openshiftVersions: null, release: {submitTo: [k8s]}}
";
    work.write("bundlesmith.yaml", work.read("bundlesmith.yaml") + variant);

    ours(&work, "release 1.0.0 --variant k8s").ok();
    assert!(!work.path("catalogs").exists());
    ours(&work, "release 1.0.0").ok().says("Pushed");

    assert_eq!(
        files_under(&work.path(SUBMITTED)),
        files_under(&work.path("out"))
    );
    assert!(work.read(ANNOTATIONS).contains("openshift.versions"));
    assert!(
        !work
            .read("out/metadata/annotations.yaml")
            .contains("openshift.versions")
    );
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_mirrors_stale_tag_is_not_submitted() {
    let registry = Registry::start(Access::Open);
    let host = &registry.host;
    let work = beside_hub(&registry);
    ours(&work, "release 1.0.0").ok();
    let current = work.read(CSV);
    work.edit(CSV, &["displayName: => displayName: Stale"]);
    ours(&work, &format!("bundle push bundle {host}/mirror:v1.0.0")).ok();
    let conf = format!(
        "[[registry]]\nlocation = '{host}/bundle'\nmirror = [{{location = '{host}/mirror'}}]"
    );
    work.write(".config/containers/registries.conf", conf);

    let image = format!("{host}/bundle:v1.0.0");
    ours(&work, &format!("catalog render {image} --image {image}")).ok();
    assert!(
        registry
            .server
            .log()
            .contains("GET /v2/mirror/manifests/v1.0.0")
    );
    ours(&work, &format!("bundle submit {image} --repo k8s")).ok();
    assert_eq!(work.read(&CSV.replacen("bundle", SUBMITTED, 1)), current);
}
