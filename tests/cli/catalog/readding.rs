//! Adding a changed bundle again equals adding it afresh, apart from what was added by hand.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::catalog::edits::blobs;
use crate::support::*;

const FILE: &str = "catalog/widget-operator/catalog.yaml";
const OBJECTS: &str = "none";
const LISTING: &str = "bundle-object-to-csv-metadata";

/// Edits to the example whose trace both forms of an entry can tell.
const FEATURES: [&str; 6] = [
    "+ {apiVersion: v1, kind: Secret, metadata: {name: login}}",
    "+ {apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}}",
    "+ {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
        metadata: {name: gears.example.com}, spec: {group: example.com, scope: Cluster,
        names: {kind: Gear, plural: gears}, versions: [
        {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}},
        {name: v0, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}]}}",
    "    owned: =>     required: [{name: cogs.example.org, version: v1, kind: Cog}]\n    owned:",
    "    capabilities: =>     olm.skipRange: '<0.1.0'\n    capabilities:",
    r#"    capabilities: =>     olm.properties: '[{"type": "tier", "value": "gold"}]'
    capabilities:"#,
];

/// Only objects tell that these were the old bundle's.
const IMAGES: [&str; 2] = [
    "        env: =>         env:\n        - {name: RELATED_IMAGE_TOOL, value: 'example.com/tool:1'}",
    "example.com/widget-webhook:0.1.0 => example.com/other:1",
];

fn add(work: &Work, edits: &[&str], form: &str) -> Ran {
    work.generate("--prune", &widget_with(edits)).ok();
    let add = "catalog add catalog bundle --image example.com/b:1 --migrate-level";
    work.run(&format!("{add} {form}")).ok()
}

fn some_of<'a>(edits: &[&'a str], random: &mut Rng) -> Vec<&'a str> {
    edits.iter().copied().filter(|_| random.bool()).collect()
}

/// The catalog's blobs, with a key, a property and an image that no bundle gives.
fn with_additions(work: &Work) -> Vec<Value> {
    let mut blobs = blobs(&work.read(FILE));
    let release = blobs.last_mut().unwrap();
    release["owner"] = json!("sales");
    let api =
        json!({"type": "olm.gvk", "value": {"group": "a.example", "kind": "A", "version": "v1"}});
    release["properties"].as_array_mut().unwrap().push(api);
    let image = json!({"name": "debug", "image": "example.com/debug:1"});
    release["relatedImages"].as_array_mut().unwrap().push(image);
    blobs
}

#[test]
fn a_changed_bundle_leaves_nothing_of_the_old_one() {
    for seed in 0..16 * soak() {
        let mut random = Rng::with_seed(seed);
        let [old_form, new_form] = [(); 2].map(|()| random.choice([OBJECTS, LISTING]).unwrap());
        let mut all = FEATURES.to_vec();
        if old_form == OBJECTS {
            all.extend(IMAGES);
        }
        let old = some_of(&all, &mut random);
        let new = some_of(&all, &mut random);

        let again = Work::new();
        add(&again, &old, old_form);
        let by_hand = with_additions(&again);
        let texts = by_hand.iter().map(|it| serde_yaml::to_string(it).unwrap());
        again.write(FILE, Vec::from_iter(texts).join("---\n"));
        add(&again, &new, new_form);

        let afresh = Work::new();
        add(&afresh, &new, new_form);
        assert_eq!(
            blobs(&again.read(FILE)),
            with_additions(&afresh),
            "seed {seed}"
        );
    }
}

#[test]
fn what_may_be_the_old_bundles_is_pointed_at() {
    let work = Work::new();
    let dependency =
        "dependencies: [{type: olm.package, value: {packageName: gadget, version: 1.0.0}}]";
    work.write("bundlesmith.yaml", dependency);
    add(&work, &IMAGES[..1], LISTING);
    work.write("bundlesmith.yaml", "");

    let ran = add(&work, &[], LISTING);
    assert_eq!(ran.err.matches("keeps this").count(), 1, "{}", ran.err);
    for item in [
        "- type: olm.package.required",
        "- image: example.com/tool:1",
    ] {
        let line = work
            .read(FILE)
            .lines()
            .position(|line| line == item)
            .unwrap();
        assert!(
            ran.err.contains(&format!("catalog.yaml:{}", line + 1)),
            "{}",
            ran.err
        );
    }
}

#[test]
fn the_old_operator_goes_and_a_channel_that_stays_is_named() {
    let work = Work::new();
    work.write(
        "bundlesmith.yaml",
        "csv: {containerImage: auto}\nchannels: [a, b]",
    );
    add(&work, &[], LISTING);
    work.edit("bundlesmith.yaml", &["[a, b] => [a]"]);
    let ran = add(
        &work,
        &["example.com/widget-operator: => example.org/moved:"],
        LISTING,
    );
    ran.says("stays in channel `b`");
    assert!(!work.read(FILE).contains("example.com/widget-operator"));
}
