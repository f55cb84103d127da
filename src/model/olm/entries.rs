//! Builds the items of a CSV's lists from input objects such as Deployments, CRDs and webhooks.

use super::apis::ApiServiceEntry;
use super::{ADMISSION_FIELDS, WebhookKind};
use crate::model::kube::crd::{Crd, CrdVersion, split_crd_name};
use crate::model::kube::edit::PodEdit;
use crate::model::kube::network::admission::AdmissionWebhook;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::view::{List, PortRef, Text};
use crate::text::source::{Placed, Pos};
use crate::text::yaml::{Node, map};

/// The env var that tells an operator which namespaces to watch.
pub const WATCH_NAMESPACE: &str = "WATCH_NAMESPACE";

/// The pod's field in which OLM lists the namespaces to watch. It is empty for `AllNamespaces`.
pub const TARGET_NAMESPACES: &str = "metadata.annotations['olm.targetNamespaces']";

pub fn deployment(deployment: Deployment) -> Node {
    let mut spec = Node::from(deployment.spec());
    let mut pod = PodEdit::of(spec.make("template"));
    pod.take_variable_from(WATCH_NAMESPACE, TARGET_NAMESPACES);
    let meta = deployment.meta();
    let entry = map! { "name": meta.name(), "label": meta.labels(), "spec": spec };
    entry.placed(deployment.pos())
}

pub fn permission(account: &str, rules: &[Node]) -> Node {
    map! { "serviceAccountName": account, "rules": rules.to_vec() }
}

pub fn owned_crd(crd: Crd, version: CrdVersion) -> Node {
    let api = crd.api(version);
    let entry = map! { "name": crd.name(), "version": api.version, "kind": api.kind };
    entry.placed(crd.pos())
}

/// Copies an owned API service from the base CSV, and fills in a missing Deployment name or port.
pub fn owned_api_service(given: ApiServiceEntry, deployment: &str, port: Option<i64>) -> Node {
    let mut entry = Node::from(given);
    if given.deployment().is_empty() {
        entry.set("deploymentName", deployment);
    } else if given.deployment() != deployment {
        return entry;
    }
    // Write `containerPort` only if it differs from OLM's default of 443.
    if let Some(port) = port
        && !given.container_port().is_set()
        && port != given.port()
    {
        entry.set("containerPort", port);
    }
    entry
}

pub fn related_image(name: &str, image: impl Into<Node>) -> Node {
    map! { "name": name, "image": image }
}

/// The fields that admission and conversion webhooks share in a CSV's `webhookdefinitions`.
pub struct Endpoint<'a> {
    pub kind: WebhookKind,
    pub pos: Pos,
    pub deployment: &'a str,
    pub container_port: i64,
    pub target_port: Option<PortRef<'a>>,
    pub path: Text<'a>,
    pub review_versions: List<'a, Text<'a>>,
}

impl Endpoint<'_> {
    pub fn admission(&self, webhook: AdmissionWebhook) -> Node {
        let mut definition = self.definition(webhook.name().into());
        for key in ADMISSION_FIELDS {
            let value = &webhook.node()[key];
            if !value.is_null() {
                definition.set(key, value);
            }
        }
        definition
    }

    /// Builds the conversion webhook definition for `crds`, named as operator-sdk would name it.
    pub fn conversion(&self, mut crds: Vec<&str>) -> Node {
        crds.sort_unstable();
        let plurals = crds.iter().map(|name| split_crd_name(name).0);
        let name = format!("c{}.kb.io", plurals.collect::<String>());
        self.definition(name.into()).with("conversionCRDs", crds)
    }

    fn definition(&self, name: Node) -> Node {
        let definition = map! {
            "type": self.kind.type_name(),
            "generateName": name,
            "deploymentName": self.deployment,
            "containerPort": self.container_port,
            "targetPort": self.target_port,
            "webhookPath": self.path,
            "admissionReviewVersions": review_versions(self.review_versions),
            "sideEffects": "None",
        };
        definition.placed(self.pos)
    }
}

/// Returns a webhook's review versions, or operator-sdk's default of `v1beta1` if it lists none.
pub fn review_versions<'a>(given: List<'a, Text<'a>>) -> Node {
    if given.is_empty() {
        vec!["v1beta1"].into()
    } else {
        given.into()
    }
}
