//! Holds the verdicts that `cargo test` expects on CEL rules to the API server's.

use crate::cel_verdicts;
use crate::cluster::{Cluster, Webhooks};

#[test]
#[ignore = "needs kube-apiserver: make test-cluster"]
fn the_server_gives_each_verdict() {
    let cluster = Cluster::start(Webhooks::Off);
    let server = cluster.client();
    for verdict in cel_verdicts::all() {
        let answer = server.try_create(&verdict.crd);
        let rule = verdict.rule;
        assert_eq!(
            answer.is_ok(),
            verdict.refusal.is_none(),
            "{rule}: {answer:?}"
        );
    }
}
