//! Requests to the test's API server, for tests that make too many to start kubectl for each.

use reqwest::Method;
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};

pub struct ApiClient {
    runtime: Runtime,
    http: reqwest::Client,
    port: u16,
}

/// Why the server did not do it.
pub type Refusal = String;

impl ApiClient {
    pub fn new(port: u16) -> ApiClient {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        // It fails only if another test was first.
        let _ = crate::https::provider().install_default();
        // The server signs its own certificate.
        let http = reqwest::Client::builder()
            .no_proxy()
            .tls_danger_accept_invalid_certs(true)
            .build()
            .unwrap();
        ApiClient {
            runtime,
            http,
            port,
        }
    }

    /// Whether the server would create the object, which it does not keep.
    pub fn try_create(&self, object: &Value) -> Result<(), Refusal> {
        let path = format!("{}?dryRun=All", collection_of(object));
        self.send(Method::POST, &path, object)
    }

    pub fn send(&self, method: Method, path: &str, body: &Value) -> Result<(), Refusal> {
        self.exchange(method, path, body).map(drop)
    }

    /// Like `send`, but returns the server's answer.
    pub fn exchange(&self, method: Method, path: &str, body: &Value) -> Result<Value, Refusal> {
        let request = self
            .http
            .request(method, format!("https://127.0.0.1:{}{path}", self.port))
            .bearer_auth("test")
            .header("Content-Type", "application/json")
            .body(body.to_string());

        self.runtime.block_on(async {
            let reply = match request.send().await {
                Ok(reply) => reply,
                // Its handler crashes on a selectable field in a schema that it cannot read.
                Err(error) if !error.is_connect() => return Err(format!("no answer: {error}")),
                Err(error) => panic!("{error:?}"),
            };
            let status = reply.status();
            let text = reply.text().await.unwrap();
            let answer: Value = serde_json::from_str(&text).unwrap_or_default();
            if status.is_success() {
                return Ok(answer);
            }
            Err(answer["message"].as_str().unwrap_or(&text).to_owned())
        })
    }
}

/// The path at which objects of a built-in kind are created.
pub fn collection_of(object: &Value) -> String {
    let version = object["apiVersion"].as_str().unwrap();
    let root = if version == "v1" { "api" } else { "apis" };

    let kind = object["kind"].as_str().unwrap();
    let plural = match kind {
        "NetworkPolicy" => "networkpolicies".to_owned(),
        "PriorityClass" => "priorityclasses".to_owned(),
        _ => format!("{}s", kind.to_lowercase()),
    };

    let is_cluster_wide = kind.starts_with("ClusterRole")
        || kind.ends_with("WebhookConfiguration")
        || matches!(kind, "CustomResourceDefinition" | "PriorityClass");
    if is_cluster_wide {
        format!("/{root}/{version}/{plural}")
    } else {
        format!("/{root}/{version}/namespaces/operators/{plural}")
    }
}
