//! `catalog import`, from a registry that serves one image.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::edits::write_bundle;
use crate::http::{Http, Reply};
use crate::isolation::isolated;
use crate::support::*;

const LABEL: &str = "operators.operatorframework.io.index.configs.v1";

fn digest_of(content: &[u8]) -> String {
    let hex: String = Sha256::digest(content)
        .iter()
        .map(|it| format!("{it:02x}"))
        .collect();
    format!("sha256:{hex}")
}

struct Published {
    registry: Http,
    digest: String,
}

impl Published {
    fn catalog(files: &[(&str, &str)]) -> Published {
        Published::with_label(LABEL, files)
    }

    fn with_label(label: &str, files: &[(&str, &str)]) -> Published {
        let mut archive = tar::Builder::new(Vec::new());
        for (name, text) in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(text.len() as u64);
            let path = format!("configs/{name}");
            archive
                .append_data(&mut header, path, text.as_bytes())
                .unwrap();
        }
        let layer = archive.into_inner().unwrap();
        let config = json!({
            "os": "linux",
            "architecture": "amd64",
            "config": {"Labels": {label: "/configs"}},
            "rootfs": {"type": "layers", "diff_ids": [digest_of(&layer)]},
        });
        let config = config.to_string().into_bytes();

        let describe = |kind: &str, blob: &[u8]| {
            let kind = format!("application/vnd.oci.image.{kind}");
            json!({"mediaType": kind, "digest": digest_of(blob), "size": blob.len()})
        };
        let manifest = json!({
            "schemaVersion": 2,
            "config": describe("config.v1+json", &config),
            "layers": [describe("layer.v1.tar", &layer)],
        });
        let manifest = manifest.to_string().into_bytes();
        let digest = digest_of(&manifest);
        let registry = Http::serve(move |request| {
            let is_asked_for = |blob: &&Vec<u8>| request.target.ends_with(&digest_of(blob));
            let blob = [&config, &layer].into_iter().find(is_asked_for);
            Reply::new(200, blob.unwrap_or(&manifest).clone())
        });
        Published { registry, digest }
    }

    fn import(&self, work: &Work, flags: &str) -> Ran {
        let words = format!(
            "catalog import {}/index:1 catalog {flags}",
            self.registry.host
        );
        isolated(work, BINARY, &words, "")
    }
}

/// The blobs of a package with one release, and a blob with a custom schema.
fn blobs_of(package: &str) -> Vec<Value> {
    let name = format!("{package}.v1.0.0");
    let properties = json!([
        {"type": "olm.package", "value": {"packageName": package, "version": "1.0.0"}},
        {"type": "olm.csv.metadata", "value": {}},
    ]);
    let image = "example.com/bundle:1";
    vec![
        json!({"schema": "olm.package", "name": package, "defaultChannel": "stable"}),
        json!({"schema": "olm.channel", "package": package, "name": "stable", "entries": [{"name": name}]}),
        json!({"schema": "olm.bundle", "package": package, "name": name, "image": image, "properties": properties}),
        json!({"schema": "example.com/notes", "package": package}),
    ]
}

fn yaml_of(package: &str) -> String {
    let document = |blob| format!("---\n# Ours.\n{}", serde_yaml::to_string(blob).unwrap());
    blobs_of(package).iter().map(document).collect()
}

fn json_of(package: &str) -> String {
    blobs_of(package)
        .iter()
        .map(|it| format!("{it:#}\n"))
        .collect()
}

fn two_packages() -> Published {
    Published::catalog(&[
        ("v/catalog.json", &json_of("v")),
        ("w/catalog.yaml", &yaml_of("w")),
    ])
}

fn in_catalog(files: &[(&str, &str)]) -> BTreeMap<String, String> {
    let file = |&(name, text): &(&str, &str)| (format!("catalog/{name}"), text.to_owned());
    files.iter().map(file).collect()
}

#[test]
fn the_folder_has_the_images_files_and_takes_a_release() {
    let files = [
        (".indexignore", "*.md\n"),
        ("README.md", "Not: a: catalog"),
        ("v/catalog.json", &json_of("v")),
        ("w/catalog.yaml", &yaml_of("w")),
    ];
    let (image, work) = (Published::catalog(&files), Work::new());
    image
        .import(&work, "--dry-run")
        .clean()
        .says("  catalog/w/catalog.yaml\n");
    assert!(!work.path("catalog").exists());

    let pinned = format!("{}/index@{}", image.registry.host, image.digest);
    let summary = format!("Imported 2 packages from {pinned} into catalog (4 files written)\n");
    assert_eq!(image.import(&work, "").clean().out, summary);
    assert_eq!(work.files(), in_catalog(&files));

    write_bundle(&work, 1, "");
    work.run("catalog add catalog bundle --image example.com/w:1.1.0")
        .ok();
    work.run("catalog push catalog --base scratch --oci-layout image")
        .clean();
}

#[test]
fn a_second_run_finishes_the_copy() {
    let (image, work) = (two_packages(), Work::new());
    image.import(&work, "").clean();
    let whole = work.files();
    image.import(&work, "").clean().says("Nothing to change");

    std::fs::remove_file(work.path("catalog/w/catalog.yaml")).unwrap();
    work.write("catalog/v/.bundlesmith-abcdefghijkl-0.tmp", "half");
    image.import(&work, "").clean().says("(1 file written)");
    assert_eq!(work.files(), whole);
}

#[test]
fn a_users_files_are_neither_replaced_nor_joined() {
    let image = two_packages();
    for (file, words) in [
        ("catalog/w/catalog.yaml", "differs from the image's file"),
        ("catalog/w/notes.txt", "`catalog/w/notes.txt` is no part"),
        ("catalog/.git/HEAD", "`catalog/.git` is no part"),
        ("catalog/w", "`catalog/w` is no part"),
        ("catalog", "is not a folder"),
    ] {
        let work = Work::new();
        work.write(file, "mine");
        let before = work.files();
        image.import(&work, "").says(words).exits(1);
        image.import(&work, "--dry-run").says(words).exits(1);
        assert_eq!(work.files(), before);
    }
}

#[test]
#[cfg(unix)]
fn nothing_is_written_through_a_link_in_the_folder() {
    let work = Work::new();
    for folder in ["catalog", "elsewhere"] {
        std::fs::create_dir(work.path(folder)).unwrap();
    }
    std::os::unix::fs::symlink("../elsewhere", work.path("catalog/w")).unwrap();
    two_packages()
        .import(&work, "")
        .says("`catalog/w` is no part")
        .exits(1);
    assert!(!work.path("elsewhere/catalog.yaml").exists());
}

#[test]
fn packages_are_cut_out_of_the_files_that_they_share() {
    let image = Published::catalog(&[
        ("index.json", &["a", "b", "c"].map(json_of).concat()),
        ("index.yaml", &["d", "e", "f"].map(yaml_of).concat()),
        ("g/catalog.yaml", &yaml_of("g")),
        ("h/catalog.yaml", &yaml_of("h")),
    ]);
    let work = Work::new();
    image
        .import(&work, "--package z")
        .says("has no package `z`")
        .exits(1);
    assert!(!work.path("catalog").exists());

    let flags = "--package b --package d,f --package g --package b";
    image.import(&work, flags).clean().says("4 packages");
    let expected = in_catalog(&[
        ("index.json", &json_of("b")),
        ("index.yaml", &["d", "f"].map(yaml_of).concat()),
        ("g/catalog.yaml", &yaml_of("g")),
    ]);
    assert_eq!(work.files(), expected);
    image.import(&work, flags).clean().says("Nothing to change");
}

#[test]
fn a_faulty_catalog_is_imported_with_warnings() {
    let faulty = yaml_of("w").replace("defaultChannel: stable", "defaultChannel: fast");
    let files = [
        ("w.yaml", faulty.as_str()),
        (".indexignore", ".git\n"),
        (".git/config", "[core]"),
        (".env", "A=b"),
    ];
    let (image, work) = (Published::catalog(&files), Work::new());
    image.import(&work, "--deny warnings").exits(1);
    assert!(!work.path("catalog").exists());

    let ran = image.import(&work, "").ok();
    ran.says("warning[catalog-invalid]: the default channel `fast`")
        .says("leaves out `.git/config`")
        .says("opm fails on `.env`");
    assert_eq!(work.files(), in_catalog(&files[..2]));
}

#[test]
fn only_a_file_based_catalog_is_imported() {
    let work = Work::new();
    let labelled =
        |end| Published::with_label(&format!("operators.operatorframework.io.{end}"), &[]);
    for (image, words) in [
        (labelled("index.database.v1"), "`opm migrate"),
        (labelled("bundle.mediatype.v1"), "it is a bundle"),
        (labelled("other"), "has no label"),
        (Published::catalog(&[("a.yaml", "")]), "holds no package"),
        (
            Published::catalog(&[("a.yaml", "a: b")]),
            "index:1/configs/a.yaml",
        ),
    ] {
        image.import(&work, "").says(words).exits(1);
    }
    work.run("catalog import ./catalog example.com/index:1")
        .says("write the image first")
        .exits(1);
    assert!(work.files().is_empty());
}
