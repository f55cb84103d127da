//! Checks `known_versions.rs` against k8s-openapi, and the docs against `known_versions.rs`.

use std::fs;
use std::path::Path;

use crate::model::known_versions::{
    NEWEST_KUBERNETES, NEWEST_OPERATORHUB_OPENSHIFT, NEWEST_PREFLIGHT_OPENSHIFT,
    OLDEST_OPERATORHUB_IO_KUBERNETES, OPM_IMAGE, TESTED_KUBERNETES,
};

#[test]
fn k8s_openapi_is_built_for_the_newest_kubernetes_that_we_know() {
    // k8s-openapi has no constant for its version, but its types live in a module such as `v1_36`.
    let type_path = std::any::type_name::<k8s_openapi::api::core::v1::Pod>();
    let module = type_path.split("::").nth(1).unwrap_or_default();
    assert_eq!(
        module.replace('_', "."),
        format!("v{NEWEST_KUBERNETES}"),
        "k8s-openapi's feature in Cargo.toml must match `NEWEST_KUBERNETES`"
    );
}

#[test]
fn the_docs_state_the_known_versions() {
    let (_, opm) = OPM_IMAGE.rsplit_once(':').expect("the image has a tag");
    let operatorhub_kubernetes = NEWEST_OPERATORHUB_OPENSHIFT.kubernetes();
    let claims = [
        ("README.md", format!("Kubernetes {TESTED_KUBERNETES}")),
        (
            "docs/validate.md",
            format!("Kubernetes {NEWEST_KUBERNETES}"),
        ),
        (
            "docs/validate.md",
            format!("Kubernetes {TESTED_KUBERNETES}"),
        ),
        (
            "docs/validate.md",
            format!("kube-apiserver {TESTED_KUBERNETES}"),
        ),
        (
            "docs/hub-checks.md",
            format!("{operatorhub_kubernetes} at most"),
        ),
        (
            "docs/hub-checks.md",
            format!(
                "or {} if the range has no end",
                NEWEST_PREFLIGHT_OPENSHIFT.kubernetes()
            ),
        ),
        (
            "docs/hub-checks.md",
            format!("is {OLDEST_OPERATORHUB_IO_KUBERNETES} or later"),
        ),
        ("docs/publishing.md", opm.to_owned()),
    ];

    let mut missing = Vec::new();
    for (page, claim) in claims {
        if !read_as_one_line(page).contains(&claim) {
            missing.push(format!("{page} does not say `{claim}`"));
        }
    }
    assert!(missing.is_empty(), "\n{}", missing.join("\n"));
}

fn read_as_one_line(page: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(page);
    let text = fs::read_to_string(path).unwrap();
    Vec::from_iter(text.split_whitespace()).join(" ")
}
