//! Pushes to a registry that fails now and then.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::http::{Http, Reply};
use crate::registry::replies::{asks_for_token, push, takes_uploads};
use crate::support::*;

fn methods(server: &Http) -> String {
    let requests = server.requests().into_iter();
    let methods: Vec<_> = requests.map(|request| request.method).collect();
    methods.join(" ")
}

#[test]
fn only_the_request_that_failed_is_sent_again() {
    let count = AtomicUsize::new(0);
    let server = Http::serve(
        move |request| match count.fetch_add(1, Ordering::SeqCst) % 2 {
            0 => takes_uploads(request, "/up"),
            _ => Reply::new(503, ""),
        },
    );

    push(&Work::with_bundle(&[]), &server).clean();
    let blob = "HEAD HEAD POST POST PUT PUT";
    assert_eq!(methods(&server), format!("GET {blob} {blob} PUT PUT"));
}

#[test]
fn an_upload_that_a_failure_spoiled_is_started_again() {
    let count = AtomicUsize::new(0);
    let server = Http::serve(move |request| {
        if request.method != "PUT" {
            return takes_uploads(request, "/up");
        }
        match count.fetch_add(1, Ordering::SeqCst) {
            0 => Reply::new(502, ""),
            1 => Reply::new(404, ""),
            _ => Reply::new(201, ""),
        }
    });

    push(&Work::with_bundle(&[]), &server).clean();
    let blob = "HEAD POST PUT";
    assert_eq!(
        methods(&server),
        format!("GET {blob} PUT {blob} {blob} PUT")
    );
}

#[test]
fn a_token_is_renewed_after_a_refusal_that_could_not_be_read() {
    let count = AtomicUsize::new(0);
    let tokens = Http::serve(move |_| {
        let number = count.fetch_add(1, Ordering::SeqCst);
        Reply::new(200, format!(r#"{{"token": "{number}"}}"#))
    });
    let has_expired = AtomicBool::new(false);
    let server = Http::serve(move |request| match request.header("authorization") {
        // To the client, a reply with no valid status is a connection that broke.
        Some("Bearer 0") if request.method == "PUT" => {
            has_expired.store(true, Ordering::SeqCst);
            Reply::new(0, "")
        }
        Some("Bearer 0") if has_expired.load(Ordering::SeqCst) => asks_for_token(&tokens),
        Some(_) => takes_uploads(request, "/up"),
        None => asks_for_token(&tokens),
    });

    push(&Work::with_bundle(&[]), &server).clean();
    let blob = "HEAD POST PUT";
    assert_eq!(
        methods(&server),
        format!("GET {blob} HEAD {blob} {blob} PUT")
    );
}

#[test]
fn a_token_that_cannot_be_renewed_early_is_used_until_it_is_refused() {
    let count = std::sync::Arc::new(AtomicUsize::new(0));
    let asked = count.clone();
    let tokens = Http::serve(move |_| match asked.fetch_add(1, Ordering::SeqCst) {
        0 => Reply::new(200, r#"{"token": "a", "expires_in": 1}"#),
        _ => Reply::new(404, ""),
    });
    let server = Http::serve(move |request| match request.header("authorization") {
        Some(_) => {
            std::thread::sleep(std::time::Duration::from_millis(300));
            takes_uploads(request, "/up")
        }
        None => asks_for_token(&tokens),
    });

    push(&Work::with_bundle(&[]), &server).clean();
    assert_eq!(count.load(Ordering::SeqCst), 2);
}
