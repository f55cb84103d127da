//! What `bundle push` puts into an image.

use std::os::unix::fs::symlink;

use crate::support::*;

const PUSH: &str = "bundle push bundle --oci-layout image";

fn key() -> rcgen::KeyPair {
    rcgen::KeyPair::generate().unwrap()
}

fn clean_digest() -> String {
    Work::with_bundle(&[]).run(PUSH).clean().out
}

#[test]
fn hidden_files_and_backups_are_left_out() {
    let work = Work::with_bundle(&[]);
    let names = [
        "metadata/.env",
        "manifests/.gitkeep",
        "tests/scorecard/.cache/token",
        "metadata/annotations.yaml~",
    ];
    names
        .iter()
        .for_each(|name| work.write(&format!("bundle/{name}"), "password: secret"));
    symlink("nowhere", work.path("bundle/manifests/.#a.yaml")).unwrap();
    assert_eq!(
        work.run(PUSH)
            .says("warning[file-left-out]")
            .says(".env")
            .ok()
            .out,
        clean_digest()
    );
}

#[test]
fn a_private_key_is_never_published() {
    let pem = key().serialize_pem();
    let utf16: Vec<_> = format!("\u{feff}{pem}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (name, content) in [
        ("metadata/tls.key", pem.into_bytes()),
        ("tests/scorecard/a.der", key().serialize_der()),
        ("metadata/a.txt", utf16),
    ] {
        let work = Work::with_bundle(&[]);
        work.write(&format!("bundle/{name}"), content);
        work.run("bundle validate bundle")
            .says("error[private-key]")
            .says(name)
            .exits(1);
        work.run(PUSH)
            .says("error[private-key]")
            .says(name)
            .exits(1);
        assert!(!work.path("image").exists());
        assert_eq!(
            work.run(&format!("{PUSH} --allow private-key")).ok().out,
            clean_digest()
        );
    }
    let commented: String = key()
        .serialize_pem()
        .lines()
        .map(|line| format!("# {line}\n"))
        .collect();
    let work = Work::with_bundle(&[]);
    work.write(CRD, commented + &work.read(CRD));
    work.run(PUSH).says("error[private-key]").says(CRD).exits(1);

    let work = Work::with_bundle(&[&format!(
        "        ports: =>         args: [{:?}]\n        ports:",
        key().serialize_pem()
    )]);
    work.run(PUSH).says("error[private-key-in-csv]").exits(1);
    work.run(&format!("{PUSH} --allow private-key-in-csv"))
        .clean();
}

#[test]
fn a_link_may_lead_only_to_the_bundles_own_files() {
    for (target, code) in [
        ("../../secret", 1),
        ("../secret", 1),
        (".secret", 1),
        ("../../folder", 1),
        ("annotations.yaml", 0),
    ] {
        let work = Work::with_bundle(&[]);
        for path in [
            "secret",
            "bundle/secret",
            "bundle/metadata/.secret",
            "folder/secret",
        ] {
            work.write(path, "not for the public");
        }
        symlink(target, work.path("bundle/metadata/notes")).unwrap();
        let ran = work.run(PUSH).exits(code);
        assert_eq!(
            ran.err.contains("error[link-outside]"),
            code == 1,
            "{target}"
        );
        assert_eq!(work.path("image").exists(), code == 0);
    }
}

#[test]
fn the_image_has_the_dockerfiles_labels() {
    let work = Work::with_bundle(&[]);
    work.write(
        "bundlesmith.yaml",
        "dockerfileLabels: {example.com/owner: gears}",
    );
    let blob =
        |digest: &str| work.yaml(&format!("image/blobs/{}", digest.trim().replace(':', "/")));
    let manifest = blob(&work.run(PUSH).clean().out);
    let labels = &blob(manifest["config"]["digest"].as_str().unwrap())["config"]["Labels"];
    assert_eq!(labels["example.com/owner"], "gears");
    assert_eq!(
        labels["operators.operatorframework.io.bundle.package.v1"],
        "widget-operator"
    );
}

#[test]
fn an_index_keeps_what_others_wrote() {
    let work = Work::with_bundle(&[]);
    work.run("bundle push bundle example.com/b:1 --oci-layout image")
        .clean();
    work.edit(
        "image/index.json",
        &["\"digest\" => \"x-theirs\":1,\"digest\""],
    );
    work.run(PUSH).clean();
    assert_eq!(work.yaml("image/index.json")["manifests"][0]["x-theirs"], 1);
    work.write("image/index.json", "[]");
    work.run(PUSH).says("not the index").exits(1);
}
