//! `catalog promote`, `remove`, `deprecate` and `path`, and where `add` puts a release

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::*;

pub const FILE: &str = "catalog/w/catalog.yaml";

/// The package `w`, whose release `w.v1.N.0` is written `@N`. The first channel is the default one.
pub fn catalog(channels: &[(&str, &str)]) -> Work {
    let default = channels[0].0;
    let mut text = format!("schema: olm.package\nname: w\ndefaultChannel: {default}\n");
    for (name, entries) in channels {
        text += &format!("---\nschema: olm.channel\npackage: w\nname: {name}\n");
        text += &format!("entries: [{}]\n", spelt_out(entries));
    }
    for minor in 0..10 {
        if text.contains(&format!("name: w.v1.{minor}.0")) {
            text += &format!(
                "---\nschema: olm.bundle\npackage: w\nname: w.v1.{minor}.0\n\
                 image: example.com/w:1.{minor}.0\nproperties:\n\
                 - {{type: olm.csv.metadata, value: {{}}}}\n\
                 - {{type: olm.package, value: {{packageName: w, version: 1.{minor}.0}}}}\n"
            );
        }
    }
    let work = Work::new();
    work.write(FILE, text);
    work
}

fn spelt_out(text: &str) -> String {
    (0..10).fold(text.to_owned(), |text, minor| {
        text.replace(&format!("@{minor}"), &format!("w.v1.{minor}.0"))
    })
}

const LINE: &str = "{name: @0}, {name: @2, replaces: @0}, {name: @4, replaces: @2}";

fn run(work: &Work, words: &str) -> Ran {
    work.run(&format!("catalog {}", spelt_out(words)))
}

pub fn blobs(text: &str) -> Vec<Value> {
    let documents = serde_yaml::Deserializer::from_str(text);
    documents
        .map(|it| Value::deserialize(it).unwrap())
        .collect()
}

#[track_caller]
fn assert_entries(work: &Work, channel: &str, entries: &str) {
    let blobs = blobs(&work.read(FILE));
    let channel = blobs.iter().find(|blob| blob["name"] == channel).unwrap();
    let wanted: Value = serde_yaml::from_str(&spelt_out(&format!("[{entries}]"))).unwrap();
    assert_eq!(channel["entries"], wanted);
    work.run("catalog validate catalog").clean();
}

/// Writes the bundle of `w.v1.N.0`, in channel `stable`.
pub fn write_bundle(work: &Work, minor: usize, flags: &str) {
    let flags = format!("--package w --version 1.{minor}.0 --channels stable {flags}");
    work.generate(&flags, &widget()).ok();
}

fn add(work: &Work, minor: usize, flags: &str) -> Ran {
    write_bundle(work, minor, "");
    let words = format!("add catalog bundle --image example.com/w:1.{minor}.0 {flags}");
    run(work, &words)
}

#[test]
fn a_backport_joins_the_chain_if_it_fits_and_is_skipped_if_not() {
    let work = catalog(&[("stable", LINE)]);
    add(&work, 3, "").says("now replaces it").ok();
    add(&work, 3, "").clean().says("already has");
    let chain = "{name: @0}, {name: @2, replaces: @0}, {name: @3, replaces: @2}";
    assert_entries(
        &work,
        "stable",
        &format!("{chain}, {{name: @4, replaces: @3}}"),
    );

    let work = catalog(&[("stable", LINE)]);
    add(&work, 3, "--replaces 1.0.0").says("now skips it").ok();
    let chain = "{name: @0}, {name: @2, replaces: @0}, {name: @3, replaces: @0}";
    let head = "{name: @4, replaces: @2, skips: [@3]}";
    assert_entries(&work, "stable", &format!("{chain}, {head}"));
}

#[test]
fn flags_override_the_bundle() {
    let work = catalog(&[("old", LINE)]);
    write_bundle(&work, 5, "--replaces 1.3.0 --default-channel stable");
    let words = "add catalog bundle --image a.io/w:5 --channel old,new --replaces @4";
    run(&work, words).clean();
    assert_entries(&work, "old", &format!("{LINE}, {{name: @5, replaces: @4}}"));
    assert_entries(&work, "new", "{name: @5, replaces: @4}");
    assert!(!work.read(FILE).contains("stable"));

    work.run("catalog add fresh bundle --image a.io/w:5 --channel new")
        .clean();
    assert!(
        work.read("fresh/w/catalog.yaml")
            .contains("defaultChannel: new")
    );
}

#[test]
fn a_promoted_release_follows_the_head_of_its_new_channel() {
    let work = catalog(&[("stable", "{name: @0}"), ("fast", LINE)]);
    run(&work, "promote catalog @4 --channel stable")
        .says("`w.v1.4.0` is the new head of channel `stable`, so it replaces `w.v1.0.0`")
        .says("Promoted")
        .ok();
    assert_entries(
        &work,
        "stable",
        "{name: @0}, {name: @4, replaces: @0, skips: [@2]}",
    );
    assert_entries(&work, "fast", LINE);
    run(&work, "promote catalog @4 --channel stable")
        .clean()
        .says("Nothing to change");
    run(&work, "promote catalog @9 --channel stable")
        .says("no release `w.v1.9.0`")
        .exits(1);
}

#[test]
fn a_removed_release_hands_on_its_name_and_edges() {
    let entries = "{name: @0}, {name: @2, replaces: @0, skips: [@1], skipRange: <1.0.0}, \
                   {name: @4, replaces: @2, skipRange: '>=1.2.0 <1.4.0'}";
    let work = catalog(&[("stable", entries)]);
    run(&work, "deprecate catalog @2 --message Bad").ok();
    run(&work, "remove catalog @2").clean();
    let head = "{name: @4, replaces: @0, skips: [@2, @1], skipRange: '>=1.2.0 <1.4.0 || <1.0.0'}";
    assert_entries(&work, "stable", &format!("{{name: @0}}, {head}"));
    assert_eq!(blobs(&work.read(FILE)).len(), 4);
    for from in [
        "--from @2",
        "--from-version 1.1.0",
        "--from old --from-version 0.5.0",
    ] {
        assert_eq!(
            run(&work, &format!("path catalog {from}")).clean().out,
            "w.v1.4.0\n"
        );
    }
}

#[test]
fn a_head_is_removed_only_if_stranding_is_allowed() {
    let entries = "{name: @0}, {name: @1}, {name: @2}, {name: @3, replaces: @0, skips: [@1, @2]}";
    let work = catalog(&[("stable", entries), ("fast", "{name: @3}")]);
    let before = work.files();
    run(&work, "remove catalog @3")
        .says("under OLM v0 and v1, clusters on `w.v1.3.0` have no upgrade in channel `stable`")
        .says("channel `fast` is removed with its last release")
        .says("| name: fast")
        .says("`--allow release-stranded`")
        .exits(1);
    assert_eq!(work.files(), before);

    run(&work, "remove catalog @3 --allow release-stranded").ok();
    let rest = "{name: @0}, {name: @1}, {name: @2, replaces: @0, skips: [@1]}";
    assert_entries(&work, "stable", rest);

    let work = catalog(&[("stable", "{name: @0}")]);
    run(&work, "remove catalog @0 --allow release-stranded")
        .says("only release")
        .exits(1);
}

#[test]
fn a_release_stays_while_a_channel_has_it() {
    let work = catalog(&[("stable", LINE), ("fast", LINE)]);
    run(&work, "remove catalog @2 --channel stable")
        .clean()
        .says("Removed w.v1.2.0 from `stable` in catalog");
    assert_entries(
        &work,
        "stable",
        "{name: @0}, {name: @4, replaces: @0, skips: [@2]}",
    );
    assert_entries(&work, "fast", LINE);
}

#[test]
fn a_removal_cuts_only_its_own_text() {
    let start = catalog(&[("stable", LINE)]).read(FILE);
    let work = catalog(&[("stable", LINE)]);
    let last = "---\nschema: olm.bundle\npackage: w\nname: w.v1.4.0";
    work.write(FILE, start.replace(last, &format!("# The newest.\n{last}")));
    run(&work, "remove catalog @2").clean();
    assert!(
        work.read(FILE)
            .contains(&format!("1.0.0}}}}\n# The newest.\n{last}"))
    );

    let layouts: [fn(&Value) -> String; 3] = [
        |blob| format!("{blob:#}\n"),
        |blob| format!("{blob}\r\n"),
        |blob| format!("---\n{blob}\n"),
    ];
    for layout in layouts {
        for place in 0..3 {
            let mut releases = blobs(&start).split_off(2);
            let gone = releases.remove(1);
            let wanted: String = releases.iter().map(layout).collect();
            releases.insert(place, gone);

            let work = Work::new();
            work.write(
                FILE,
                blobs(&start)[..2].iter().map(layout).collect::<String>(),
            );
            work.write(
                "catalog/all.json",
                releases.iter().map(layout).collect::<String>(),
            );
            run(&work, "remove catalog @2").clean();
            assert_eq!(work.read("catalog/all.json"), wanted);
        }
    }
}

#[test]
fn deprecating_an_only_successor_warns() {
    let work = catalog(&[("stable", LINE)]);
    run(&work, "deprecate catalog @2 --message Bad")
        .says("warning[release-stranded]: under OLM v1, clusters on `w.v1.0.0` have no upgrade")
        .says("or deprecate `w.v1.0.0` too")
        .ok();
    run(&work, "deprecate catalog @2 --message Worse").clean();
    run(&work, "path catalog --from @0 --olm v1")
        .says("no further than `w.v1.0.0`")
        .says("| entries: [{name: w.v1.0.0}")
        .ok();
    run(&work, "deprecate catalog @0 --message Old").clean();
    run(&work, "path catalog --from @0 --olm v1").clean();
}

#[test]
fn channels_and_packages_are_deprecated_and_drawn_so() {
    let work = catalog(&[("stable", LINE)]);
    assert!(!run(&work, "graph catalog").out.contains("deprecated"));
    for subject in ["@0", "--channel stable", "--package w"] {
        run(&work, &format!("deprecate catalog {subject} --message Go")).clean();
    }
    assert_entries(&work, "stable", LINE);
    let package = json!({"reference": {"schema": "olm.package"}, "message": "Go"});
    assert_eq!(blobs(&work.read(FILE))[5]["entries"][2], package);
    run(&work, "graph catalog")
        .says("w.v1.0.0</b><br/>stable<br/>deprecated\"")
        .says("deprecated channel<br/>deprecated package");
    run(&work, "deprecate catalog --message Go").exits(2);

    work.write("catalog/x.yaml", work.read(FILE).replace(": w", ": x"));
    run(&work, "deprecate catalog --channel stable --message Go")
        .says("`--package`")
        .exits(1);
}

#[test]
fn the_two_olms_take_different_paths() {
    let entries = "{name: @0}, {name: @1, replaces: @0}, {name: @2, skipRange: <1.2.0}, \
                   {name: @3, replaces: @1, skips: [@2]}";
    let work = catalog(&[("stable", entries), ("fast", "{name: @5, replaces: @3}")]);
    for (flags, steps) in [
        ("--from @0", "@1\n@3\n"),
        ("--from @0 --olm v1 --channel stable", "@2\n@3\n"),
        ("--from @0 --olm v1", "@2\n@3\n@5\n"),
        ("--from @3", ""),
    ] {
        assert_eq!(
            run(&work, &format!("path catalog {flags}")).clean().out,
            spelt_out(steps)
        );
    }
    run(&work, "path catalog --from @9")
        .says("--from-version")
        .exits(1);
    run(&work, "path catalog --from @0 --channel stable,fast").exits(2);
}

const TEMPLATE: &str = "\
schema: olm.template.basic
entries:
  # Ours.
  - {schema: olm.package, name: w, defaultChannel: stable}
  - schema: olm.channel
    package: w
    name: stable
    entries:
      - name: w.v1.0.0 # The first.
      - name: w.v1.2.0
        replaces: w.v1.0.0
  - schema: olm.bundle
    image: example.com/w:v1.0.0
  - schema: olm.bundle
    image: example.com/w:other
";

#[test]
fn a_basic_template_is_edited_in_place() {
    let work = Work::new();
    work.write("t.yaml", TEMPLATE);
    write_bundle(&work, 2, "");
    run(&work, "add t.yaml bundle --image example.com/w:other")
        .clean()
        .says("already has");
    run(&work, "add t.yaml bundle --image example.com/w:moved")
        .says("does not say")
        .exits(1);

    write_bundle(&work, 4, "");
    run(&work, "add t.yaml bundle --image example.com/w:other")
        .says("another release")
        .exits(1);
    run(&work, "add t.yaml bundle --image example.com/w:draft").ok();
    run(&work, "add t.yaml bundle --image example.com/w:final").ok();
    run(&work, "promote t.yaml @4 --channel fast").clean();
    run(&work, "deprecate t.yaml @2 --message Bad")
        .says("release-stranded")
        .ok();
    assert_eq!(
        run(&work, "path t.yaml --from @0").out,
        spelt_out("@2\n@4\n")
    );

    run(&work, "remove t.yaml @2").says("`--image`").exits(1);
    run(&work, "remove t.yaml @2 --image example.com/w:other").clean();
    crate::snapshot!(work.read("t.yaml"));
    run(&work, "remove t.yaml @0").ok();
    assert!(!work.read("t.yaml").contains("w:v1.0.0"));
}

#[test]
fn a_first_release_starts_a_template() {
    for file in ["t.yaml", "new/t.json"] {
        let work = Work::new();
        for minor in [0, 2] {
            write_bundle(&work, minor, "");
            let words = format!("add {file} bundle --image 127.0.0.1:1/w:{minor}");
            run(&work, &words).says("to the template").ok();
            std::fs::rename(work.path("bundle"), work.path(&format!("b{minor}"))).unwrap();
        }
        assert_eq!(work.read(file).starts_with('{'), file.ends_with("json"));

        let folders = "--bundle 127.0.0.1:1/w:0=b0 --bundle 127.0.0.1:1/w:2=b2";
        let rendered = run(&work, &format!("template {file} {folders} -o yaml")).clean();
        work.write(FILE, &rendered.out);
        assert_entries(&work, "stable", "{name: @0}, {name: @2, replaces: @0}");
    }
}

#[test]
fn a_template_is_drawn_like_its_catalog() {
    let work = catalog(&[("stable", "{name: @0}, {name: @2, replaces: @0}")]);
    let drawn = run(&work, "graph catalog").clean().out;
    assert_eq!(run(&work, &format!("graph {FILE}")).clean().out, drawn);
    for template in [TEMPLATE, &TEMPLATE.replace("replaces", "Replaces")] {
        work.write("t.yaml", template);
        assert_eq!(run(&work, "graph t.yaml").clean().out, drawn);
    }
}

#[test]
fn a_template_that_would_not_render_is_not_edited() {
    let work = Work::new();
    let template = format!("{TEMPLATE}  - image: example.com/w:third\n");
    work.write("t.yaml", &template);
    run(&work, "promote t.yaml @2 --channel fast")
        .says("this entry has no `schema`")
        .exits(1);
    assert_eq!(work.read("t.yaml"), template);
}

#[test]
fn no_other_file_is_edited() {
    let work = catalog(&[("stable", LINE)]);
    work.write("semver.yaml", "schema: olm.semver\n");
    run(&work, "remove semver.yaml @0")
        .says("once it is rendered")
        .exits(1);
    run(&work, &format!("remove {FILE} @0"))
        .says("no basic template")
        .exits(1);
}
