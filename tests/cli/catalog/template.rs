//! `catalog template`. No test here reaches a registry: each image is a folder, or is reused.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::*;

const IMAGE: &str = "127.0.0.1:1/widget";
const METADATA: &str = "--migrate-level bundle-object-to-csv-metadata";

/// Each bundle is in a folder that is named for its version.
fn with_bundles(versions: &[&str]) -> Work {
    let work = Work::new();
    for version in versions {
        work.generate(&format!("--version {version}"), &widget())
            .ok();
        std::fs::rename(work.path("bundle"), work.path(version)).unwrap();
    }
    work
}

fn render(work: &Work, template: &str, folders: &[&str], flags: &str) -> Ran {
    work.write("template.yaml", template.replace("IMAGE", IMAGE));
    let mut words = format!("catalog template template.yaml {flags}");
    for folder in folders {
        words += &format!(" --bundle {IMAGE}:{folder}={folder}");
    }
    work.run(&words)
}

fn stable(versions: &[&str], more: &str) -> String {
    let mut text = format!("Schema: olm.semver\n{more}\nStable:\n  Bundles:\n");
    for version in versions {
        text += &format!("  - Image: IMAGE:{version}\n");
    }
    text
}

fn blobs(json: &str) -> Vec<Value> {
    let short = json.replace("widget-operator.v", "");
    let stream = serde_json::Deserializer::from_str(&short).into_iter();
    stream.map(Result::unwrap).collect()
}

#[test]
fn versions_decide_the_channels_and_edges() {
    let versions = ["1.1.0-rc.10", "1.0.0", "1.1.0-rc.2", "1.0.1", "2.0.0"];
    let work = with_bundles(&versions);
    let both = "generateMajorChannels: true\ngenerateMinorChannels: true";
    let found = blobs(
        &render(&work, &stable(&versions, both), &versions, "")
            .clean()
            .out,
    );

    let names: Vec<_> = found[1..6].iter().map(|it| &it["name"]).collect();
    assert_eq!(
        names,
        [
            "stable-v1",
            "stable-v1.0",
            "stable-v1.1",
            "stable-v2",
            "stable-v2.0"
        ]
    );
    let major = json!([
        {"name": "1.0.0"},
        {"name": "1.0.1", "skips": ["1.0.0"]},
        {"name": "1.1.0-rc.2"},
        {"name": "1.1.0-rc.10", "replaces": "1.0.1", "skips": ["1.0.0", "1.1.0-rc.2"]},
    ]);
    assert_eq!(found[1]["entries"], major);
    assert_eq!(found[4]["entries"], json!([{"name": "2.0.0"}]));
    assert_eq!(found[0]["defaultChannel"], "stable-v2.0");

    let prefers_major = format!("{both}\ndefaultChannelTypePreference: major");
    let default_of = |versions: &[&str]| {
        let ran = render(&work, &stable(versions, &prefers_major), versions, "");
        blobs(&ran.clean().out)[0]["defaultChannel"].clone()
    };
    assert_eq!(default_of(&versions), "stable-v2");
    // The preference only breaks a tie.
    assert_eq!(default_of(&versions[..4]), "stable-v1.1");
}

#[test]
fn a_basic_template_is_printed_in_opms_order() {
    let work = with_bundles(&["1.0.0"]);
    let template = "\
schema: olm.template.basic
entries:
- {schema: example.com/notes, text: last}
- {schema: olm.deprecations, package: widget-operator, entries: [{message: Old, reference: {schema: olm.package}}]}
- {schema: example.com/notes, package: widget-operator}
- {Schema: olm.bundle, Image: 'IMAGE:1.0.0'}
- {schema: olm.channel, package: widget-operator, name: a, entries: [{skipRange: <1.0.0, skips: [], name: widget-operator.v1.0.0}]}
- {schema: olm.package, name: widget-operator, defaultChannel: a}
";
    let json = render(&work, template, &["1.0.0"], "").clean().out;
    let found = blobs(&json);
    let schemas: Vec<_> = found.iter().map(|it| &it["schema"]).collect();
    let notes = "example.com/notes";
    assert_eq!(
        schemas,
        [
            "olm.package",
            "olm.channel",
            "olm.bundle",
            notes,
            "olm.deprecations",
            notes
        ]
    );
    assert_eq!(found[5]["text"], "last");

    let compact: String = json.split_whitespace().collect();
    assert!(compact.contains(r#"{"name":"widget-operator.v1.0.0","skipRange":"<1.0.0"}"#));
    assert!(compact.contains(r#"{"reference":{"schema":"olm.package"},"message":"Old"}"#));
    assert!(compact.contains(r#"{"type":"olm.bundle.object","value""#));
}

#[test]
fn the_last_rendering_stands_in_for_the_bundles() {
    let versions = ["1.0.0", "1.1.0"];
    let work = with_bundles(&versions);
    let csv = "1.1.0/manifests/widget-operator.clusterserviceversion.yaml";
    let mut tree = work.yaml(csv);
    tree["spec"]["icon"] = json!([{"base64data": "aWNvbg==", "mediatype": "image/png"}]);
    work.write(csv, tree.to_string());

    let template = stable(&versions, "");
    let objects = render(&work, &template, &versions, "").clean().out;
    let metadata = render(&work, &template, &versions, METADATA).clean().out;
    assert_eq!(blobs(&metadata)[0]["icon"]["base64data"], "aWNvbg==");
    work.write("objects/catalog.json", &objects);
    work.write("metadata/catalog.json", &metadata);

    let reusing = |flags: &str| {
        render(&work, &template, &[], &format!("--reuse {flags}"))
            .clean()
            .out
    };
    assert_eq!(reusing("objects"), objects);
    assert_eq!(reusing(&format!("objects {METADATA}")), metadata);
    assert_eq!(
        reusing(&format!("metadata/catalog.json {METADATA}")),
        metadata
    );
}

#[test]
fn a_rebuild_takes_the_edges_of_its_base() {
    let work = with_bundles(&["1.0.0", "1.0.1", "1.1.0"]);
    let old = ["1.0.0", "1.1.0"];
    let major = stable(&old, "generateMajorChannels: true");
    let catalog = render(&work, &major, &old, &format!("{METADATA} -o yaml"))
        .clean()
        .out;
    let entries: Vec<_> = serde_yaml::Deserializer::from_str(&catalog)
        .map(|document| Value::deserialize(document).unwrap())
        .collect();
    let substituting = |base: &str| {
        let template = json!({
            "schema": "olm.template.substitutes",
            "entries": entries,
            "substitutions": [{"name": "IMAGE:1.0.1", "base": format!("widget-operator.v{base}")}],
        });
        render(&work, &template.to_string(), &["1.0.1"], "")
    };

    let expected = json!([
        {"name": "1.0.0"},
        {"name": "1.1.0", "replaces": "1.0.1", "skips": ["1.0.0"]},
        {"name": "1.0.1", "skips": ["1.0.0"]},
    ]);
    assert_eq!(
        blobs(&substituting("1.0.0").clean().out)[1]["entries"],
        expected
    );
    substituting("1.1.0").says("is not newer").exits(1);
    substituting("9.0.0").says("has no bundle").exits(1);
}

#[test]
fn a_faulty_template_prints_no_catalog() {
    let work = with_bundles(&["1.0.0"]);
    let semver = |more| stable(&["1.0.0"], more);
    let basic = |entry| format!("schema: olm.template.basic\nentries: [{entry}]");
    let cases = [
        (String::new(), "it has no `schema`"),
        ("schema: olm.package".to_owned(), "under `entries`"),
        ("schema: olm.semver".to_owned(), "lists no bundle"),
        (semver("Nightly: {}"), "no `Nightly`"),
        (semver("fast: {bundles: [{name: a}]}"), "no `name`"),
        (semver("fast: {}\nfast: {}"), "given twice"),
        (
            semver("fast: {bundles: [{image: Not/Valid}]}"),
            "template.yaml:2",
        ),
        (semver("generateMajorChannels: 1"), "`true` or `false`"),
        (
            semver("defaultChannelTypePreference: major"),
            "generates none",
        ),
        (stable(&["1.0.0", "1.0.0"], ""), "in this list twice"),
        (basic("{name: a}"), "has no `schema`"),
        (basic("{schema: olm.bundle}"), "has no `image`"),
        (
            basic("{schema: olm.bundle, image: 'IMAGE:1.0.0', package: a}"),
            "remove `package`",
        ),
        (
            basic("{schema: olm.channel, package: a, name: 4.9}"),
            "put it in quotes",
        ),
    ];
    for (template, words) in cases {
        let ran = render(&work, &template, &["1.0.0"], "")
            .says(words)
            .exits(1);
        assert_eq!(ran.out, "");
    }
}

#[test]
fn what_has_no_effect_is_warned_of() {
    let work = with_bundles(&[]);
    let template = "\
schema: olm.template.basic
entries:
- {schema: olm.channel, name: a}
- {schema: olm.channel, name: b, package: p, entries: [{name: c, replace: d}]}
---
schema: olm.package
";
    let ran = render(&work, template, &["1.0.0"], "")
        .says("has no `package`, so it is left out")
        .says("did you mean `replaces`?")
        .says("a template is one document")
        .says("matches no image of the template")
        .ok();
    assert_eq!(blobs(&ran.out).len(), 1);
}

#[test]
fn two_versions_with_one_csv_name_are_both_named() {
    let versions = ["1.0.0", "1.1.0"];
    let work = with_bundles(&versions);
    for version in versions {
        work.edit(
            &format!("{version}/manifests/widget-operator.clusterserviceversion.yaml"),
            &[&format!("name: widget-operator.v{version} => name: widget")],
        );
    }
    let in_two_lists = stable(&["1.1.0"], "fast: {bundles: [{image: 'IMAGE:1.0.0'}]}");
    let basic = "\
schema: olm.template.basic
entries:
- {schema: olm.bundle, image: 'IMAGE:1.0.0'}
- {schema: olm.bundle, image: 'IMAGE:1.1.0'}
";
    let substitutes = "\
schema: olm.template.substitutes
entries:
- {schema: olm.package, name: widget-operator, defaultChannel: a}
- {schema: olm.channel, package: widget-operator, name: a, entries: [{name: widget}]}
- schema: olm.bundle
  package: widget-operator
  name: widget
  image: IMAGE:1.0.0
  properties: [{type: olm.package, value: {packageName: widget-operator, version: 1.0.0}}]
substitutions: [{name: 'IMAGE:1.1.0', base: widget}]
";
    for (template, folders) in [
        (stable(&versions, "").as_str(), &versions[..]),
        (&in_two_lists, &versions),
        (basic, &versions),
        (substitutes, &versions[1..]),
    ] {
        let ran = render(&work, template, folders, "")
            .says("versions `1.0.0` and `1.1.0` have the same CSV name, `widget`")
            .says("rename the CSVs")
            .exits(1);
        assert_eq!(ran.out, "");
    }
}
