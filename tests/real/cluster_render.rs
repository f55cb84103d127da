//! What `bundle render` prints, on a real API server.

use std::path::Path;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::cluster::{Cluster, Webhooks};
use crate::https::{Https, Request};
use crate::support::*;
use crate::tools_helm::{GENERATE_GATE, rendered_chart};

pub fn render(bundle: &Path, flags: &str) -> Vec<Value> {
    let out = Ran::of(
        Work::new()
            .command(
                &format!("bundle render --namespace operators -o json {flags}"),
                "",
            )
            .arg(bundle),
    )
    .ok()
    .out;
    serde_json::from_value(serde_json::from_str::<Value>(&out).unwrap()["items"].take()).unwrap()
}

pub fn list(items: &[Value]) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

#[test]
#[ignore = "needs kube-apiserver: make test-cluster"]
fn the_test_operators_are_accepted() {
    let cluster = Cluster::start(Webhooks::Off);
    let (widget, gate, gadget) = (
        Work::with_bundle(&[]),
        Work::new(),
        Work::copy_of("gadget-project"),
    );
    Ran::of(&mut gate.command(&format!("{GENERATE_GATE} --adopt-certs"), rendered_chart())).ok();
    gadget
        .run("generate bundle --input-dir config --version 1.0.0")
        .ok();
    for work in [&widget, &gate, &gadget] {
        let v0 = render(&work.path("bundle"), "--olm v0");
        cluster
            .kubectl("create --dry-run=server -f -", &list(&v0))
            .ok();
        // OpenShift's certificates need no CRD.
        let v1 = work
            .run("bundle render bundle --namespace operators --certs service-ca")
            .clean()
            .out;
        cluster
            .kubectl("apply -f -", &v1)
            .says("deployment.apps/")
            .ok();
    }
    let may = |what: &str| {
        cluster
            .kubectl(
                &format!("auth can-i {what} --as system:serviceaccount:operators:widget"),
                "",
            )
            .out
    };
    assert_eq!(
        [may("create leases.coordination.k8s.io"), may("get secrets")],
        ["yes\n", "no\n"]
    );

    // The server does refuse what is wrong.
    let broken = render(
        &Work::with_bundle(&["failurePolicy: Ignore => sideEffects: Some"]).path("bundle"),
        "--certs service-ca",
    );
    cluster
        .kubectl("apply --dry-run=server -f -", &list(&broken))
        .says("sideEffects")
        .exits(1);
}

#[test]
#[ignore = "needs kube-apiserver, and a folder of real operators in BUNDLESMITH_SHARED"]
fn reference_operators_are_accepted() {
    let cases = Path::new(&std::env::var_os("BUNDLESMITH_SHARED").unwrap()).join("cases/real");
    let cluster = Cluster::start(Webhooks::Off);
    let served = cluster.kubectl("api-versions", "").ok().out;
    let (mut bundles, mut accepted, mut unknown) = (0, 0, 0);
    for case in std::fs::read_dir(cases)
        .unwrap()
        .flatten()
        .map(|case| case.path())
        .filter(|case| case.join("olm-v1.json").exists())
    {
        let is_known = |item: &Value| served.lines().any(|api| item["apiVersion"] == api);
        let (items, others): (Vec<_>, Vec<_>) = render(&case.join("expected/bundle"), "")
            .into_iter()
            .partition(is_known);
        let ran = cluster.kubectl("apply --server-side --dry-run=server -f -", &list(&items));
        assert_eq!(
            (ran.code, ran.out.lines().count()),
            (0, items.len()),
            "{}: {}",
            case.display(),
            ran.err
        );
        (bundles, accepted, unknown) =
            (bundles + 1, accepted + items.len(), unknown + others.len());
    }
    assert!(bundles > 0);
    println!(
        "{bundles} bundles: {accepted} objects accepted, {unknown} of kinds that the server lacks"
    );
}

#[test]
#[ignore = "needs kube-apiserver: make test-cluster"]
fn a_rendered_webhook_gets_its_requests() {
    let (url, authority, requests) = webhook_server();
    let mut items = render(&Work::with_bundle(&[]).path("bundle"), "--certs service-ca");
    for item in &mut items {
        for pointer in [
            "/webhooks/0/clientConfig",
            "/spec/conversion/webhook/clientConfig",
        ] {
            if let Some(client) = item.pointer_mut(pointer) {
                *client = json!({"url": format!("{url}{}", client["service"]["path"].as_str().unwrap()), "caBundle": authority});
            }
        }
    }
    let mut cluster = Cluster::start(Webhooks::On);
    cluster.kubectl("apply -f -", &list(&items)).ok();
    let widget = |name: &str| {
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name}, "spec": {"size": 1}})
            .to_string()
    };
    // The API server takes a moment to learn of new CRDs and webhooks.
    let is_refused = (0..100).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(200));
        cluster
            .kubectl("create --dry-run=server -f -", &widget("forbidden"))
            .err
            .contains("the test forbids it")
    });
    assert!(is_refused, "{}", cluster.api.log());
    cluster.api.wait_until(|| requests.try_recv().is_err());

    cluster.kubectl("create configmap unrelated", "").ok();
    cluster.kubectl("create -f -", &widget("small")).ok();
    let admissions: Vec<_> = requests
        .try_iter()
        .filter(|request| !request.starts_with("/convert"))
        .collect();
    assert_eq!(admissions, ["/default CREATE small", "/check CREATE small"]);
}

/// Its URL, its certificate as a `caBundle`, and a line for each request.
fn webhook_server() -> (String, String, mpsc::Receiver<String>) {
    let (log, requests) = mpsc::channel();
    let server = Https::serve("127.0.0.1", move |request| review(request, &log));
    let url = format!("https://127.0.0.1:{}", server.port);
    (url, server.ca_bundle, requests)
}

fn review(call: Request, log: &mpsc::Sender<String>) -> Option<Value> {
    let review: Value = serde_json::from_slice(&call.body).ok()?;
    let request = &review["request"];
    let name = request["name"].as_str().unwrap_or_default();
    let operation = request["operation"].as_str().unwrap_or_default();
    log.send(format!("{} {operation} {name}", call.path)).ok()?;

    let allowed = !(call.path == "/check" && name == "forbidden");
    let response = json!({"uid": request["uid"], "allowed": allowed, "status": {"message": "the test forbids it"}});
    Some(json!({"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response}))
}
