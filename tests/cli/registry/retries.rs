//! Pushes to a registry that fails now and then.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::http::{Http, Reply};
use crate::registry::replies::{push, takes_uploads};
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
