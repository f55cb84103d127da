//! Tokens, logins and certificates, against a real registry.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use crate::isolation::{isolated, isolated_command};
use crate::registry::{Access, PASSWORD, Registry};
use crate::support::*;
use crate::tokens::IDENTITY_TOKEN;

fn ours(work: &Work, words: &str) -> Ran {
    isolated(work, BINARY, words, "")
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_token_gives_what_the_account_may_do() {
    let registry = Registry::start(Access::Token);
    let author = Work::with_bundle(&[]);
    let stranger = Work::with_bundle(&[]);
    registry.log_in(&author);

    for (name, code) in [("public/widget", 0), ("team/widget", 1)] {
        let image = format!("{}/{name}:1", registry.host);
        let push = format!("bundle push bundle {image} --use-http");
        let pull = format!("bundle validate {image} --use-http");
        let pushed = ours(&author, &push).clean().out;
        let digest = isolated(&author, "crane", &format!("digest {image}"), "").ok();
        assert!(pushed.ends_with(&digest.out));

        ours(&author, &pull).clean();
        ours(&stranger, &pull).exits(code);
        ours(&stranger, &push).says("none is stored").exits(1);
    }
    assert!(!registry.tokens.unwrap().server.requests().is_empty());
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_login_may_be_for_a_path_or_an_identity_token() {
    let registry = Registry::start(Access::Token);
    let work = Work::with_bundle(&[]);
    let host = &registry.host;
    let push = |name: &str| ours(&work, &format!("bundle push bundle {host}/{name}:1"));
    let login = |password| json!({"auth": BASE64_STANDARD.encode(format!("author:{password}"))});

    let docker = json!({"auths": {host: login("wrong-horse")}});
    let podman = json!({"auths": {
        format!("{host}/team"): login(PASSWORD),
        format!("{host}/team/closed"): login("wrong-horse"),
        format!("{host}/cloud"): {"identitytoken": IDENTITY_TOKEN},
    }});
    work.write(".docker/config.json", docker.to_string());
    work.write(".config/containers/auth.json", podman.to_string());

    push("team/tools/widget").clean();
    push("cloud/widget").clean();
    for (name, file) in [("team/closed", "auth.json"), ("teams/a", "config.json")] {
        push(name).says("refuses the login").says(file).exits(1);
    }
}

fn copy_to_certs_d(registry: &Registry, work: &Work, host: &str, name: &str) {
    let path = format!(".config/containers/certs.d/{host}/{name}");
    work.write(&path, registry.work.read(name));
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn certificates_come_from_certs_d() {
    let registry = Registry::start(Access::ClientCertificate);
    let work = Work::with_bundle(&[]);
    let host = &registry.host;
    let push = |host: &str| ours(&work, &format!("bundle push bundle {host}/widget:1"));

    push(host).says("certificate").exits(1);
    let stranger = Registry::start(Access::Tls);
    copy_to_certs_d(&stranger, &work, host, "ca.crt");
    push(host).says("not from a trusted authority").exits(1);
    copy_to_certs_d(&registry, &work, host, "ca.crt");
    push(host).says("wants a client certificate").exits(1);
    copy_to_certs_d(&registry, &work, host, "client.cert");
    push(host).says("client.key` is missing").exits(1);
    copy_to_certs_d(&registry, &work, host, "client.key");
    push(host).clean();

    let alias = host.replace("127.0.0.1", "localhost");
    copy_to_certs_d(&registry, &work, &alias, "ca.crt");
    push(&alias).says("is for another name").exits(1);
    work.write(&format!(".config/containers/certs.d/{host}/a.crt"), "text");
    push(host).says("a.crt` holds no certificate").exits(1);
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn one_run_reaches_both_http_and_https() {
    let plain = Registry::start(Access::Open);
    let secure = Registry::start(Access::Tls);
    let work = Work::with_bundle(&[]);
    let input = widget_with(&[
        &format!("example.com/widget-operator:0.1.0 => {}/a:1", plain.host),
        &format!("example.com/widget-webhook:0.1.0 => {}/a:1", secure.host),
        &format!("example.com/widget-agent:2.0 => {}/a:1", secure.host),
    ]);
    for host in [&plain.host, &secure.host] {
        let push = format!("bundle push bundle {host}/a:1 --skip-tls-verify");
        ours(&work, &push).clean();
    }
    let pin = |flags: &str| {
        let words = format!("{GENERATE} --use-image-digests {flags}");
        isolated(&work, BINARY, &words, &input)
    };

    pin("--use-http").says("certificate").exits(1);
    pin("--use-http --skip-tls-verify").clean();
    copy_to_certs_d(&secure, &work, &secure.host, "ca.crt");
    pin("--use-http").clean();
    pin("").clean();
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a registry: make test-registry"]
fn a_system_may_have_no_ca_store() {
    let plain = Registry::start(Access::Open);
    let secure = Registry::start(Access::Tls);
    let work = Work::with_bundle(&[]);
    let push = |host: &str, flags: &str| {
        let words = format!("bundle push bundle {host}/widget:1 {flags}");
        let mut command = isolated_command(&work, BINARY, &words, "");
        Ran::of(command.envs([("SSL_CERT_FILE", "none"), ("SSL_CERT_DIR", "none")]))
    };

    push(&plain.host, "--use-http").clean();
    push(&secure.host, "").says("no CA certificates").exits(1);
    push(&secure.host, "--skip-tls-verify").clean();
    copy_to_certs_d(&secure, &work, &secure.host, "ca.crt");
    push(&secure.host, "").clean();
}
