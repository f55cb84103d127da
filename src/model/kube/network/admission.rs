//! Webhook configurations, and how the API server reaches a webhook.

use crate::model::kube::selector::Selector;
use crate::model::kube::syntax::names::is_subdomain;
use crate::model::view::{Any, Int, List, Text, objects, views};

/// The default port of controller-runtime's webhook server.
pub const DEFAULT_WEBHOOK_PORT: i64 = 9443;

objects! {
    WebhookConfiguration[ValidatingWebhooks, MutatingWebhooks] in "admission.MutatingConfiguration" {
        webhooks: List<AdmissionWebhook> = "webhooks";
    }
}

views! {
    AdmissionWebhook in "admission.MutatingWebhook" {
        name: Text = "name";
        client: Client = "clientConfig";
        review_versions: List<Text> = "admissionReviewVersions";
        rules: List<WebhookRule> = "rules";
        match_conditions: List<Any> = "matchConditions";
        namespace_selector: Selector = "namespaceSelector";
        object_selector: Selector = "objectSelector";
        side_effects: Text = "sideEffects";
    }

    WebhookRule in "admission.RuleWithOperations" {
        groups: List<Text> = "apiGroups";
        versions: List<Text> = "apiVersions";
        operations: List<Text> = "operations";
        resources: List<Text> = "resources";
        scope: Text = "scope";
    }

    /// The `clientConfig` of an admission or conversion webhook: its Service or URL, and its CA.
    Client in "admission.ClientConfig" {
        service: ServiceRef = "service";
        url: Text = "url";
        ca_bundle: Text = "caBundle";
    }

    ServiceRef in "crd.ServiceReference" {
        name: Text = "name";
        namespace: Text = "namespace";
        path: Text = "path";
        port: Int = "port";
    }
}

impl WebhookRule<'_> {
    /// Whether this rule matches the creation of the given namespaced `v1` resource.
    pub fn covers_creating(self, group: &str, resource: &str) -> bool {
        self.covers("CREATE", group, resource)
    }

    /// Whether this rule matches a request for a namespaced `v1` resource, or for a subresource
    /// such as `pods/status`. `pods/*` matches `pods` too, while `*` matches no subresource.
    pub fn covers(self, operation: &str, group: &str, resource: &str) -> bool {
        let (plural, subresource) = split_resource(resource);
        let mut entries = self.resources().strs().map(split_resource);
        entries
            .any(|entry| [plural, "*"].contains(&entry.0) && [subresource, "*"].contains(&entry.1))
            && self.groups().covers(group)
            && self.versions().covers("v1")
            && self.operations().covers(operation)
            && self.scope() != "Cluster"
    }
}

/// Splits `pods/status` into the resource and the subresource, which is empty if there is none.
pub fn split_resource(entry: &str) -> (&str, &str) {
    entry.split_once('/').unwrap_or((entry, ""))
}

/// Whether a webhook's list of review versions has one that the API server supports.
pub fn has_review_version<'a>(versions: List<'a, Text<'a>>) -> bool {
    versions.contains("v1") || versions.contains("v1beta1")
}

/// Whether the API server accepts `path` as a webhook's `clientConfig.service.path`.
pub fn is_webhook_path(path: &str) -> bool {
    match path.strip_prefix('/') {
        Some(parts) => parts.split_terminator('/').all(is_subdomain),
        None => path.is_empty(),
    }
}
