//! A piece of a bundle: the smallest bundle around it, and what OLM asks the server to create.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::api_client::{ApiClient, Refusal};

pub type Files = BTreeMap<String, Vec<u8>>;

const OPERATOR: &str = "operator";
const ANNOTATIONS: &str = "annotations:
  operators.operatorframework.io.bundle.mediatype.v1: registry+v1
  operators.operatorframework.io.bundle.manifests.v1: manifests/
  operators.operatorframework.io.bundle.metadata.v1: metadata/
  operators.operatorframework.io.bundle.package.v1: slips
  operators.operatorframework.io.bundle.channels.v1: alpha
";

/// A line of the result.
#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Crds,
    Deployments,
    Shipped,
    /// Its permissions and webhooks.
    Csv,
    /// Those in `alm-examples`, which have a test of their own.
    Samples,
}

impl Row {
    pub const ALL: [Row; 4] = [Row::Crds, Row::Deployments, Row::Shipped, Row::Csv];

    pub fn name(self) -> &'static str {
        match self {
            Row::Crds => "crds",
            Row::Deployments => "deployments",
            Row::Shipped => "shipped",
            Row::Csv => "csv",
            Row::Samples => "samples",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Crd,
    /// Any other manifest of a built-in kind.
    Shipped,
    // The rest are items of the CSV's lists.
    Deployment,
    Permission,
    ClusterPermission,
    Webhook,
}

#[derive(Clone)]
pub struct Part {
    pub sort: Sort,
    pub value: Value,
}

impl Part {
    pub fn row(&self) -> Row {
        match self.sort {
            Sort::Crd => Row::Crds,
            Sort::Shipped => Row::Shipped,
            Sort::Deployment => Row::Deployments,
            Sort::Permission | Sort::ClusterPermission | Sort::Webhook => Row::Csv,
        }
    }

    pub fn ask_server(&self, server: &ApiClient) -> Result<(), Refusal> {
        let value = &self.value;
        match self.sort {
            Sort::Crd => server.try_create(value),
            Sort::Shipped => server.try_create(&without_made_up_name(value)),
            Sort::Deployment => server.try_create(&json!({
                "apiVersion": "apps/v1",
                "kind": "Deployment",
                "metadata": {"name": value["name"], "labels": value["label"]},
                "spec": value["spec"],
            })),
            Sort::Permission => create_rights("Role", value, server),
            Sort::ClusterPermission => create_rights("ClusterRole", value, server),
            Sort::Webhook => {
                server.try_create(&service(value))?;
                server.try_create(&configuration(value))
            }
        }
    }

    pub fn csv(&self) -> Value {
        let mut csv = plain_csv();
        let spec = &mut csv["spec"];
        let value = &self.value;

        match self.sort {
            Sort::Crd => spec["customresourcedefinitions"] = json!({"owned": owned_entries(value)}),
            Sort::Shipped => {}
            Sort::Deployment => spec["install"]["spec"]["deployments"] = json!([value]),
            Sort::Permission => spec["install"]["spec"]["permissions"] = json!([value]),
            Sort::ClusterPermission => {
                spec["install"]["spec"]["clusterPermissions"] = json!([value]);
            }
            Sort::Webhook => {
                spec["webhookdefinitions"] = json!([value]);
                spec["webhookdefinitions"][0]["deploymentName"] = json!(OPERATOR);
            }
        }
        csv
    }

    pub fn bundle(&self) -> Files {
        let mut files = Files::new();
        if matches!(self.sort, Sort::Crd | Sort::Shipped) {
            files.insert("manifests/part.yaml".into(), text_of(&self.value));
        }
        let csv_path = "manifests/slips.clusterserviceversion.yaml";
        files.insert(csv_path.into(), text_of(&self.csv()));
        files.insert("metadata/annotations.yaml".into(), ANNOTATIONS.into());
        files
    }
}

/// JSON, which means the same in every version of YAML.
fn text_of(value: &Value) -> Vec<u8> {
    serde_json::to_vec_pretty(value).unwrap()
}

pub fn plain_csv() -> Value {
    let labels = json!({"app": OPERATOR});
    let container = json!({"name": "manager", "image": "example.com/operator:1"});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [container]}});
    let deployment = json!({
        "name": OPERATOR,
        "spec": {"selector": {"matchLabels": labels}, "template": pod},
    });
    json!({
        "apiVersion": "operators.coreos.com/v1alpha1",
        "kind": "ClusterServiceVersion",
        "metadata": {"name": "slips.v1.0.0"},
        "spec": {
            "displayName": "Slips",
            "version": "1.0.0",
            "installModes": [{"type": "AllNamespaces", "supported": true}],
            "install": {"strategy": "deployment", "spec": {"deployments": [deployment]}},
        },
    })
}

/// Made after the slip, so that the CSV agrees with whatever the CRD now says.
fn owned_entries(crd: &Value) -> Vec<Value> {
    let versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    let mut entries = Vec::new();
    for version in versions.filter(|version| version["served"] == true) {
        entries.push(json!({
            "name": crd["metadata"]["name"],
            "kind": crd["spec"]["names"]["kind"],
            "version": version["name"],
        }));
    }
    entries.dedup();
    entries
}

fn create_rights(kind: &str, permission: &Value, server: &ApiClient) -> Result<(), Refusal> {
    server.try_create(&json!({
        "apiVersion": "v1",
        "kind": "ServiceAccount",
        "metadata": {"name": permission["serviceAccountName"]},
    }))?;
    server.try_create(&json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": kind,
        "metadata": {"name": "slips"},
        "rules": permission["rules"],
    }))
}

/// An object in a bundle goes by its name, so the server is not to make one up.
fn without_made_up_name(object: &Value) -> Value {
    let mut object = object.clone();
    let name = object["metadata"]["name"].as_str().unwrap_or_default();
    if name.is_empty()
        && let Some(meta) = object["metadata"].as_object_mut()
    {
        meta.remove("generateName");
    }
    object
}

fn service_port(definition: &Value) -> Value {
    let given = &definition["containerPort"];
    if given.is_null() || given == 0 {
        return json!(443);
    }
    given.clone()
}

/// What OLM puts in front of a webhook.
fn service(definition: &Value) -> Value {
    let port = json!({"port": service_port(definition), "targetPort": definition["targetPort"]});
    json!({
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": "operator-service"},
        "spec": {"ports": [port]},
    })
}

/// What OLM v0 makes of an admission webhook's definition.
fn configuration(definition: &Value) -> Value {
    let service = json!({
        "name": "operator-service",
        "namespace": "operators",
        "path": definition["webhookPath"],
        "port": service_port(definition),
    });

    // The server drops the fields that only a CSV has.
    let mut webhook = definition.clone();
    webhook["name"] = definition["generateName"].clone();
    webhook["clientConfig"] = json!({"service": service});

    let kind = match definition["type"].as_str() {
        Some("MutatingAdmissionWebhook") => "MutatingWebhookConfiguration",
        _ => "ValidatingWebhookConfiguration",
    };
    let name = definition["generateName"].as_str().unwrap_or_default();
    let labels = json!({"olm.webhook-description-generate-name": name});
    json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": kind,
        "metadata": {"generateName": format!("{name}-"), "labels": labels},
        "webhooks": [webhook],
    })
}
