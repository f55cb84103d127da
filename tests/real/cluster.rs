//! etcd and kube-apiserver on loopback.

use crate::api_client::ApiClient;
use crate::server::{Server, free_port};
use crate::support::*;

/// The seed of a test that compares random cases with the server.
pub fn seed() -> u64 {
    std::env::var("BUNDLESMITH_SEED").map_or(1, |it| it.parse().unwrap())
}

#[derive(PartialEq)]
pub enum Webhooks {
    Off,
    On,
}

pub struct Cluster {
    // In the order in which they stop.
    pub api: Server,
    _etcd: Server,
    work: Work,
    port: u16,
}

impl Cluster {
    /// No Service has endpoints, so with aggregator routing none is ever called.
    pub fn start(webhooks: Webhooks) -> Cluster {
        Cluster::with_flags(webhooks, &["--enable-aggregator-routing"])
    }

    /// It calls a Service at its cluster IP, which is on loopback, or at its external name.
    pub fn calling_services() -> Cluster {
        Cluster::with_flags(Webhooks::Off, &[])
    }

    fn with_flags(webhooks: Webhooks, flags: &[&str]) -> Cluster {
        let work = Work::new();
        let ([client, peer], port) = (
            [free_port(), free_port()].map(|port| format!("http://127.0.0.1:{port}")),
            free_port(),
        );
        let etcd = format!(
            "--data-dir=etcd --unsafe-no-fsync --listen-client-urls={client} --advertise-client-urls={client} \
             --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
        );
        let etcd = Server::start(
            work.program("etcd", "").args(etcd.split(' ')),
            work.path("etcd.log"),
        );

        let key = rcgen::KeyPair::generate().unwrap();
        work.write("sa.key", key.serialize_pem());
        work.write("sa.pub", key.public_key_pem());
        work.write("tokens", "test,test,1,system:masters\nguest,guest,2\n");
        let api = format!(
            "--etcd-servers={client} --cert-dir=. --secure-port={port} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
             --endpoint-reconciler-type=none --token-auth-file=tokens --authorization-mode=RBAC \
             --service-account-issuer=https://localhost --service-account-key-file=sa.pub --service-account-signing-key-file=sa.key \
             --service-cluster-ip-range=127.1.0.0/16 --allow-privileged"
        );
        let off = (webhooks == Webhooks::Off).then_some(
            "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
        );
        let mut api = Server::start(
            work.program("kube-apiserver", "")
                .args(api.split(' '))
                .args(off)
                .args(flags),
            work.path("api.log"),
        );
        api.wait_until(|| kubectl(&work, port, "get --raw /readyz", "").code == 0);
        kubectl(&work, port, "create namespace operators", "").ok();
        Cluster {
            api,
            _etcd: etcd,
            work,
            port,
        }
    }

    pub fn client(&self) -> ApiClient {
        ApiClient::new(self.port)
    }

    /// A kubeconfig for the administrator `test`, or for `guest`, who has no rights.
    pub fn kubeconfig(&self, token: &str) -> String {
        let server = format!("https://127.0.0.1:{}", self.port);
        let authority = self.work.path("apiserver.crt");
        let config = serde_json::json!({
            "current-context": "local",
            "clusters": [{"name": "local", "cluster": {"server": server, "certificate-authority": authority}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "me"}}],
            "users": [{"name": "me", "user": {"token": token}}],
        });
        config.to_string()
    }

    pub fn kubectl(&self, words: &str, input: &str) -> Ran {
        kubectl(&self.work, self.port, words, input)
    }
}

fn kubectl(work: &Work, port: u16, words: &str, input: &str) -> Ran {
    let access = format!(
        "--kubeconfig=/dev/null --cache-dir=cache --server=https://127.0.0.1:{port} --insecure-skip-tls-verify --token=test"
    );
    Ran::of(
        work.program("kubectl", input)
            .args(access.split(' '))
            .args(words.split(' ')),
    )
}
