//! Catalogs' images, on bases that crane makes, in a real registry.

use serde_json::{Value, json};

use crate::registry::{Access, Registry, isolated};
use crate::support::*;

const FILE: &str = "widget-operator/catalog.yaml";
pub const LABEL: &str = "operators.operatorframework.io.index.configs.v1";
const ARCHITECTURES: [&str; 2] = ["amd64", "arm64"];

fn ours(work: &Work, words: &str) -> Ran {
    isolated(work, BINARY, &format!("{words} --use-http"), "")
}

fn crane(work: &Work, words: &str) -> String {
    let ran = isolated(work, "crane", &format!("--insecure {words}"), "");
    ran.ok().out.trim().to_owned()
}

fn crane_json(work: &Work, words: &str) -> Value {
    serde_json::from_str(&crane(work, words)).unwrap()
}

pub fn with_catalog() -> Work {
    let work = Work::with_bundle(&[]);
    work.run("catalog add catalog bundle --image example.com/widget:1")
        .ok();
    work
}

/// Pushes an image in Docker's format, whose `/bin/opm` holds the platform's name.
fn push_variant(work: &Work, image: &str, platform: &str) {
    work.write("root/bin/opm", platform);
    isolated(work, "tar", "-cf root.tar -C root bin", "").ok();
    crane(work, &format!("append -f root.tar -t {image}"));
    let settings = "--user 1001 --env A=b --label owner=gears --entrypoint /bin/sh";
    crane(
        work,
        &format!("mutate {image} --set-platform {platform} {settings}"),
    );
}

/// Pushes `base:1` for two platforms. Its index also lists what an attestation would be.
pub fn push_base(work: &Work, host: &str) -> String {
    let mut words = format!("index append --docker-empty-base -t {host}/base:1");
    for platform in ["linux/amd64", "linux/arm64/v8", "unknown/unknown"] {
        let image = format!("{host}/base:{}", platform.replace('/', "-"));
        push_variant(work, &image, platform);
        words += &format!(" -m {image}");
    }
    crane(work, &words);
    format!("{host}/base:1")
}

/// Unpacks an image for one architecture, into a folder of that name.
fn unpack(work: &Work, image: &str, arch: &str) {
    crane(
        work,
        &format!("export --platform linux/{arch} {image} image.tar"),
    );
    std::fs::create_dir_all(work.path(arch)).unwrap();
    isolated(work, "tar", &format!("-xf image.tar -C {arch}"), "").ok();
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_catalog_is_laid_on_each_platform_of_its_base() {
    let (registry, work) = (Registry::start(Access::Token), with_catalog());
    let host = &registry.host;
    registry.log_in(&work);
    let base = push_base(&work, host);
    let image = format!("{host}/team/catalog:1");

    let ran = ours(
        &work,
        &format!("catalog push catalog {image} --base {base}"),
    )
    .ok();
    let digest = crane(&work, &format!("digest {image}"));
    let base_digest = crane(&work, &format!("digest {base}"));
    assert_eq!(ran.out, format!("{host}/team/catalog@{digest}\n"));
    assert_eq!(ran.err, format!("Base: {host}/base@{base_digest}\n"));
    crane(&work, &format!("validate --remote {image}"));

    let index = crane_json(&work, &format!("manifest {image}"));
    assert_eq!(index["manifests"].as_array().unwrap().len(), 2);
    assert_eq!(index["manifests"][1]["platform"]["variant"], "v8");
    for arch in ARCHITECTURES {
        let manifest = crane(&work, &format!("manifest --platform linux/{arch} {image}"));
        assert!(!manifest.contains("vnd.docker"), "{manifest}");

        let config = crane_json(&work, &format!("config --platform linux/{arch} {image}"));
        let process = json!({
            "Entrypoint": ["/bin/opm"],
            "Cmd": ["serve", "/configs"],
            "Env": ["A=b"],
            "Labels": {LABEL: "/configs", "owner": "gears"},
            "User": "1001",
        });
        assert_eq!(config["config"], process);
        assert_eq!(config["history"].as_array().unwrap().len(), 2);

        unpack(&work, &image, arch);
        assert!(work.read(&format!("{arch}/bin/opm")).contains(arch));
        assert!(work.path(&format!("{arch}/tmp")).is_dir());
        assert_eq!(
            files_under(&work.path(&format!("{arch}/configs"))),
            files_under(&work.path("catalog"))
        );
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn the_digest_follows_only_the_files_and_the_bases_digest() {
    let (mirror, work) = (Registry::start(Access::Open), with_catalog());
    let registry = Registry::start(Access::Token);
    registry.log_in(&work);
    let base = push_base(&work, &registry.host);
    let mirrored = format!("{}/mirrored:2", mirror.host);
    crane(&work, &format!("copy {base} {mirrored}"));

    let image = format!("{}/catalog:1", registry.host);
    let push = format!("catalog push catalog {image} --base {mirrored}");
    let first = ours(&work, &push).ok();
    let digest = crane(&work, &format!("digest {image}"));
    crane(&work, &format!("validate --remote {image}"));

    // The second push finds the base's layers in place, and reads only its two configs.
    let blobs_read = || {
        mirror
            .server
            .log()
            .matches("\"GET /v2/mirrored/blobs/")
            .count()
    };
    let before = blobs_read();
    assert_eq!(ours(&work, &push).ok().out, first.out);
    assert_eq!(blobs_read() - before, 2);

    let pinned = first.err.trim().strip_prefix("Base: ").unwrap();
    for base in [&base, pinned] {
        let words = format!("catalog push catalog --oci-layout layout --base {base}");
        assert_eq!(ours(&work, &words).ok().out.trim(), digest);
    }
    let copy = format!("{}/copy:1", mirror.host);
    crane(&work, &format!("push layout {copy}"));
    crane(&work, &format!("validate --remote {copy}"));
    assert_eq!(crane(&work, &format!("digest {copy}")), digest);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_base_must_be_for_linux_and_hold_no_catalog() {
    let (registry, work) = (Registry::start(Access::Open), with_catalog());
    let host = &registry.host;
    push_variant(&work, &format!("{host}/one:arm"), "linux/arm64");
    push_variant(&work, &format!("{host}/one:windows"), "windows/amd64");
    let image = format!("{host}/catalog:1");
    let push_on = |base: &str| {
        let words = format!("catalog push catalog {image} --base {host}/{base}");
        ours(&work, &words)
    };

    push_on("one:arm").ok();
    crane(&work, &format!("validate --remote {image}"));
    let config = crane_json(&work, &format!("config {image}"));
    assert_eq!(config["architecture"], "arm64");

    let digest = crane(&work, &format!("digest {image}"));
    push_on("one:windows").says("no image for Linux").exits(1);
    push_on("catalog:1").says("a catalog already").exits(1);
    push_on("one:missing").says("one:missing").exits(1);
    assert_eq!(crane(&work, &format!("digest {image}")), digest);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_catalogs_image_is_validated() {
    let (registry, work) = (Registry::start(Access::Open), with_catalog());
    let host = &registry.host;
    let base = push_base(&work, host);
    ours(
        &work,
        &format!("catalog push catalog {host}/cat:1 --base {base}"),
    )
    .ok();
    ours(&work, &format!("catalog validate {host}/cat:1"))
        .clean()
        .says("1 package");
    ours(&work, &format!("catalog validate {base}"))
        .says("has no label")
        .exits(1);

    // A higher layer replaces the file.
    work.write(&format!("configs/{FILE}"), "schema: olm.package\nname: 7\n");
    isolated(&work, "tar", "-cf slip.tar configs", "").ok();
    crane(
        &work,
        &format!("append -b {host}/cat:1 -f slip.tar -t {host}/cat:2"),
    );
    ours(&work, &format!("catalog validate {host}/cat:2"))
        .says(&format!("{host}/cat:2/configs/{FILE}:2:1"))
        .exits(1);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn an_imported_catalog_is_pushed_as_the_same_image() {
    let (registry, work) = (Registry::start(Access::Token), with_catalog());
    let host = &registry.host;
    registry.log_in(&work);
    let base = push_base(&work, host);
    let push = |folder: &str, tag: &str| {
        let words = format!("catalog push {folder} {host}/cat:{tag} --base {base}");
        ours(&work, &words).ok().out
    };
    let pinned = push("catalog", "1");

    ours(&work, &format!("catalog import {host}/cat:1 copy"))
        .clean()
        .says(&format!("Imported 1 package from {}", pinned.trim()));
    assert_eq!(push("copy", "2"), pinned);
    assert_eq!(
        ours(&work, &format!("catalog list {host}/cat:1"))
            .clean()
            .out,
        work.run("catalog list copy").clean().out
    );
}
