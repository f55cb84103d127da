//! Pushing, pulling and pinning, against a real registry.

use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::registry::{Access, PASSWORD, Registry, isolated};
use crate::server::free_port;
use crate::support::*;

fn ours(work: &Work, words: &str) -> Ran {
    isolated(work, BINARY, &format!("{words} --use-http"), "")
}

pub fn crane(work: &Work, words: &str) -> String {
    isolated(work, "crane", &format!("--insecure {words}"), "")
        .ok()
        .out
        .trim()
        .to_owned()
}

/// Pushes `one:1` for amd64, and `many:1` for amd64 and arm64.
pub fn seeded() -> Registry {
    let (registry, work) = (Registry::start(Access::Open), Work::with_bundle(&[]));
    let host = &registry.host;
    ours(&work, &format!("bundle push bundle {host}/one:1")).ok();
    crane(
        &work,
        &format!("mutate {host}/one:1 --set-platform linux/arm64 -t {host}/one:arm"),
    );
    crane(
        &work,
        &format!("index append -m {host}/one:1 -m {host}/one:arm -t {host}/many:1"),
    );
    registry
}

pub fn with_images(manager: &str, server: &str, agent: &str, more: &[&str]) -> String {
    let names = [
        ("widget-operator:0.1.0", manager),
        ("widget-webhook:0.1.0", server),
        ("widget-agent:2.0", agent),
    ];
    let edits = names.map(|(old, new)| format!("example.com/{old} => {new}"));
    edited(&widget_with(&edits.each_ref().map(String::as_str)), more)
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_pushed_bundle_reads_back_the_same() {
    let (registry, work) = (Registry::start(Access::Open), Work::with_bundle(&[]));
    let image = format!("{}/team/widget:1", registry.host);
    let printed = ours(&work, &format!("bundle push bundle {image}"))
        .clean()
        .out;
    let digest = crane(&work, &format!("digest {image}"));
    assert_eq!(printed, format!("{}/team/widget@{digest}\n", registry.host));
    assert_eq!(
        ours(
            &work.edited(CSV, &[]),
            &format!("bundle push bundle {image}")
        )
        .clean()
        .out,
        printed
    );

    crane(&work, &format!("validate --remote {image}"));
    crane(&work, &format!("export {image} image.tar"));
    work.write("back/.keep", "");
    isolated(&work, "tar", "-xf image.tar -C back", "").ok();
    std::fs::remove_file(work.path("back/.keep")).unwrap();
    assert_eq!(
        files_under(&work.path("back")),
        files_under(&work.path("bundle"))
    );
    let config: Value = serde_json::from_str(&crane(&work, &format!("config {image}"))).unwrap();
    assert_eq!(
        config["config"]["Labels"],
        work.yaml(ANNOTATIONS)["annotations"]
    );

    assert_eq!(
        work.run("bundle push bundle --oci-layout layout")
            .clean()
            .out
            .trim(),
        digest
    );
    crane(&work, &format!("push layout {}/copy:1", registry.host));
    assert_eq!(
        crane(&work, &format!("digest {}/copy:1", registry.host)),
        digest
    );

    ours(&work, &format!("bundle validate {}", printed.trim()))
        .clean()
        .says("is valid");
    assert_eq!(
        ours(&work, &format!("bundle diff {image} bundle"))
            .clean()
            .out,
        ""
    );
    assert_eq!(
        ours(&work, &format!("bundle render {image} -n a"))
            .clean()
            .out,
        work.run("bundle render bundle -n a").out
    );

    let broken = work.edited(CSV, &["1.28.0 => new"]);
    ours(&broken, &format!("bundle push bundle {image}"))
        .says("error[csv-invalid]")
        .exits(1);
    assert_eq!(crane(&work, &format!("digest {image}")), digest);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn tags_are_pinned_once_each() {
    let (registry, work) = (seeded(), Work::new());
    let host = &registry.host;
    let [one, many] = ["one", "many"].map(|name| {
        format!(
            "{host}/{name}@{}",
            crane(&work, &format!("digest {host}/{name}:1"))
        )
    });
    // Nothing answers on this port, so a lookup would fail.
    let pinned = format!("127.0.0.1:{}/agent@sha256:{}", free_port(), "0".repeat(64));
    let init = format!(
        "      containers:\n      - name: server =>       initContainers: [{{name: setup, image: '{host}/many:1', args: ['--image={host}/one:1']}}]\n      containers:\n      - name: server"
    );
    let input = with_images(
        &format!("{host}/many:1"),
        &format!("{host}/one:1"),
        &pinned,
        &[&init],
    );
    work.write("bundlesmith.yaml", "csv: {containerImage: auto}");
    let lookups = || {
        registry
            .server
            .log()
            .lines()
            .filter(|line| line.contains("\"HEAD /v2/") && line.contains("/manifests/"))
            .filter(|line| line.contains("bundlesmith/"))
            .count()
    };
    isolated(
        &work,
        BINARY,
        &format!("{GENERATE} --use-image-digests --use-http"),
        &input,
    )
    .clean();
    assert_eq!(lookups(), 2);

    let csv = work.yaml(CSV);
    assert_eq!(csv["metadata"]["annotations"]["containerImage"], many);
    let annotation = format!("many-{}-annotation", many.rsplit(':').next().unwrap());
    let wanted = [
        ("agent", &pinned),
        ("manager", &many),
        ("server", &one),
        ("setup", &many),
        (&annotation, &many),
    ];
    assert_eq!(
        csv["spec"]["relatedImages"],
        json!(wanted.map(|(name, image)| json!({"name": name, "image": image})))
    );
    assert!(
        work.read(CSV).contains(&format!("--image={one}"))
            && !work.read(CSV).contains("/one:1")
            && !work.read(CSV).contains("/many:1")
    );

    let before = work.files();
    let missing = edited(
        &input,
        &[&format!("image: {host}/one:1 => image: {host}/one:2")],
    );
    let ran = isolated(
        &work,
        BINARY,
        &format!("{GENERATE} --use-image-digests --use-http"),
        &missing,
    );
    ran.says(&format!(
        "`{host}/one:2`: the registry has no such repository or tag"
    ))
    .says("<stdin>:")
    .exits(1);
    assert_eq!(work.files(), before);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn platforms_are_held_to_the_labels() {
    let registry = seeded();
    let [one, many] = ["one", "many"].map(|name| format!("{}/{name}:1", registry.host));
    let both = "  annotations:\n =>   labels: {operatorframework.io/arch.amd64: supported, operatorframework.io/arch.arm64: supported}\n  annotations:\n";
    let term =
        "{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [arm64, amd64]}]}";
    let affinity = format!(
        "      containers: =>       affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{term}]}}}}}}\n      containers:"
    );
    let validate = |manager: &str, other: &str, edits: &[&str]| {
        let work = Work::new();
        work.generate("", &with_images(manager, other, other, edits))
            .ok();
        ours(
            &work,
            "bundle validate bundle --select-optional name=multiarch",
        )
    };
    validate(&many, &many, &[both, &affinity]).clean();
    validate(&one, &many, &[both])
        .says("error[platform-missing]")
        .says("linux/arm64")
        .exits(1);
    validate(&many, &one, &[both, &affinity])
        .says("not built for `linux/arm64`")
        .ok();
    validate(&many, &format!("{one}0"), &[])
        .says("also built for `linux/arm64`")
        .says("is not kept to")
        .says("were not checked")
        .ok();
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn logins() {
    let (registry, work) = (Registry::start(Access::Password), Work::with_bundle(&[]));
    let (host, push) = (
        &registry.host,
        format!("bundle push bundle {}/widget:1", registry.host),
    );
    let login = |password: &str| BASE64_STANDARD.encode(format!("author:{password}"));
    let auths = |password: &str| json!({"auths": {host: {"auth": login(password)}}}).to_string();
    ours(&work, &push).says("none is stored").exits(1);

    work.write(".config/containers/auth.json", auths(PASSWORD));
    ours(&work, &push).clean();
    work.write(".docker/config.json", auths("wrong-horse"));
    for words in [push.clone(), format!("bundle validate {host}/widget:1")] {
        let ran = ours(&work, &words)
            .says("refuses the login")
            .says(host)
            .exits(1);
        assert!(!ran.err.contains("horse") && !ran.err.contains(&login("wrong-horse")));
    }

    std::fs::remove_file(work.path(".config/containers/auth.json")).unwrap();
    work.write(
        ".docker/config.json",
        json!({"credHelpers": {host: "test"}}).to_string(),
    );
    for code in [0, 1] {
        let script = format!(
            "#!/bin/sh\ncat >/dev/null\necho '{}'\nexit {code}\n",
            json!({"Username": "author", "Secret": PASSWORD})
        );
        Ran::of(work.program("sh", script).args([
            "-c",
            "mkdir -p bin && cd bin && cat >docker-credential-test && chmod +x *",
        ]))
        .ok();
        assert!(
            !ours(&work, &format!("bundle validate {host}/widget:1"))
                .exits(code)
                .err
                .contains(PASSWORD)
        );
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn registries_that_are_down_or_not_trusted() {
    let (work, plain, secure) = (
        Work::with_bundle(&[]),
        Registry::start(Access::Open),
        Registry::start(Access::Tls),
    );
    let push = |host: &str, flags: &str| {
        isolated(
            &work,
            BINARY,
            &format!("bundle push bundle {host}/widget:1 {flags}"),
            "",
        )
    };
    push(&plain.host, "").clean();
    push(&plain.host.replace("127.0.0.1", "localhost"), "").clean();
    push(&secure.host, "").says("certificate").exits(1);
    push(&secure.host, "--skip-tls-verify").clean();
    let host = plain.host.clone();
    drop(plain);
    push(&host, "--use-http")
        .says(&format!(
            "`{host}/widget:1`: the registry cannot be reached"
        ))
        .exits(1);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_busy_registry_is_tried_again() {
    let (registry, work) = (seeded(), Work::new());
    // A front that turns away the first requests for a manifest, as a load balancer would.
    let front = |mut refusals: Vec<u16>| {
        let (listener, behind) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            registry.host.clone(),
        );
        let address = listener.local_addr().unwrap();
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let head: Vec<_> = BufReader::new(&client)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|line| !line.is_empty())
                    .collect();
                if let Some(status) = refusals.pop_if(|_| head[0].contains("/manifests/")) {
                    write!(
                        client,
                        "HTTP/1.1 {status} Busy\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                    )
                    .unwrap();
                } else {
                    let mut server = TcpStream::connect(&behind).unwrap();
                    write!(server, "{}\r\nConnection: close\r\n\r\n", head.join("\r\n")).unwrap();
                    std::io::copy(&mut server, &mut client)
                        .and_then(|_| client.shutdown(Shutdown::Write))
                        .unwrap();
                }
            }
        });
        format!("bundle validate {address}/one:1")
    };
    ours(&work, &front(vec![503, 429])).clean();
    ours(&work, &front(vec![502; 4]))
        .says("keeps answering with status 502")
        .exits(1);
}
