//! Layers that are compressed with zstd, or large.

use serde_json::json;

use crate::layouts::push_layer;
use crate::registry::{Access, Registry, isolated};
use crate::registry_catalogs::{LABEL, with_catalog};
use crate::support::*;

fn ours(work: &Work, words: &str) -> Ran {
    isolated(work, BINARY, words, "")
}

/// Writes the file `layer`, from these arguments of tar.
fn pack_with_zstd(work: &Work, arguments: &str) {
    isolated(work, "tar", &format!("-cf layer.tar {arguments}"), "").ok();
    let archive = std::fs::read(work.path("layer.tar")).unwrap();
    work.write("layer", zstd::encode_all(&archive[..], 0).unwrap());
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_bundle_and_a_catalog_may_be_in_zstd() {
    let (registry, work) = (Registry::start(Access::Open), with_catalog());
    let bundle = format!("{}/bundle:1", registry.host);
    let catalog = format!("{}/catalog:1", registry.host);

    pack_with_zstd(&work, "-C bundle .");
    push_layer(&work, "layer", "+zstd", json!({}), &bundle);
    ours(&work, &format!("bundle validate {bundle}")).clean();
    let diff = ours(&work, &format!("bundle diff {bundle} bundle"));
    assert_eq!(diff.clean().out, "");

    pack_with_zstd(&work, "catalog");
    push_layer(
        &work,
        "layer",
        "+zstd",
        json!({LABEL: "/catalog"}),
        &catalog,
    );
    let listed = ours(&work, &format!("catalog list {catalog}"));
    assert_eq!(listed.clean().out, work.run("catalog list catalog").out);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_base_may_be_in_zstd() {
    let (registry, work) = (Registry::start(Access::Open), with_catalog());
    let base = format!("{}/base:1", registry.host);
    let image = format!("{}/catalog:1", registry.host);
    work.write("bin/opm", "program");
    pack_with_zstd(&work, "bin");
    push_layer(&work, "layer", "+zstd", json!({}), &base);

    ours(
        &work,
        &format!("catalog push catalog {image} --base {base}"),
    )
    .ok();
    let ran = ours(&work, &format!("catalog validate {image}"));
    ran.clean().says("1 package");
    isolated(&work, "crane", &format!("export {image} image.tar"), "").ok();
    let program = isolated(&work, "tar", "-xOf image.tar bin/opm", "");
    assert_eq!(program.ok().out, "program");
}
