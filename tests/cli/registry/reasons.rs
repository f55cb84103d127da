//! What a registry says about a failure, and how much of that is shown.

use serde_json::json;

use crate::http::{Http, Reply, Request};
use crate::registry::logins::log_in;
use crate::registry::replies::{asks_for_token, pull, push};
use crate::support::*;

fn refusal(status: u16, message: &str) -> Reply {
    let body = json!({"errors": [{"code": "DENIED", "message": message}]});
    Reply::new(status, body.to_string())
}

#[test]
fn the_registrys_reason_is_shown() {
    let work = Work::with_bundle(&[]);
    for (status, message, advice) in [
        (403, "Quota has been exceeded", "have the quota raised"),
        (413, "over quota", "have the quota raised"),
        (
            403,
            "the project is archived",
            "see to the registry's reason",
        ),
        (412, "the tag is immutable", "may be overwritten"),
    ] {
        let server = Http::serve(move |_| refusal(status, message));
        log_in(&work, &server);
        let ran = push(&work, &server).says(message).says(advice).exits(1);
        assert!(!ran.err.contains("docker login"), "{}", ran.err);
    }
}

#[test]
fn a_reason_does_not_repeat_the_login_or_the_token() {
    let echo = |status| {
        move |request: &Request| {
            let shown = request.header("authorization").unwrap_or_default();
            refusal(status, &format!("not {shown} nor horse\u{1b}[2J"))
        }
    };
    let refusing = Http::serve(echo(401));
    let granting = Http::serve(|_| Reply::new(200, r#"{"token": "saddle"}"#));
    let servers = [
        Http::serve(move |request| echo(401)(request).with("WWW-Authenticate", "Basic realm=a")),
        Http::serve(move |_| asks_for_token(&refusing)),
        Http::serve(move |request| match request.header("authorization") {
            Some(_) => echo(403)(request),
            None => asks_for_token(&granting),
        }),
    ];
    for (server, scheme) in servers.iter().zip(["Basic", "Basic", "Bearer"]) {
        let work = Work::new();
        log_in(&work, server);
        let wanted = format!(r"; it says: not {scheme} *** nor ***\u{{1b}}[2J");
        pull(&work, server).says(&wanted).exits(1);
    }
}
