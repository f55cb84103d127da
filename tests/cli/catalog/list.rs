//! `catalog list`

use serde_json::{Value, json};

use super::edits::{FILE, catalog};
use crate::support::*;

fn with_deprecations() -> Work {
    let work = catalog(&[
        ("stable", "{name: @0}, {name: @1, replaces: @0}"),
        ("fast", "{name: @2, skips: [@1]}, {name: @1}"),
    ]);
    for subject in ["1.0.0", "--channel fast"] {
        work.run(&format!(
            "catalog deprecate catalog {subject} --message Old"
        ))
        .ok();
    }
    work.write(
        "catalog/z.json",
        r#"{"Schema": "olm.package", "Name": "a"}"#,
    );
    work
}

#[test]
fn each_channel_has_a_row() {
    let table = "\
PACKAGE  CHANNEL           HEAD      VERSION  RELEASES  DEPRECATED
a        -                 -         -        0
w        fast              w.v1.2.0  1.2.0    2         channel
w        stable (default)  w.v1.1.0  1.1.0    2         w.v1.0.0
";
    assert_eq!(
        with_deprecations().run("catalog list catalog").clean().out,
        table
    );
}

#[test]
fn json_has_every_release_of_the_chosen_package() {
    let work = with_deprecations();
    let ran = work.run("catalog list catalog --package w -o json").clean();
    let listed: Value = serde_json::from_str(&ran.out).unwrap();
    let [package] = &listed["packages"].as_array().unwrap()[..] else {
        panic!("{listed}");
    };
    let head = json!({"name": "w.v1.1.0", "version": "1.1.0", "deprecation": null});
    let stable = json!({
        "name": "stable",
        "default": true,
        "deprecation": null,
        "head": head,
        "releases": [{"name": "w.v1.0.0", "version": "1.0.0", "deprecation": "Old"}, head],
    });
    assert_eq!(package["defaultChannel"], "stable");
    assert_eq!(package["channels"][1], stable);
    work.run("catalog list catalog --package x")
        .says("has no package `x`")
        .exits(1);
}

#[test]
fn an_invalid_catalog_is_listed_and_its_names_stay_text() {
    let work = catalog(&[("stable", "{name: @0}, {name: @1}")]);
    work.edit(FILE, &["\nname: stable => \nname: \"a\\e[2J\\nb\""]);
    let ran = work.run("catalog list catalog").clean();
    ran.says("a\\u{1b}[2J\\nb  (2 heads)");

    work.write("catalog/broken.yaml", "schema: [");
    work.run("catalog list catalog")
        .says("broken.yaml:")
        .exits(1);
    work.run("catalog list nowhere").says("nowhere").exits(1);
}

#[test]
fn a_basic_template_is_listed_and_another_kind_is_explained() {
    let work = Work::with_bundle(&[]);
    work.run("catalog add basic.yaml bundle --image example.com/w:1")
        .ok();
    work.run("catalog add catalog bundle --image example.com/w:1")
        .ok();
    let ran = work.run("catalog list basic.yaml").clean();
    assert_eq!(ran.out, work.run("catalog list catalog").clean().out);
    ran.says("widget-operator.v0.1.0  0.1.0");

    work.write("semver.yaml", "schema: olm.semver");
    work.run("catalog list semver.yaml")
        .says("once it is rendered")
        .exits(1);
}
