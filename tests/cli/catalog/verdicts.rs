//! `catalog validate` accepts what `opm validate` accepts, and nothing else.

use crate::support::*;

const VALID: &str = "\
schema: olm.package
name: p
defaultChannel: s
icon: {base64data: PHN2Zy8+, mediatype: image/svg+xml}
---
schema: olm.channel
package: p
name: s
entries:
- name: a
- {name: b, replaces: a, skips: [old]}
---
schema: olm.bundle
package: p
name: a
image: example.com/p:1
relatedImages: [{name: tool, image: tool}]
properties:
- {type: olm.package, value: {packageName: p, version: 1.0.0-2}}
- {type: olm.csv.metadata, value: {annotations: {certified: 'no'}}}
---
schema: olm.bundle
package: p
name: b
properties:
- {type: olm.package, value: {packageName: p, version: 2.0.0}}
- {type: olm.csv.metadata, value: {}}
- {type: olm.bundle.object, value: {data: YTogYg==}}
";

const JSON: &str = r#"{"schema": "notes"}"#;

fn validate(text: impl AsRef<[u8]>) -> Ran {
    let work = Work::new();
    work.write("catalog/p.yaml", text);
    work.run("catalog validate catalog")
}

/// Each row has a slip, its innocent twin, and the line and the words of the only finding.
fn assert_rows(rows: &[(&str, &str, usize, &str)]) {
    for (slip, twin, line, words) in rows {
        let edited = |edits: &str| edited(VALID, &edits.split(" && ").collect::<Vec<_>>());
        validate(edited(twin)).clean();
        let ran = validate(edited(slip)).says(words).exits(1);
        assert_eq!(ran.err.matches("error[").count(), 1, "{}", ran.err);
        ran.says(&format!("p.yaml:{line}:"));
    }
}

#[test]
#[rustfmt::skip]
fn fields_have_their_types() {
    assert_rows(&[
        ("[old] => old", "[old] => null", 11, "`skips` must be a list"),
        ("skips: [old] => SKIPS: old", "skips: => SKIPS:", 11, "`SKIPS` must be a list"),
        ("[old] => ['']", "[old] => []", 11, "empty name in `skips`"),
        ("name: s => name: 4.9", "name: s => Name: s", 8, "put it in quotes"),
        ("name: p\n => name: p\npackage:\n", "name: p\n => name: p\ndescription:\n", 3, "but is null"),
        ("name: s => name: s\nx: 1\nX: 1", "{name: b, => {name: b, Name: c,", 9, "one key to opm"),
        ("[{name: tool, image: tool}] => [tool]", "name: tool, => ", 17, "each item of `relatedImages`"),
        ("'no' => no", "olm.csv.metadata, value: {a => mine, value: {a && 'no' => no", 20, "`certified` must be a string"),
        (", value: {annotations: {certified: 'no'}} => ", "{annotations: {certified: 'no'}} => null", 20, "no `value`"),
        ("PHN2Zy8+ => PHN2Zy8", r#"PHN2Zy8+ => "PHN2\nZy8=""#, 4, "padded base64"),
        ("YTogYg== => YTogWw==", "YTogYg== => e2Jyb2tlbg==", 28, "broken YAML"),
        ("YTogYg== => /2E=", "YTogYg== => //5hAA==", 28, "not text"),
        ("YTogYg== => CWE6IGI=", "YTogYg== => YToJYg==", 28, "a tab"),
        ("example.com/p:1 => example.com/p:1+2", "example.com/p:1 => a.io:5000/p", 16, "not the name of an image"),
        ("image: tool => image: $TOOL", "image: tool => image: ''", 17, "`$TOOL`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_release_field_decides_the_name() {
    let with = |version: &str, release: &str| {
        let name = format!("p-v{version}-{release}");
        format!("name: b, => name: {name}, && name: b\n => name: {name}\n && \
                 2.0.0}} => {version}, release: '{release}'}}")
    };
    let twin = &with("2.0.0", "1.a");
    assert_rows(&[
        ("2.0.0 => 2.0.0, release: '1'", twin, 24, "must be named `p-v2.0.0-1`"),
        (&with("2.0.0", "01"), twin, 26, "not a valid `release`"),
        (&with("2.0.0", &"a".repeat(21)), &with("2.0.0", &"a".repeat(20)), 26, "not a valid `release`"),
        (&with("2.0.0+x", "1"), "2.0.0 => 2.0.0+x", 26, "build metadata"),
        (&with("1.0.0", "2"), &with("1.0.0", "3"), 24, "version `1.0.0-2` is in the catalog twice"),
    ]);
}

#[test]
fn a_shared_csv_name_is_one_finding_with_both_versions() {
    let shared = edited(VALID, &["{name: b, => {name: a,", "name: b\n => name: a\n"]);
    let ran = validate(&shared)
        .says("versions `1.0.0-2` and `2.0.0` have the same CSV name, `a`")
        .says("p.yaml:24:")
        .says("p.yaml:15")
        .exits(1);
    assert_eq!(ran.err.matches("error[").count(), 1, "{}", ran.err);

    validate(edited(&shared, &["2.0.0 => 1.0.0-2"]))
        .says("bundle `a` is in the catalog twice")
        .exits(1);
}

#[test]
fn each_thing_is_deprecated_once() {
    let blob = |names: [&str; 2]| {
        let entry =
            |name| format!("- {{reference: {{schema: olm.bundle, name: {name}}}, message: m}}\n");
        format!(
            "{VALID}---\nschema: olm.deprecations\npackage: p\nentries:\n{}",
            names.map(entry).concat()
        )
    };
    validate(blob(["a", "b"])).clean();
    validate(blob(["a", "a"]))
        .says("the deprecation of `a`")
        .exits(1);
    validate(blob(["a", "b"]) + "---\n{schema: olm.deprecations, package: p}")
        .says("more than one `olm.deprecations`")
        .exits(1);
}

#[test]
#[rustfmt::skip]
fn a_stream_is_cut_as_opm_cuts_it() {
    for (slip, twin, words) in [
        (format!("# Ours.\n---\n{VALID}"), format!("---\n# Ours.\n{VALID}"), "empty document"),
        (format!("---\n---\n{VALID}"), VALID.replace("---", "---\n---"), "empty document"),
        (format!("{VALID}---\n\n"), format!("{VALID}---\n"), "empty document"),
        (format!("---\n...\n{VALID}"), format!("{VALID}...\n"), "empty document"),
        (format!("---#a\n{VALID}"), VALID.replace("---", "---#a"), "`---#`"),
        (format!("{VALID}--- {JSON}"), format!("{VALID}--- # Ours.\n{JSON}"), "nothing but a comment"),
        (format!("{VALID}\u{feff}---\n{JSON}"), format!("\u{feff}---\n{VALID}"), "byte-order mark"),
        (format!("{VALID}x: a\u{1b}"), format!("{VALID}x: \"a\\e\""), "control character"),
        (format!("{JSON}\n{JSON}\n---\n{VALID}"), format!("{JSON}\n---\n{VALID}"), "p.yaml:3:"),
    ] {
        validate(slip).says(words).exits(1);
        validate(twin).clean();
    }
    validate(b"schema: caf\xe9").says("UTF-8").exits(1);
    validate(b"{\"schema\": \"caf\xe9\"}").ok();
}

#[test]
#[rustfmt::skip]
fn yaml_is_read_as_go_reads_it() {
    for (slip, twin, line, words) in [
        ("x:\n-\ta", "x:\n- a:\tb\t", 30, "a tab"),
        ("x:\n  \ta", "x: [\n  \ta]", 30, "a tab"),
        ("x: 'a'\n  \t", "x: a\n  \t", 30, "a tab"),
        ("x: a\n\t# Ours.", "x: 'a\n\tb'", 30, "a tab"),
        ("x:\n  y: a\n  \t", "x:\n- a\n \t", 31, "a tab"),
        ("x: |\n  a\n\t\ny: b", "x: |\n  a\n  \tb", 31, "a tab"),
        ("x: |\n  \ta", "x: |2\n  \ta", 30, "a tab"),
        (r#"x: "a\/b""#, r#"x: ["a\\/b", 'a\/b']"#, 29, "an escape"),
        (r#"x: "\ud83d\ude00""#, r#"x: "\ud7a3\U0001f600""#, 29, "an escape"),
        ("x: |\n  a\u{2028}b", "x: |\n  a\u{2028}  b", 30, "invisible"),
        ("x: a\u{85}b", "x: 'a\u{85}b'", 29, "invisible"),
        ("x: [a.io/?b]", "x: ['a?b']\ny: a?b", 29, "in brackets"),
        ("x: [:a]", "x: [a:b]", 29, "in brackets"),
    ] {
        let place = format!("p.yaml:{line}:");
        validate(format!("{VALID}{slip}\n")).says(words).says(&place).exits(1);
        validate(format!("{VALID}{twin}\n")).clean();
    }
}

#[test]
fn nothing_after_the_first_value_is_read() {
    for rest in ["...\nx: [", "%YAML 1.2", "---\n  schema: a\nx: y"] {
        validate(format!("{VALID}{rest}\n"))
            .says("reads nothing from here")
            .ok();
    }
    validate(format!("{VALID}x: [\n...\n")).exits(1);
    validate(format!("{VALID}%x: y\n")).exits(1);
}

#[test]
fn what_opm_passes_over_is_a_warning() {
    validate("").says("holds no package").ok();
    validate(format!("{VALID}---\n{JSON}\n{JSON}"))
        .says("reads nothing from here")
        .ok();
    validate(format!("{}{JSON}\n{JSON}", " ".repeat(4096)))
        .says("reads nothing from here")
        .ok();
    validate(format!("{VALID}name: b")).says("given twice").ok();
    validate(format!("{VALID}- value: 1"))
        .says("has no `type`")
        .ok();
}

#[test]
fn a_package_may_lie_in_many_files() {
    let work = Work::new();
    for (index, blob) in VALID.split("---\n").enumerate() {
        work.write(
            &format!("catalog/{index}/p.yaml"),
            blob.replace("schema:", "Schema:"),
        );
    }
    work.write("catalog/notes.json", JSON);
    work.write("catalog/notes.json.bak", JSON);
    work.run("catalog validate catalog")
        .clean()
        .says("1 package");
    work.run("catalog graph catalog")
        .clean()
        .says("replaced by");

    work.edit("catalog/3/p.yaml", &["2.0.0 => 1.0.0-2"]);
    work.run("catalog validate catalog")
        .says("3/p.yaml:3:1")
        .says("2/p.yaml:3")
        .exits(1);
    work.edit("catalog/2/p.yaml", &["image: tool => image: TOOL"]);
    work.run("catalog validate catalog")
        .says("5 | relatedImages: [{name: tool, image: TOOL}]");
}

#[test]
fn the_limit_is_for_each_file() {
    let work = Work::new();
    for (name, mebibytes) in [("a", 255), ("b", 2), ("c", 256)] {
        let path = format!("catalog/{name}.yaml");
        work.write(&path, b"\xff");
        let file = std::fs::File::options().append(true).open(work.path(&path));
        file.unwrap().set_len(mebibytes << 20).unwrap();
    }
    let ran = work.run("catalog validate catalog").says("b.yaml").exits(1);
    let (_, from_limit) = ran.err.split_once("error[limit-exceeded]").unwrap();
    assert!(from_limit.contains("c.yaml") && !from_limit.contains("b.yaml"));
}
