//! Layers that are compressed with zstd, or large.

use std::fs::File;
use std::io::Read;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;
use wait4::Wait4;

use crate::http::{Http, Reply};
use crate::isolation::isolated_command;
use crate::layouts::{push_layer, sha256_of};
use crate::registry::{Access, Registry, isolated};
use crate::registry_catalogs::{LABEL, with_catalog};
use crate::support::*;

const MEBIBYTE: u64 = 1 << 20;

fn ours(work: &Work, words: &str) -> Ran {
    isolated(work, BINARY, words, "")
}

/// Writes the file `layer`, from these arguments of tar.
fn pack_with_zstd(work: &Work, arguments: &str) {
    isolated(work, "tar", &format!("-cf layer.tar {arguments}"), "").ok();
    let archive = std::fs::read(work.path("layer.tar")).unwrap();
    work.write("layer", zstd::encode_all(&archive[..], 0).unwrap());
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_bundle_and_a_catalog_may_be_in_zstd() {
    let (registry, work) = (Registry::start(Access::Open), with_catalog());
    let bundle = format!("{}/bundle:1", registry.host);
    let catalog = format!("{}/catalog:1", registry.host);

    pack_with_zstd(&work, "-C bundle .");
    push_layer(&work, "layer", "+zstd", json!({}), &bundle);
    ours(&work, &format!("bundle validate {bundle}")).clean();
    let diff = ours(&work, &format!("bundle diff {bundle} bundle"));
    assert_eq!(diff.clean().out, "");

    pack_with_zstd(&work, "catalog");
    push_layer(
        &work,
        "layer",
        "+zstd",
        json!({LABEL: "/catalog"}),
        &catalog,
    );
    let listed = ours(&work, &format!("catalog list {catalog}"));
    assert_eq!(listed.clean().out, work.run("catalog list catalog").out);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_base_may_be_in_zstd() {
    let (registry, work) = (Registry::start(Access::Open), with_catalog());
    let base = format!("{}/base:1", registry.host);
    let image = format!("{}/catalog:1", registry.host);
    work.write("bin/opm", "program");
    pack_with_zstd(&work, "bin");
    push_layer(&work, "layer", "+zstd", json!({}), &base);

    ours(
        &work,
        &format!("catalog push catalog {image} --base {base}"),
    )
    .ok();
    let ran = ours(&work, &format!("catalog validate {image}"));
    ran.clean().says("1 package");
    isolated(&work, "crane", &format!("export {image} image.tar"), "").ok();
    let program = isolated(&work, "tar", "-xOf image.tar bin/opm", "");
    assert_eq!(program.ok().out, "program");
}

/// Pushes `base:1`, whose layer is zeros. To tar that is an empty archive, and the file is sparse.
fn push_large_base(work: &Work, registry: &Registry, size: u64) -> String {
    let base = format!("{}/base:1", registry.host);
    File::create(work.path("layer"))
        .unwrap()
        .set_len(size)
        .unwrap();
    push_layer(work, "layer", "", json!({}), &base);
    base
}

/// Runs a command that must succeed, and returns its peak memory in bytes.
fn peak_memory(work: &Work, words: &str) -> u64 {
    let mut command = isolated_command(work, BINARY, words, "");
    command
        .stdout(Stdio::null())
        .stderr(File::create(work.path("log")).unwrap());
    #[allow(clippy::zombie_processes, reason = "`wait4` waits")]
    let used = command.spawn().unwrap().wait4().unwrap();
    assert!(used.status.success(), "{}", work.read("log"));
    used.rusage.maxrss
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_base_of_a_gibibyte_takes_little_memory() {
    let (registry, work) = (Registry::start(Access::Open), with_catalog());
    let base = push_large_base(&work, &registry, 1024 * MEBIBYTE);
    let image = format!("{}/catalog:1", registry.host);

    for words in [
        format!("catalog push catalog {image} --base {base}"),
        format!("catalog push catalog --oci-layout layout --base {base}"),
        format!("catalog validate {image}"),
    ] {
        let peak = peak_memory(&work, &words);
        assert!(peak < 100 * MEBIBYTE, "{words}: {peak} bytes");
    }
    let blobs = std::fs::read_dir(work.path("layout/blobs/sha256")).unwrap();
    let mut blobs = blobs.map(|entry| entry.unwrap().path());
    let layer = blobs
        .find(|it| it.metadata().unwrap().len() == 1024 * MEBIBYTE)
        .unwrap();
    assert!(layer.ends_with(sha256_of(&layer)));
}

/// Redirects each request to `registry`, unless `layer` has a reply to a request for its base's
/// layer. It is given the number of such requests so far.
fn front_of(
    registry: &Registry,
    work: &Work,
    layer: impl Fn(usize) -> Option<Reply> + Send + Sync + 'static,
) -> Http {
    let behind = registry.host.clone();
    let manifest = isolated(work, "crane", &format!("manifest {behind}/base:1"), "").ok();
    let manifest: serde_json::Value = serde_json::from_str(&manifest.out).unwrap();
    let digest = manifest["layers"][0]["digest"].as_str().unwrap().to_owned();
    let count = AtomicUsize::new(0);
    Http::serve(move |request| {
        if request.target.ends_with(&digest)
            && let Some(reply) = layer(count.fetch_add(1, Ordering::SeqCst))
        {
            return reply;
        }
        Reply::new(307, "").with("Location", &format!("http://{behind}{}", request.target))
    })
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_token_may_expire_before_a_large_upload() {
    let (source, target) = (
        Registry::start(Access::Open),
        Registry::start(Access::Token),
    );
    let work = with_catalog();
    target.log_in(&work);
    push_large_base(&work, &source, 64 * MEBIBYTE);
    // The layer is so slow to come that the token with which its upload began has run out.
    let slow = front_of(&source, &work, |count| {
        if count == 0 {
            std::thread::sleep(Duration::from_secs(5));
        }
        None
    });
    *target
        .tokens
        .as_ref()
        .unwrap()
        .next_lifetime
        .lock()
        .unwrap() = Some(4);

    let image = format!("{}/catalog:1", target.host);
    ours(
        &work,
        &format!("catalog push catalog {image} --base {}/base:1", slow.host),
    )
    .ok();
    let log = target.server.log();
    assert!(log.contains("token not to be used after"), "{log}");
    isolated(&work, "crane", &format!("pull {image} image.tar"), "").ok();
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_layer_that_breaks_off_is_fetched_again() {
    let (registry, work) = (Registry::start(Access::Open), with_catalog());
    push_large_base(&work, &registry, 4 * MEBIBYTE);
    let front = front_of(&registry, &work, |count| {
        let half = Reply::streaming(200, std::io::repeat(0).take(2 * MEBIBYTE));
        (count % 2 == 0).then(|| half.with("Content-Length", &(4 * MEBIBYTE).to_string()))
    });
    let push = |to: &str| {
        ours(
            &work,
            &format!("catalog push catalog {to} --base {}/base:1", front.host),
        )
    };

    let pushed = push(&format!("{}/catalog:1", registry.host)).ok().out;
    isolated(&work, "crane", &format!("pull {pushed} image.tar"), "").ok();
    push("--oci-layout layout").ok();
    let words = format!("push layout {}/copy:1", registry.host);
    isolated(&work, "crane", &words, "").ok();
    assert_eq!(
        work.path("layout/blobs/sha256").read_dir().unwrap().count(),
        4
    );

    // The layout has the layer now, so it is not fetched again.
    let layer_requests = || {
        front
            .requests()
            .iter()
            .filter(|it| it.target.contains("/blobs/"))
            .count()
    };
    let before = layer_requests();
    push("--oci-layout layout").ok();
    assert_eq!(layer_requests() - before, 1, "only the config");
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_layer_with_other_content_is_not_passed_on() {
    let (registry, work) = (Registry::start(Access::Open), with_catalog());
    let base = push_large_base(&work, &registry, MEBIBYTE);
    let image = format!("{}/catalog:1", registry.host);
    let serving = |byte, size| {
        front_of(&registry, &work, move |_| {
            Some(Reply::new(200, vec![byte; size as usize]))
        })
    };

    for front in [serving(1, MEBIBYTE), serving(0, MEBIBYTE - 1)] {
        let base = format!("{}/base:1", front.host);
        for to in [&image, "--oci-layout layout"] {
            let ran = ours(&work, &format!("catalog push catalog {to} --base {base}"));
            ran.says(&format!("`{base}`: what the registry holds does not match"))
                .exits(1);
        }
    }
    assert!(!work.path("layout").exists());
    isolated(&work, "crane", &format!("digest {image}"), "").exits(1);

    // From a mirror, such a layer is one more reason to go on to the next place.
    let mirror = serving(1, MEBIBYTE);
    let conf = format!(
        "registry = [{{location = '{}', mirror = [{{location = '{}'}}]}}]",
        registry.host, mirror.host
    );
    work.write(".config/containers/registries.conf", conf);
    ours(
        &work,
        &format!("catalog push catalog {image} --base {base}"),
    )
    .ok();
    isolated(&work, "crane", &format!("pull {image} image.tar"), "").ok();
}
