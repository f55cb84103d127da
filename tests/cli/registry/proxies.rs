//! Which requests go through a proxy.

use crate::http::{Http, Reply};
use crate::isolation::isolated_command;
use crate::registry::replies::INDEX;
use crate::support::*;

fn pull_through(proxy: &str, host: &str) -> Ran {
    let work = Work::new();
    let words = format!("bundle validate {host}/a:1 --use-http");
    let mut command = isolated_command(&work, BINARY, &words, "");
    command.envs([("HTTP_PROXY", proxy), ("HTTPS_PROXY", proxy)]);
    Ran::of(command.env("NO_PROXY", "*.other.test,store.test:5000"))
}

#[test]
fn the_proxy_is_chosen_for_each_request() {
    let proxy = Http::serve(|_| Reply::new(200, INDEX));
    let local = Http::serve(|request| match request.target.as_str() {
        "/v2/" => Reply::new(200, ""),
        _ => Reply::new(307, "").with("Location", "http://store.test/index"),
    });

    let ran = pull_through(&format!("a:bc@{}", proxy.host), &local.host);
    ran.says("lists no image").exits(1);
    let requests = proxy.requests();
    assert_eq!(requests.len(), 1);
    assert_eq!(requests[0].target, "http://store.test/index");
    assert_eq!(
        requests[0].header("proxy-authorization"),
        Some("Basic YTpiYw==")
    );
    for request in local.requests() {
        assert_eq!(request.header("proxy-authorization"), None);
    }
}
