//! Where a login is sent, and what is said when logging in goes wrong.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use crate::http::{Http, Reply, Request};
use crate::registry::replies::{INDEX, asks_for_token, pin, pull, push, takes_uploads};
use crate::support::*;

pub fn log_in(work: &Work, server: &Http) {
    let config = json!({"auths": {&server.host: {"username": "author", "password": "horse"}}});
    work.write(".docker/config.json", config.to_string());
}

#[test]
fn a_login_stays_with_its_registry() {
    let challenge = || Reply::new(401, "").with("WWW-Authenticate", "Basic realm=a");
    let store = Http::serve(move |request| match request.method.as_str() {
        "PUT" => Reply::new(201, ""),
        _ => challenge(),
    });
    let elsewhere = format!("//{}/blob", store.host);
    let server = Http::serve(move |request| match request.header("authorization") {
        None => challenge(),
        Some(_) if request.method == "GET" => Reply::new(307, "").with("Location", &elsewhere),
        Some(_) => takes_uploads(request, &elsewhere),
    });
    let work = Work::with_bundle(&[]);
    log_in(&work, &server);

    push(&work, &server).clean();
    let ran = pull(&work, &server).exits(1);
    ran.says("the registry redirects to another host");
    assert_eq!(store.requests().len(), 3);
    for request in store.requests() {
        assert_eq!(request.header("authorization"), None);
    }
}

/// Redirects each request within itself once, and then answers it.
fn store_with_a_second_hop(reply: fn(&Request) -> Reply) -> Http {
    Http::serve(move |request| match request.target.as_str() {
        "/second" => reply(request),
        _ => Reply::new(307, "").with("Location", "/second"),
    })
}

#[test]
fn no_later_hop_gets_the_password_or_the_token() {
    let tokens = Http::serve(|_| Reply::new(200, r#"{"token": "pushes"}"#));
    let challenges = [
        "Basic realm=a".to_owned(),
        format!(r#"Bearer realm="http://{}/""#, tokens.host),
    ];
    for challenge in challenges {
        let store = store_with_a_second_hop(|request| takes_uploads(request, ""));
        let elsewhere = format!("//{}/first", store.host);
        let server = Http::serve(move |request| match request.header("authorization") {
            None => Reply::new(401, "").with("WWW-Authenticate", &challenge),
            // A redirect within the registry keeps the login.
            Some(_) if request.target == "/upload" => takes_uploads(request, "/blob"),
            Some(_) if request.method == "POST" => Reply::new(307, "").with("Location", "/upload"),
            Some(_) => Reply::new(307, "").with("Location", &elsewhere),
        });
        let work = Work::with_bundle(&[]);
        log_in(&work, &server);

        push(&work, &server).clean();
        let requests = store.requests();
        assert!(
            requests
                .iter()
                .any(|it| it.target == "/second" && !it.body.is_empty())
        );
        assert!(
            requests
                .iter()
                .all(|it| it.header("authorization").is_none())
        );
    }
}

#[test]
fn a_token_server_cannot_pass_a_refresh_token_on() {
    let other = store_with_a_second_hop(|_| Reply::new(401, ""));
    let elsewhere = format!("//{}/first", other.host);
    let tokens = Http::serve(move |_| Reply::new(307, "").with("Location", &elsewhere));
    let server = Http::serve(move |_| asks_for_token(&tokens));
    let work = Work::new();
    let config = json!({"auths": {&server.host: {"identitytoken": "horse"}}});
    work.write(".docker/config.json", config.to_string());

    let ran = pull(&work, &server).exits(1);
    ran.says("token server redirects to another host");
    assert_eq!(other.requests().len(), 2);
    for request in other.requests() {
        assert_eq!(request.header("authorization"), None);
        assert_eq!(request.body, b"");
    }
}

#[test]
fn a_token_is_retried_shared_and_renewed() {
    let count = AtomicUsize::new(0);
    let tokens = Http::serve(move |_| match count.fetch_add(1, Ordering::SeqCst) {
        0 => Reply::new(503, ""),
        1 => Reply::new(200, r#"{"token": "expired"}"#),
        _ => Reply::new(200, r#"{"access_token": "fresh"}"#),
    });
    let tokens = std::sync::Arc::new(tokens);
    let realm = tokens.clone();
    let server = Http::serve(move |request| match request.header("authorization") {
        Some("Bearer fresh") => Reply::new(200, INDEX),
        _ => asks_for_token(&realm),
    });

    pin(&Work::new(), &server).clean();
    let requests = tokens.requests();
    assert_eq!(requests.len(), 3);
    assert_eq!(requests[0].parameter("scope"), ["repository:a:pull"]);
}

#[test]
fn a_failure_of_the_token_server_is_named() {
    for (status, body, cause) in [
        (401, "horse", "refuses the login"),
        (403, "horse", "may not pull there"),
        (
            404,
            "horse",
            "token server refuses the request with status 404",
        ),
        (
            200,
            "horse",
            "token server answers with something that is no token",
        ),
        (200, r#"{"token": "a\nb"}"#, "is no token"),
        (200, r#"{"token": "useless"}"#, "may not pull there"),
    ] {
        let tokens = Http::serve(move |_| Reply::new(status, body));
        let server = Http::serve(move |_| asks_for_token(&tokens));
        let work = Work::new();
        log_in(&work, &server);
        let ran = pull(&work, &server).says(cause).exits(1);
        assert!(!ran.err.contains("horse"));
    }
}

#[test]
fn an_auth_file_that_gives_no_login_is_named() {
    let server = Http::serve(|_| Reply::new(401, ""));
    for (config, cause) in [
        (
            "{\n\"auths\": {},}",
            "is not the JSON of an auth file (line 2)",
        ),
        ("7", "is not the JSON of an auth file (line 1)"),
        (" \n", "none is stored"),
        (r#"{"credsStore": "absent"}"#, "cannot be run"),
    ] {
        let work = Work::new();
        work.write(".docker/config.json", config);
        pull(&work, &server).says(cause).exits(1);
    }
}

#[test]
fn an_auth_file_may_be_saved_on_windows() {
    let server = Http::serve(|request| match request.header("authorization") {
        Some("Basic YTpiYw==") => Reply::new(200, INDEX),
        _ => Reply::new(401, "").with("WWW-Authenticate", "Basic realm=a"),
    });
    let config = json!({"auths": {&server.host: {"auth": "YTpiYw=="}}});
    let text = format!("\u{feff}{config:#}").replace('\n', "\r\n");
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [text.into_bytes(), utf16] {
        let work = Work::new();
        work.write(".docker/config.json", content);
        pin(&work, &server).clean();
    }
}

#[test]
fn a_token_gets_the_scope_that_the_registry_names() {
    let tokens = Http::serve(|request| {
        let token = request.parameter("scope").join(" ");
        Reply::new(200, json!({"token": token}).to_string())
    });
    let server = Http::serve(move |request| {
        let action = if request.method == "HEAD" {
            "pull"
        } else {
            "push"
        };
        let scope = format!("repository:team/a:{action}");
        if request
            .header("authorization")
            .is_some_and(|it| it.contains(&scope))
        {
            return takes_uploads(request, "/up");
        }
        let challenge = format!(r#"Bearer realm="http://{}/",scope="{scope}""#, tokens.host);
        Reply::new(401, "").with("WWW-Authenticate", &challenge)
    });

    push(&Work::with_bundle(&[]), &server).clean();
    let last = server.requests().pop().unwrap();
    let wanted = "Bearer repository:a:pull,push repository:team/a:pull repository:team/a:push";
    assert_eq!(last.header("authorization"), Some(wanted));
}
