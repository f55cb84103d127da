//! Auth files and credential helpers, as crane reads them too.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::registry::{Access, PASSWORD, Registry, isolated};
use crate::support::*;

fn encoded(password: &str) -> String {
    BASE64_STANDARD.encode(format!("author:{password}"))
}

/// Pushes an image as `author`, and returns its name.
fn seed(registry: &Registry, repository: &str) -> String {
    let work = Work::with_bundle(&[]);
    registry.log_in(&work);
    let image = format!("{}/{repository}:1", registry.host);
    isolated(&work, BINARY, &format!("bundle push bundle {image}"), "").clean();
    image
}

/// Installs `docker-credential-test`, which reads no input, prints `answer` and exits with `code`.
fn install_helper(work: &Work, answer: &str, code: u8) {
    let script = format!("#!/bin/sh\nexec <&-\necho '{answer}'\nexit {code}\n");
    let install = "mkdir -p bin && cd bin && cat >docker-credential-test && chmod +x *";
    Ran::of(work.program("sh", script).args(["-c", install])).ok();
}

#[track_caller]
fn both_pull(work: &Work, config: &Value, image: &str) {
    work.write(".docker/config.json", config.to_string());
    isolated(work, "crane", &format!("manifest {image}"), "").ok();
    isolated(work, BINARY, &format!("bundle validate {image}"), "").clean();
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_file_may_be_written_by_a_script() {
    let (registry, work) = (Registry::start(Access::Token), Work::new());
    let image = seed(&registry, "team/widget");
    let host = &registry.host;
    let login = encoded(PASSWORD);
    let wrapped = format!("{}\n{}\n", &login[..8], &login[8..]);

    for auths in [
        json!({host: {"auth": login, "identitytoken": "", "username": "", "password": ""}}),
        json!({host: {"auth": "", "username": "author", "password": PASSWORD}}),
        json!({format!("{host}/"): {"auth": login}}),
        json!({format!("{host}/v2/"): {"auth": login}}),
        json!({host: {"auth": wrapped}}),
    ] {
        both_pull(&work, &json!({"auths": auths, "credsStore": ""}), &image);
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_helper_may_have_no_login() {
    let (registry, work) = (Registry::start(Access::Token), Work::new());
    let public = seed(&registry, "public/widget");
    let private = seed(&registry, "team/widget");

    for (answer, code) in [
        (r#"{"Username": "", "Secret": ""}"#, 0),
        (r#"{"Username": "<token>", "Secret": ""}"#, 0),
        ("credentials not found in native keychain", 1),
    ] {
        install_helper(&work, answer, code);
        both_pull(&work, &json!({"credsStore": "test"}), &public);
        let ran = isolated(&work, BINARY, &format!("bundle validate {private}"), "");
        ran.says("none is stored").exits(1);
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn the_store_wins_over_an_old_entry() {
    let (registry, work) = (Registry::start(Access::Token), Work::new());
    let image = seed(&registry, "team/widget");
    let config = |password| json!({"credsStore": "test", "auths": {&registry.host: {"auth": encoded(password)}}});

    let answer = json!({"Username": "author", "Secret": PASSWORD});
    install_helper(&work, &answer.to_string(), 0);
    both_pull(&work, &config("old-horse"), &image);

    // skopeo and opm never ask the store, so with them the entry works.
    install_helper(&work, "the keyring is locked", 1);
    work.write(".docker/config.json", config(PASSWORD).to_string());
    isolated(&work, BINARY, &format!("bundle validate {image}"), "").clean();
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a registry: make test-registry"]
fn root_has_a_file_for_when_there_is_no_runtime_folder() {
    let (registry, work) = (Registry::start(Access::Token), Work::new());
    let image = seed(&registry, "team/widget");
    let config = json!({"auths": {&registry.host: {"auth": encoded(PASSWORD)}}});
    work.write("run/containers/0/auth.json", config.to_string());
    let pull = |variables: &str| {
        let script =
            format!("mount --bind run /run && {variables} '{BINARY}' bundle validate {image}");
        isolated(&work, "unshare", "--map-root-user --mount sh", &script)
    };

    pull("").clean();
    pull("XDG_RUNTIME_DIR=").clean();
    pull("XDG_RUNTIME_DIR=/run/user")
        .says("none is stored")
        .exits(1);
}
