//! Tokens, logins and certificates, against a real registry.

use crate::registry::{Access, Registry, isolated};
use crate::support::*;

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
