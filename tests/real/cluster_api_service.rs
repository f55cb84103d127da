//! A request through an API service that was generated and rendered.

use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::cluster_render::{list, render};
use crate::https::{Https, Request};
use crate::support::*;

const API: &str = "gauges.example.com/v1";

#[test]
#[ignore = "needs kube-apiserver: make test-cluster"]
fn a_rendered_api_service_gets_its_requests() {
    // The API server verifies the name of OLM's Service.
    let pod = Https::serve("widget-gauges-service.operators.svc", gauges);
    let listening = format!("containerPort: 6443 => containerPort: {}", pod.port);
    let work = Work::new();
    work.generate("", &gauges_with(&[&listening])).ok();

    let mut items = render(&work.path("bundle"), "--olm v0");
    for item in &mut items {
        if item["kind"] == "APIService" {
            // OLM's part.
            item["spec"]["caBundle"] = json!(pod.ca_bundle);
        } else if item["kind"] == "Service" && item["metadata"]["name"] == "widget-gauges-service" {
            lead_to_loopback(&mut item["spec"]);
        }
    }
    let cluster = Cluster::calling_services();
    cluster.kubectl("create -f -", &list(&items)).ok();
    let api = "apiservice/v1.gauges.example.com";
    let waited = cluster.kubectl(
        &format!("wait --for=condition=Available --timeout=40s {api}"),
        "",
    );
    assert_eq!(
        waited.code,
        0,
        "{}",
        cluster.kubectl(&format!("get -o yaml {api}"), "").out
    );

    let get = format!("get --raw /apis/{API}/gauges/pressure");
    let reply = cluster.kubectl(&get, "").ok().out;
    let gauge: Value = serde_json::from_str(&reply).unwrap();
    assert_eq!(gauge["reading"], 42);
}

/// There is no kubelet, and an endpoint cannot be on loopback. An alias can, but it does not
/// translate ports, so the Service must not either.
fn lead_to_loopback(spec: &mut Value) {
    assert_eq!(
        spec["selector"],
        json!({"app": "widget", "component": "gauges"})
    );
    assert_eq!(spec["ports"][0]["port"], spec["ports"][0]["targetPort"]);
    spec["type"] = json!("ExternalName");
    spec["externalName"] = json!("127.0.0.1");
}

fn gauges(request: Request) -> Option<Value> {
    match request.path.strip_prefix(&format!("/apis/{API}"))? {
        "" => {
            let gauges =
                json!({"name": "gauges", "kind": "Gauge", "namespaced": false, "verbs": ["get"]});
            Some(
                json!({"apiVersion": "v1", "kind": "APIResourceList", "groupVersion": API, "resources": [gauges]}),
            )
        }
        "/gauges/pressure" => Some(json!({"apiVersion": API, "kind": "Gauge", "reading": 42})),
        _ => None,
    }
}
