//! `catalog`

mod comments;
mod dry_run;
pub mod edits;
mod forms;
mod import;
mod list;
mod push;
mod random_edits;
mod readding;
mod serving;
mod switching;
mod template;
mod verdicts;

use serde_json::{Value, json};

use crate::catalog::edits::blobs;
use crate::support::*;

const FILE: &str = "catalog/widget-operator/catalog.yaml";

fn add(work: &Work, version: &str, flags: &str) -> Ran {
    work.generate(&format!("--version {version} {flags}"), &widget())
        .ok();
    work.run(&format!(
        "catalog add catalog bundle --image example.com/bundle:{version}"
    ))
}

#[test]
fn an_entry_has_dependencies_and_properties() {
    let required = "  customresourcedefinitions:\n =>   customresourcedefinitions:\n    required: [{name: issuers.example.org, kind: Issuer, version: v1}]\n";
    let work = Work::with_bundle(&[
        required,
        r#"capabilities: Basic Install => olm.properties: '[{"type": "a", "value": 1}]'"#,
    ]);
    work.write(
        "bundle/metadata/properties.yaml",
        "properties: [{type: olm.maxOpenShiftVersion, value: '4.18'}]",
    );
    work.write(
        "bundle/metadata/dependencies.yaml",
        "dependencies: [{type: olm.package, value: {packageName: certs, version: '>1.0.0'}}]",
    );
    let render = |format: &str| {
        work.run(&format!(
            "catalog render bundle --image example.com/bundle:1 -o {format}"
        ))
        .clean()
        .out
    };
    let mut entry: Value = serde_json::from_str(&render("json")).unwrap();
    assert_eq!(blobs(&render("yaml")), [entry.clone()]);
    assert_eq!(
        entry["properties"].as_array_mut().unwrap().pop().unwrap()["value"]["displayName"],
        "Widget Operator"
    );
    crate::snapshot!(serde_yaml::to_string(&entry).unwrap());
    work.run("catalog render bundle --image Not/Valid").exits(1);
}

#[test]
fn releases_build_a_graph() {
    let work = Work::new();
    add(&work, "0.1.0", "").clean().says("Added");
    add(
        &work,
        "0.2.0",
        "--replaces 0.1.0 --channels alpha,stable --default-channel stable",
    )
    .says("from `alpha` to `stable`")
    .ok();
    add(&work, "0.3.0", "--skip-range <0.3.0")
        .says("it replaces `widget-operator.v0.2.0`")
        .ok();
    let before = work.files();
    add(&work, "0.3.0", "--skip-range <0.3.0")
        .clean()
        .says("already has");
    assert_eq!(work.files(), before);
    assert_eq!(blobs(&work.read(FILE))[0]["defaultChannel"], "stable");
    work.run("catalog validate catalog").clean();
    crate::snapshot!(work.run("catalog graph catalog").clean().out);

    add(&work, "0.4.0", "--replaces 0.1.0")
        .says("error[catalog-graph]")
        .exits(1);
    assert_eq!(work.read(FILE), before[FILE]);
}

#[test]
fn what_others_wrote_survives() {
    let work = Work::new();
    add(&work, "0.1.0", "").ok();
    let theirs =
        "---\n# Ours.\nschema: example.com/notes\npackage: widget-operator\ntext: {b: 1,   a: 2}";
    work.edit(
        FILE,
        &[
            "entries:\n => x-owner: us\nentries:\n",
            "properties:\n => properties:\n- {type: example.com/tier, value: gold}\n",
        ],
    );
    work.write(FILE, work.read(FILE) + theirs);
    work.write("catalog/README.md", "Not: a: catalog");
    work.run("catalog validate catalog")
        .says("name it in `.indexignore`")
        .exits(1);
    work.write("catalog/.indexignore", "*.md\n");
    let ran = add(&work, "0.1.0", "--deny warnings").ok();
    ran.says("keeps this").says("already has");
    work.run("catalog add catalog bundle --image example.com/moved:1")
        .says("is replaced")
        .ok();
    add(&work, "0.2.0", "").ok();
    let text = work.read(FILE);
    assert!(
        text.contains(theirs)
            && text.contains("x-owner: us")
            && text.contains("example.com/tier")
            && text.contains("moved:1"),
        "{text}"
    );
    work.run("catalog validate catalog").clean();
}

#[test]
fn a_catalog_in_json_stays_json() {
    let work = Work::new();
    add(&work, "0.1.0", "").ok();
    work.write(
        "catalog/index.json",
        blobs(&work.read(FILE))
            .iter()
            .map(|blob| format!("{blob:#}\n"))
            .collect::<String>(),
    );
    std::fs::remove_file(work.path(FILE)).unwrap();
    add(&work, "0.2.0", "").ok();
    let text = work.read("catalog/index.json");
    let all: Vec<Value> = serde_json::Deserializer::from_str(&text)
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert_eq!(
        json!([all.len(), all[1]["entries"][1]["replaces"]]),
        json!([4, "widget-operator.v0.1.0"])
    );
    assert!(!work.path(FILE).exists());
}

#[test]
fn runs_at_once_lose_no_release() {
    let work = Work::new();
    let names = ["a", "b", "c", "d"];
    for (minor, name) in names.iter().enumerate() {
        work.generate(
            &format!("--version 1.{minor}.0 --channels {name} --output-dir {name}"),
            &widget(),
        )
        .ok();
    }
    std::thread::scope(|scope| {
        names.iter().for_each(|name| {
            drop(scope.spawn(|| {
                work.run(&format!(
                    "catalog add catalog {0} --image a.io/b:{0}",
                    *name
                ))
                .ok()
            }))
        })
    });
    assert_eq!(blobs(&work.read(FILE)).len(), 1 + 2 * names.len());
}

#[test]
fn each_rule() {
    let bundle = |name: &str, minor: u8| {
        format!(
            "{{schema: olm.bundle, package: p, name: {name}, image: i, properties: [{{type: olm.package, value: {{packageName: p, version: 1.{minor}.0}}}}, {{type: olm.csv.metadata, value: {{}}}}]}}"
        )
    };
    let channel = "{schema: olm.channel, package: p, name: s, entries: [{name: a}, {name: b, replaces: a}, {name: c, replaces: b}]}";
    let valid = [
        "{schema: olm.package, name: p, defaultChannel: s}",
        channel,
        &bundle("a", 1),
        &bundle("b", 2),
        &bundle("c", 3),
        "",
    ]
    .join("\n---\n");
    let validate = |edits: &[&str]| {
        let work = Work::new();
        work.write("catalog/p.yaml", edited(&valid, edits));
        work.run("catalog validate catalog")
    };
    validate(&[]).clean();
    validate(&[
        "{name: a} => {name: a, replaces: older}",
        "b, replaces: a => b",
        "replaces: b => skips: [a, b]",
    ])
    .clean();
    for (words, edit) in [
        (
            "several heads, `b` and `c`",
            "replaces: b => skipRange: <1.3.0",
        ),
        (
            "a cycle among `b` and `a`",
            "{name: a} => {name: a, replaces: b}",
        ),
        (
            "a cycle among `a`, `b` and `c`",
            "{name: a} => {name: a, replaces: c}",
        ),
        ("no upgrade leads from `a`", "replaces: b => skips: [b]"),
        (
            "lists `z`",
            "{name: a} => {name: z}, {name: a, replaces: z}",
        ),
        ("needs an entry in a channel", "{name: a},  => "),
        ("default channel", "defaultChannel: s => defaultChannel: t"),
        ("no `olm.package` entry", "name: p => name: q"),
        ("version `1.1.0` is in the catalog twice", "1.2.0 => 1.1.0"),
        (
            "channel `s` is in the catalog twice",
            &format!("+ {channel}"),
        ),
        (
            "exactly one `olm.package` property",
            "packageName: p => packageName: q",
        ),
        ("needs an `image`", "image: i,  => "),
        (
            "`skipRange` of whole versions",
            "replaces: b => replaces: b, skipRange: '>1'",
        ),
        (
            "deprecation `z`",
            "+ {schema: olm.deprecations, package: p, entries: [{reference: {schema: olm.bundle, name: z}, message: m}]}",
        ),
        ("has no `schema`", "+ {a: b}"),
    ] {
        validate(&[edit]).says(words).says("p.yaml:").exits(1);
    }
    Work::new().run("catalog validate absent").exits(1);
}

#[test]
fn slips_are_named() {
    let work = Work::new();
    add(&work, "0.1.0", "").ok();
    add(&work, "0.2.0", "").ok();
    add(&work, "0.2.0", "--replaces 0.0.9")
        .says("keeps its own `replaces`")
        .ok();
    add(&work, "0.3.0", "--replaces 0.2.9")
        .says("`widget-operator.v0.2.9`, which is not in this channel")
        .exits(1);
    work.run("catalog add catalog bundle --image example.com/bundle:0.1.0")
        .says("is already used by")
        .exits(1);
    work.run("catalog graph catalog --package widget")
        .says("`widget-operator`")
        .exits(1);
    work.generate("--default-channel other", &widget()).ok();
    work.run("catalog add new/deep/catalog bundle --image a.io/b:1")
        .says("`other`")
        .exits(1);
    assert!(!work.path("new").exists());
}

/// A catalog with one release, after a change to its file's text.
fn rewritten(change: impl Fn(&str) -> String) -> Work {
    let work = Work::new();
    add(&work, "0.1.0", "").ok();
    work.write(FILE, change(&work.read(FILE)));
    work
}

#[test]
fn an_add_only_inserts_text_in_the_files_own_format() {
    fn json(text: &str, write: fn(&Value) -> String) -> String {
        blobs(text).iter().map(write).collect()
    }
    let layouts: [fn(&str) -> String; 6] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| {
            text.replace(
                "entries:\n- ",
                "entries: # Oldest first.\n  # The first.\n  - ",
            )
        },
        |text| text.trim_end().to_owned(),
        |text| json(text, |blob| format!("{blob:#}\n")),
        |text| json(text, |blob| format!("{blob}\n")),
        |text| json(text, |blob| format!("{blob}\n---\n")),
    ];
    for layout in layouts {
        let work = rewritten(layout);
        let old = work.read(FILE);
        add(&work, "0.2.0", "").ok();
        let new = work.read(FILE);
        let mut rest = new.chars();
        assert!(old.chars().all(|c| rest.any(|kept| kept == c)), "{new}");
        assert_eq!(new.contains("---"), old.contains("---"));
        assert_eq!(
            new.lines().count() == new.matches('\r').count(),
            old.contains('\r')
        );
        work.run("catalog graph catalog")
            .clean()
            .says("v0.1.0")
            .says("v0.2.0");
        work.run("catalog validate catalog").clean();
    }
}

#[test]
fn what_cannot_be_edited_safely_is_refused() {
    for (edit, words) in [
        (
            "entries:\n- name: widget-operator.v0.1.0 => entries: &all\n- name: widget-operator.v0.1.0\nx-copy: *all",
            "uneditable",
        ),
        ("entries: => Entries:", "write `entries`"),
        ("entries:\n- name => entries:\n  name", "must be a list"),
    ] {
        let work = rewritten(|text| edited(text, &[edit]));
        let before = work.read(FILE);
        add(&work, "0.2.0", "").says(words).exits(1);
        assert_eq!(work.read(FILE), before);
    }
    let work = rewritten(|text| text.replace('\n', "\r"));
    add(&work, "0.2.0", "")
        .says("its lines end in CR alone")
        .exits(1);
}

#[test]
fn no_release_is_invented_or_overwritten() {
    let work = rewritten(str::to_owned);
    for (edit, words) in [
        ("  version: 0.1.0\n => ", "no `spec.version`"),
        ("version: 0.1.0 => version: 0.2.0", "upgrade by name"),
    ] {
        let copy = work.edited(CSV, &[edit]);
        copy.run("catalog add catalog bundle --image example.com/b:2")
            .says(words)
            .exits(1);
        assert_eq!(copy.read(FILE), work.read(FILE));
    }
}

#[test]
fn additions_to_an_entry_outlast_a_rebuilt_bundle() {
    let needs = "- {type: olm.package.required, value: {packageName: certs, versionRange: '>1.0.0'}} # Ours.\n";
    let image = "- {name: tool, image: 'example.com/tool:1'}\n";
    let work = rewritten(|text| {
        text.replace("properties:\n", &format!("properties:\n{needs}"))
            .replace("relatedImages:\n", &format!("relatedImages:\n{image}"))
    });
    let rebuilt = widget()
        .replace("v1beta1", "v1beta2")
        .replace("widget-webhook:0.1.0", "widget-webhook:0.1.1");
    work.generate("", &rebuilt).ok();
    work.run("catalog add catalog bundle --image example.com/moved:1")
        .says("is replaced")
        .ok();
    let text = work.read(FILE);
    assert!(
        [needs, image, "v1beta2", "webhook:0.1.1"]
            .iter()
            .all(|kept| text.contains(kept)),
        "{text}"
    );
    assert!(
        !["v1beta1", "webhook:0.1.0", "bundle:0.1.0"]
            .iter()
            .any(|gone| text.contains(gone)),
        "{text}"
    );
}

#[test]
fn the_files_that_opm_reads_are_read() {
    let work = rewritten(str::to_owned);
    std::fs::rename(
        work.path("catalog/widget-operator"),
        work.path("catalog/.made"),
    )
    .unwrap();
    work.write("catalog/.git/HEAD", "ref: refs/heads/main");
    work.write("catalog/.git/index", [0, 0xff]);
    work.write("catalog/.gitkeep", "");
    work.run("catalog validate catalog")
        .says("error[catalog-stray]: opm fails on `.git`:")
        .exits(1);
    let ran = add(&work, "0.2.0", "").says(".indexignore").ok();
    assert_eq!(ran.err.matches("warning[").count(), 1);
    assert_eq!(blobs(&work.read("catalog/.made/catalog.yaml")).len(), 4);
    work.write("catalog/.indexignore", "**/*\n!*.yaml\n");
    work.run("catalog validate catalog")
        .clean()
        .says("1 package");
}

#[test]
fn a_new_package_goes_to_a_file_that_opm_reads() {
    let work = Work::new();
    work.write(FILE, "Mine");
    work.write("catalog/.indexignore", "*");
    add(&work, "0.1.0", "").says("error[uneditable]").exits(1);
    work.write("catalog/.indexignore", "*.yaml");
    add(&work, "0.1.0", "").clean();
    assert_eq!(work.read(FILE), "Mine");
    assert!(
        work.read("catalog/widget-operator/catalog.json")
            .starts_with("{\n    \"schema\"")
    );
}
