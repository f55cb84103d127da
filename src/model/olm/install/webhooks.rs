//! Generates the webhook configurations and CRD conversion fields that OLM creates from a CSV.

use super::{Install, certificates};
use crate::model::olm::webhook::WebhookDefinition;
use crate::model::olm::{ADMISSION_FIELDS, WebhookKind};
use crate::text::yaml::{Node, map};

pub fn add_configurations(install: &Install, out: &mut Vec<Node>) {
    for webhook in install.csv.webhooks() {
        if !webhook.is_conversion() {
            out.push(configuration(install, webhook));
        }
    }
}

/// Builds the `spec.conversion` that OLM sets on a CRD that this webhook converts.
pub fn conversion(install: &Install, webhook: WebhookDefinition) -> Node {
    let path = webhook.path().get().unwrap_or("/");
    let settings = map! {
        "clientConfig": client_config(install, webhook, path.into()),
        "conversionReviewVersions": webhook.review_versions(),
    };
    map! { "strategy": "Webhook", "webhook": settings }
}

fn configuration(install: &Install, webhook: WebhookDefinition) -> Node {
    let name = webhook.name().or_empty().trim_end_matches('-');
    let kind = match webhook.kind() {
        Some(WebhookKind::Mutating) => "MutatingWebhookConfiguration",
        _ => "ValidatingWebhookConfiguration",
    };

    // OLM v1 sets a namespace on this cluster-scoped object, and the API server ignores it.
    let mut object = install.new_object("admissionregistration.k8s.io/v1", kind, name);
    if install.is_v0() {
        object.set("metadata", map! { "generateName": format!("{name}-") });
    }
    object.set("webhooks", vec![admission_webhook(install, webhook, name)]);
    certificates::request_ca_bundle(install, webhook.deployment().or_empty(), &mut object);
    object
}

fn admission_webhook(install: &Install, webhook: WebhookDefinition, name: &str) -> Node {
    let mut entry = map! {
        "name": name,
        "clientConfig": client_config(install, webhook, webhook.path().into()),
        "admissionReviewVersions": webhook.review_versions(),
    };
    for key in ADMISSION_FIELDS {
        let value = &webhook.node()[key];
        if !value.is_null() {
            entry.set(key, value);
        }
    }
    if webhook.kind() != Some(WebhookKind::Mutating) {
        entry.remove("reinvocationPolicy");
    }
    if !install.watches_all_namespaces() {
        entry.set("namespaceSelector", selector_of(&install.options.targets));
    }
    entry
}

fn client_config(install: &Install, webhook: WebhookDefinition, path: Node) -> Node {
    let service = map! {
        "name": install.service_name(webhook.deployment().or_empty()),
        "namespace": install.namespace(),
        "path": path,
        "port": webhook.port(),
    };
    map! { "service": service }
}

fn selector_of(namespaces: &[String]) -> Node {
    let requirement = map! {
        "key": "kubernetes.io/metadata.name",
        "operator": "In",
        "values": namespaces.to_vec(),
    };
    map! { "matchExpressions": vec![requirement] }
}
