//! What `catalog push` puts into an image.

use std::collections::BTreeMap;
use std::io::Read;
use std::os::unix::fs::symlink;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::support::*;

const PUSH: &str = "catalog push catalog --base scratch --oci-layout image";
const FILE: &str = "catalog/gears/catalog.yaml";
const GEARS: &str = "\
{schema: olm.package, name: gears, defaultChannel: stable}
---
{schema: olm.channel, package: gears, name: stable, entries: [{name: gears.v1.0.0}]}
---
schema: olm.bundle
package: gears
name: gears.v1.0.0
image: example.com/gears:1
properties: [{type: olm.csv.metadata, value: {}}, {type: olm.package, value: {packageName: gears, version: 1.0.0}}]
";

fn gears() -> Work {
    let work = Work::new();
    work.write(FILE, format!("---\n{GEARS}"));
    work
}

fn blob(work: &Work, digest: &str) -> Vec<u8> {
    let path = format!("image/blobs/{}", digest.trim().replace(':', "/"));
    std::fs::read(work.path(&path)).unwrap()
}

/// A part of the image that a push writes, by a pointer into its manifest.
fn pushed_part(work: &Work, pointer: &str) -> Vec<u8> {
    let manifest = blob(work, &work.run(PUSH).clean().out);
    let manifest: Value = serde_json::from_slice(&manifest).unwrap();
    blob(work, manifest.pointer(pointer).unwrap().as_str().unwrap())
}

/// The content of each file, by its path.
fn pushed_files(work: &Work) -> BTreeMap<String, String> {
    let layer = pushed_part(work, "/layers/0/digest");
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(&layer[..]));
    let mut files = BTreeMap::new();
    for entry in archive.entries().unwrap() {
        let mut entry = entry.unwrap();
        if entry.header().entry_type().is_dir() {
            assert_eq!(entry.header().mode().unwrap(), 0o755);
            continue;
        }
        assert_eq!(entry.header().mode().unwrap(), 0o644);
        let mut content = String::new();
        entry.read_to_string(&mut content).unwrap();
        files.insert(entry.path().unwrap().display().to_string(), content);
    }
    files
}

#[track_caller]
fn refused(work: &Work) -> Ran {
    let ran = work.run(PUSH).exits(1);
    assert!(!work.path("image").exists());
    ran
}

/// Users pin it, so a new release of ours or of a dependency must not move it.
#[test]
fn the_digest_is_fixed() {
    let work = gears();
    work.edit(FILE, &["{type: olm.csv.metadata, value: {}},  => "]);
    assert_eq!(
        work.run(PUSH).ok().out,
        "sha256:120d92fa7f5a26c489ee3020116c6ec32fe6b32bc24d911b26d9111d5e0779b3\n"
    );
}

#[test]
fn on_scratch_there_is_a_label_and_no_command() {
    let config: Value = serde_json::from_slice(&pushed_part(&gears(), "/config/digest")).unwrap();
    let labels = json!({"operators.operatorframework.io.index.configs.v1": "/configs"});
    assert_eq!(config["config"], json!({"Labels": labels}));
}

#[test]
fn the_image_holds_what_opm_reads() {
    let work = gears();
    let long = format!(".hidden/{}.json", "n".repeat(150));
    let note = r#"{"schema": "example.note"}"#;
    work.write(&format!("catalog/{long}"), note);
    work.write("catalog/.indexignore", "*.md\n.env\nkeys/\n");
    work.write("catalog/README.md", "# Gears");
    work.write("catalog/gears/.env", "TOKEN=secret");
    work.write("catalog/keys/tls.key", key());
    symlink("../nowhere", work.path("catalog/outside.md")).unwrap();

    let expected = BTreeMap::from([
        (format!("configs/{long}"), note.to_owned()),
        ("configs/gears/catalog.yaml".to_owned(), work.read(FILE)),
    ]);
    assert_eq!(pushed_files(&work), expected);
}

#[test]
fn an_invalid_catalog_is_not_written() {
    let work = gears().edited(FILE, &["defaultChannel: stable => defaultChannel: fast"]);
    refused(&work).says("fast");

    let work = gears();
    work.write("catalog/.env", "TOKEN=secret");
    refused(&work).says(".env");

    let work = gears();
    work.write("catalog/.wh.gears", r#"{"schema": "example.note"}"#);
    refused(&work).says("would not keep its name");
}

fn key() -> String {
    rcgen::KeyPair::generate().unwrap().serialize_pem()
}

#[test]
fn a_private_key_is_not_published() {
    let encoded = BASE64_STANDARD.encode(key());
    let secret = json!({"kind": "Secret", "data": {"tls.key": encoded}});
    let object = BASE64_STANDARD.encode(secret.to_string());
    let quoted = format!("{:?}", key());
    let folded = quoted.replace("PRIVATE KEY", "PRIVATE\n  KEY");

    for (value, line) in [(&object, 2), (&quoted, 2), (&folded, 1)] {
        let work = gears();
        work.write(
            "catalog/note.yaml",
            format!("schema: example.note\nvalue: {value}\n"),
        );
        let ran = refused(&work).says("error[private-key]");
        let ran = ran.says(&format!("catalog/note.yaml:{line}"));
        assert!(!ran.err.contains(&value[40..70]), "{}", ran.err);
        work.run(&format!("{PUSH} --allow private-key")).clean();
    }

    let work = gears();
    let hint = "schema: example.note\nvalue: It starts with -----BEGIN PRIVATE KEY-----\n";
    work.write("catalog/note.yaml", hint);
    work.run(PUSH).clean();
}

#[test]
fn a_link_may_not_lead_outside() {
    let note = "schema: example.note\n";
    for target in ["../private/note.yaml", "../private"] {
        let work = gears();
        work.write("private/note.yaml", note);
        symlink(target, work.path("catalog/link")).unwrap();
        refused(&work).says("error[link-outside]");
    }

    let work = gears();
    work.write("catalog/.indexignore", "parts/\n");
    work.write("catalog/parts/note.yaml", note);
    symlink("parts/note.yaml", work.path("catalog/link")).unwrap();
    assert_eq!(pushed_files(&work)["configs/link"], note);
}

#[test]
fn the_catalogs_folder_may_be_a_link() {
    let work = gears();
    symlink("catalog", work.path("current")).unwrap();
    let through_link = work.run("catalog push current/ --base scratch --oci-layout image");
    assert_eq!(through_link.clean().out, work.run(PUSH).out);
}

#[test]
fn the_image_is_not_written_into_the_catalog() {
    let work = gears();
    work.run("catalog push catalog --base scratch --oci-layout catalog/image")
        .says("outside the catalog")
        .exits(2);
    assert!(!work.path("catalog/image").exists());
}

#[test]
fn one_file_is_no_catalog() {
    let words = format!("catalog push {FILE} --base scratch --oci-layout image");
    gears().run(&words).says("serves a folder").exits(1);
}
