//! Mirrors, moved names and other settings of `registries.conf`.

use crate::http::{Http, Reply};
use crate::registry::{Access, Registry, isolated};
use crate::registry_catalogs::{push_base, with_catalog};
use crate::registry_images::{crane, with_images};
use crate::server::free_port;
use crate::support::*;

const CONF: &str = ".config/containers/registries.conf";

fn ours(work: &Work, words: &str) -> Ran {
    isolated(work, BINARY, words, "")
}

/// A table for `location`, with these mirrors.
fn table(location: &str, mirrors: &[&str]) -> String {
    let mut text = format!("[[registry]]\nlocation = '{location}'\n");
    for mirror in mirrors {
        text += &format!("[[registry.mirror]]\nlocation = '{mirror}'\n");
    }
    text
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_pull_takes_the_first_mirror_that_has_the_image() {
    let (public, staging) = (Registry::start(Access::Open), Registry::start(Access::Open));
    let work = Work::with_bundle(&[]);
    let released = format!("{}/released", public.host);
    let down = format!("127.0.0.1:{}/down", free_port());
    let [empty, staged, later] =
        ["empty", "staged", "later"].map(|it| format!("{}/{it}", staging.host));
    ours(&work, &format!("bundle push bundle {staged}/widget:1")).clean();
    ours(&work, &format!("bundle push bundle {released}/widget:2")).clean();
    work.write(CONF, table(&released, &[&down, &empty, &staged, &later]));

    let image = format!("{released}/widget:1");
    let entry = ours(&work, &format!("catalog render {image} --image {image}")).clean();
    assert!(entry.out.contains(&image) && !entry.out.contains(&staged));
    assert!(!staging.server.log().contains("/v2/later/"));

    ours(&work, &format!("bundle validate {released}/widget:2")).clean();
    ours(&work, &format!("bundle validate {released}/widget:3"))
        .says(&format!(
            "`{down}/widget` failed too: the registry cannot be reached"
        ))
        .says(&format!(
            "`{later}/widget` failed too: the registry has no such"
        ))
        .exits(1);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_base_comes_whole_from_a_mirror_for_tags() {
    let (mirror, own) = (
        Registry::start(Access::Token),
        Registry::start(Access::Open),
    );
    let work = with_catalog();
    mirror.log_in(&work);
    let base_digest = crane(&work, &format!("digest {}", push_base(&work, &mirror.host)));
    let down = format!("127.0.0.1:{}", free_port());
    work.write(
        CONF,
        table(&down, &[&mirror.host]) + "pull-from-mirror = 'tag-only'",
    );

    let image = format!("{}/catalog:1", own.host);
    let push = |base: &str| {
        ours(
            &work,
            &format!("catalog push catalog {image} --base {down}/{base}"),
        )
    };
    assert_eq!(
        push("base:1").ok().err,
        format!("Base: {down}/base@{base_digest}\n")
    );
    crane(&work, &format!("validate --remote {image}"));
    push(&format!("base@{base_digest}"))
        .says("cannot be reached")
        .exits(1);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_mirror_gets_no_push_no_look_up_and_no_login_of_another_host() {
    let registry = Registry::start(Access::Password);
    let mirror = Http::serve(|_| Reply::new(401, "").with("WWW-Authenticate", "Basic realm=a"));
    let (host, work) = (&registry.host, Work::with_bundle(&[]));
    registry.log_in(&work);
    let image = format!("{host}/widget:1");
    let moved = format!(
        "[[registry]]\nprefix = '{host}'\nlocation = '{}'",
        mirror.host
    );
    work.write("deploy/all.yaml", widget());
    let settings = format!(
        "package: widget-operator\ninput: {{dir: deploy}}\noutputDir: released\n\
         release: {{bundleImage: '{host}/bundle:{{version}}'}}"
    );

    for (conf, version) in [(moved, "1.0.0"), (table(host, &[&mirror.host]), "1.1.0")] {
        work.write(CONF, conf);
        let pushed = ours(&work, &format!("bundle push bundle {image}")).clean();
        let input = with_images(&image, &image, &image, &[]);
        isolated(
            &work,
            BINARY,
            &format!("{GENERATE} --use-image-digests --stdout"),
            &input,
        )
        .says(pushed.out.trim())
        .ok();
        work.write("release.yaml", &settings);
        ours(&work, &format!("release {version} --config release.yaml")).ok();
        crane(&work, &format!("digest {host}/bundle:{version}"));
    }
    assert_eq!(mirror.requests().len(), 0);

    ours(&work, &format!("bundle validate {image}")).clean();
    let requests = mirror.requests();
    assert_eq!(requests.last().unwrap().target, "/v2/widget/manifests/1");
    assert!(
        requests
            .iter()
            .all(|it| it.header("authorization").is_none())
    );
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_registry_may_be_insecure_or_blocked() {
    let (registry, work) = (Registry::start(Access::Tls), Work::with_bundle(&[]));
    let host = &registry.host;
    let both = |repository: &str, code, cause| {
        for command in ["push bundle", "validate"] {
            let ran = ours(&work, &format!("bundle {command} {host}/{repository}:1"));
            ran.says(cause).exits(code);
        }
    };

    let insecure = table(&format!("{host}/lab"), &[]) + "insecure = true\n";
    let blocked = table(&format!("{host}/lab/closed"), &[]) + "blocked = true\n";
    work.write(CONF, insecure + &blocked);
    both("lab/widget", 0, "widget");
    both("widget", 1, "not from a trusted authority");
    both("lab/closed", 1, "registries.conf` blocks it");
    assert!(!registry.server.log().contains("closed"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a registry: make test-registry"]
fn the_last_file_for_a_prefix_counts() {
    let (registry, work) = (Registry::start(Access::Open), Work::new());
    let host = &registry.host;
    let move_in = |file: &str, name: &str| {
        work.write(
            file,
            format!("[[registry]]\nprefix = '{host}'\nlocation = '{host}/{name}'"),
        );
    };
    let assert_moved = |variables: &str, name: &str| {
        let script =
            format!("mount --bind etc /etc && {variables} '{BINARY}' bundle validate {host}/a:1");
        let ran = isolated(&work, "unshare", "--map-root-user --mount sh", &script);
        ran.says(&format!("moved it to `{host}/{name}/a`")).exits(1);
    };

    move_in("etc/containers/registries.conf", "system");
    assert_moved("", "system");
    move_in("named.conf", "named");
    assert_moved("CONTAINERS_REGISTRIES_CONF=named.conf", "named");

    move_in("etc/containers/registries.conf.d/2.conf", "second");
    move_in("etc/containers/registries.conf.d/1.conf", "first");
    move_in("etc/containers/registries.conf.d/3.conf.old", "old");
    assert_moved("", "second");
    move_in(CONF, "user");
    assert_moved("", "user");
    move_in(&format!("{CONF}.d/0.conf"), "drop-in");
    assert_moved("", "drop-in");
}
