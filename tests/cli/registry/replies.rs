//! Replies that a sound registry does not give. `tests/real` has those that it does.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::http::{Http, Reply, Request};
use crate::isolation::{isolated, isolated_command};
use crate::support::*;

pub const INDEX: &str = r#"{"schemaVersion":2,"manifests":[]}"#;
const INDEX_DIGEST: &str =
    "sha256:bc5857ac9458293d5111ab85c952172cd7f56bceb4e3014ddc4cafac8927b313";
const DIGEST: &str = "Docker-Content-Digest";
const PIN: &str = "--use-image-digests";

fn other_digest() -> String {
    format!("sha256:{}", "0".repeat(64))
}

/// The example operator, with three images of one repository.
fn operator_at(host: &str) -> String {
    widget_with(&[
        &format!("example.com/widget-operator:0.1.0 => {host}/a:1"),
        &format!("example.com/widget-webhook:0.1.0 => {host}/a:2"),
        &format!("example.com/widget-agent:2.0 => {host}/a:3"),
    ])
}

pub fn pin(work: &Work, server: &Http) -> Ran {
    let words = format!("{GENERATE} {PIN}");
    isolated(work, BINARY, &words, &operator_at(&server.host))
}

pub fn pull(work: &Work, server: &Http) -> Ran {
    let words = format!("bundle validate {}/a:1", server.host);
    isolated(work, BINARY, &words, "")
}

pub fn push(work: &Work, server: &Http) -> Ran {
    let words = format!("bundle push bundle {}/a:1", server.host);
    isolated(work, BINARY, &words, "")
}

pub fn asks_for_token(tokens: &Http) -> Reply {
    let challenge = format!(r#"Basic realm="a", bearer Realm="http://{}/""#, tokens.host);
    Reply::new(401, "").with("WWW-Authenticate", &challenge)
}

fn endless() -> Reply {
    Reply::streaming(200, std::io::repeat(b' '))
}

/// Takes any upload, at this location.
pub fn takes_uploads(request: &Request, location: &str) -> Reply {
    match request.method.as_str() {
        "POST" => Reply::new(202, "").with("Location", location),
        "PUT" => Reply::new(201, ""),
        _ => Reply::new(404, ""),
    }
}

#[test]
fn only_a_manifest_is_pinned() {
    let work = Work::new();
    for body in ["<html>Sign in</html>", "", "{}", r#"{"schemaVersion":2}"#] {
        let bare = Http::serve(move |_| Reply::new(200, body));
        let with_digest = Http::serve(move |_| Reply::new(200, body).with(DIGEST, &other_digest()));
        for server in [bare, with_digest] {
            pin(&work, &server).says("is no manifest").exits(1);
            pull(&work, &server).says("is no manifest").exits(1);
        }
    }
    let changed = Http::serve(|_| Reply::new(200, INDEX).with(DIGEST, &other_digest()));
    pin(&work, &changed).says("match its digest").exits(1);
    assert!(work.files().is_empty());

    let malformed = Http::serve(|_| {
        Reply::new(200, INDEX)
            .with("Content-Type", "application/vnd.oci.image.index.v1+json")
            .with(DIGEST, "sha256:soon")
    });
    pin(&work, &malformed).clean();
    assert!(work.read(CSV).contains(INDEX_DIGEST));
    pull(&work, &malformed).says("lists no image").exits(1);
}

#[test]
fn an_image_is_pinned_although_head_fails() {
    for status in [401, 403, 404, 405, 500] {
        let server = Http::serve(move |request| match request.method.as_str() {
            "HEAD" => Reply::new(status, ""),
            _ => Reply::new(200, INDEX),
        });
        let work = Work::new();
        pin(&work, &server).clean();
        assert!(work.read(CSV).contains(INDEX_DIGEST), "{status}");
    }
}

#[test]
fn an_image_in_dockers_first_format_is_pinned() {
    let server = Http::serve(|_| {
        let kind = "application/vnd.docker.distribution.manifest.v1+prettyjws";
        Reply::new(200, r#"{"schemaVersion":1}"#)
            .with("Content-Type", kind)
            .with(DIGEST, &other_digest())
    });
    let work = Work::new();
    pin(&work, &server).clean();
    assert!(work.read(CSV).contains(&other_digest()));
    pull(&work, &server).says("OCI or Docker v2").exits(1);
}

#[test]
fn no_reply_is_read_without_end() {
    let work = Work::new();
    let manifests = Http::serve(|_| endless());
    pin(&work, &manifests).says("limit of 4 MiB").exits(1);
    pull(&work, &manifests).says("limit of 4 MiB").exits(1);

    let tokens = Http::serve(move |_| asks_for_token(&manifests));
    pull(&work, &tokens)
        .says("token server sends more")
        .exits(1);
    let errors = Http::serve(|_| Reply::streaming(404, std::io::repeat(b' ')));
    pull(&work, &errors).says("no such repository").exits(1);

    for (size, cause) in [(9, "match its digest"), (u64::MAX, "limit of 256 MiB")] {
        let blobs = Http::serve(move |request| {
            if request.target.contains("/blobs/") {
                return endless();
            }
            let blob = json!({"mediaType": "a/b", "digest": other_digest(), "size": size});
            let manifest = json!({"schemaVersion": 2, "config": blob, "layers": [blob]});
            Reply::new(200, manifest.to_string())
        });
        pull(&work, &blobs).says(cause).exits(1);
    }
}

#[test]
fn an_upload_goes_where_the_location_says() {
    let work = Work::with_bundle(&[]);
    for (location, target) in [
        ("/up?state=a%3D", "/up?state=a%3D&digest=sha256:"),
        ("7", "/v2/a/blobs/uploads/7?digest=sha256:"),
        ("../7", "/v2/a/blobs/7?digest=sha256:"),
        ("?id=7", "/v2/a/blobs/uploads/?id=7&digest=sha256:"),
    ] {
        let server = Http::serve(move |request| takes_uploads(request, location));
        push(&work, &server).clean();
        let requests = server.requests();
        let upload = requests.iter().find(|it| it.method == "PUT").unwrap();
        assert!(upload.target.starts_with(target), "{}", upload.target);
    }
    for location in ["http://[", "mailto:nobody"] {
        let server = Http::serve(move |request| takes_uploads(request, location));
        push(&work, &server).says("no place to upload").exits(1);
    }
}

#[test]
fn a_login_page_is_no_successful_push() {
    let server = Http::serve(|_| Reply::new(200, "<html>").with("Location", "/login"));
    let work = Work::with_bundle(&[]);
    assert_eq!(push(&work, &server).says("no receipt").exits(1).out, "");
}

#[test]
fn a_reply_that_breaks_off_is_asked_for_again() {
    let count = AtomicUsize::new(0);
    let server = Http::serve(move |request| {
        if request.target != "/v2/" && count.fetch_add(1, Ordering::SeqCst) == 0 {
            return Reply::streaming(200, &b"{"[..]).with("Content-Length", "99");
        }
        Reply::new(200, INDEX)
    });
    pull(&Work::new(), &server).says("lists no image").exits(1);
}

#[test]
fn a_refused_push_names_its_cause() {
    let work = Work::with_bundle(&[]);
    for (status, code, cause) in [
        (400, "TAG_INVALID", "status 400 (TAG_INVALID)"),
        (400, "password=horse", "status 400\n"),
        (403, "DENIED", "none is stored"),
        (404, "NAME_UNKNOWN", "create the repository"),
        (405, "UNSUPPORTED", "takes no pushes"),
        (413, "", "larger than the registry takes"),
    ] {
        let body = json!({"errors": [{"code": code}]}).to_string();
        let server = Http::serve(move |_| Reply::new(status, body.as_str()));
        push(&work, &server).says(cause).exits(1);
    }
    let circle = Http::serve(|_| Reply::new(307, "").with("Location", "/again"));
    push(&work, &circle).says("redirects without end").exits(1);
}

#[test]
fn no_thread_is_needed() {
    let server = Http::serve(|_| Reply::new(200, INDEX));
    let mut input = operator_at(&server.host.replace("127.0.0.1", "localhost"));
    // Enough text to be spread over the cores.
    let text = "a".repeat(90_000);
    for name in ["a", "b", "c"] {
        input += &format!(
            "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata: {{a: {text}}}\n"
        );
    }
    let work = Work::new();
    let mut command = isolated_command(&work, BINARY, &format!("{GENERATE} {PIN}"), &input);
    // No system has room for such a stack, so no thread starts.
    Ran::of(command.env("RUST_MIN_STACK", (1_u64 << 60).to_string())).ok();
    assert!(work.read(CSV).contains(INDEX_DIGEST));
}
