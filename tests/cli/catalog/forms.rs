//! `--migrate-level`, and the form that `catalog add` chooses without it.

use crate::support::*;

const FILE: &str = "catalog/widget-operator/catalog.yaml";
const OBJECT: &str = "type: olm.bundle.object";
const METADATA: &str = "type: olm.csv.metadata";

fn add(work: &Work, version: &str, flags: &str) -> Ran {
    work.generate(&format!("--version {version}"), &widget())
        .ok();
    work.run(&format!(
        "catalog add catalog bundle --image example.com/bundle:{version} {flags}"
    ))
    .ok()
}

#[test]
fn render_embeds_each_manifest_on_request() {
    let work = Work::with_bundle(&[]);
    let render = "catalog render bundle --image example.com/bundle:1 -o yaml";
    let objects = work
        .run(&format!("{render} --migrate-level none"))
        .clean()
        .out;
    let manifests = files_under(&work.path("bundle/manifests"));
    assert_eq!(objects.matches(OBJECT).count(), manifests.len());
    assert!(!objects.contains(METADATA));
    assert!(!work.run(render).clean().out.contains(OBJECT));
}

#[test]
fn add_follows_the_catalog_unless_told_otherwise() {
    let work = Work::new();
    add(&work, "0.1.0", "--migrate-level none");
    add(&work, "0.2.0", "");
    assert!(!work.read(FILE).contains(METADATA));

    for version in ["0.1.0", "0.2.0"] {
        add(
            &work,
            version,
            "--migrate-level bundle-object-to-csv-metadata",
        )
        .says("is replaced");
    }
    add(&work, "0.3.0", "");
    assert_eq!(work.read(FILE).matches(METADATA).count(), 3);
    assert!(!work.read(FILE).contains(OBJECT));
}

#[test]
fn a_new_package_follows_the_others() {
    let work = Work::new();
    add(&work, "0.1.0", "--migrate-level none");
    let others = work.read(FILE).replace("widget-operator", "gadget");
    work.write(FILE, others);
    add(&work, "0.2.0", "");
    assert!(!work.read(FILE).contains(METADATA));
}
