//! Names and limits that OLM fixes.

use std::fmt;

/// Whether a bundle may hold a kind, and if so whether OLM puts it in the install namespace.
pub fn scope_of(kind: &str) -> Option<Scope> {
    match kind {
        "ClusterServiceVersion"
        | "Secret"
        | "ConfigMap"
        | "Service"
        | "ServiceAccount"
        | "Role"
        | "RoleBinding"
        | "PrometheusRule"
        | "ServiceMonitor"
        | "PodMonitor"
        | "PodDisruptionBudget"
        | "NetworkPolicy" => Some(Scope::Namespaced),
        "CustomResourceDefinition"
        | "ClusterRole"
        | "ClusterRoleBinding"
        | "PriorityClass"
        | "VerticalPodAutoscaler"
        | "ConsoleYAMLSample"
        | "ConsoleQuickStart"
        | "ConsoleCLIDownload"
        | "ConsoleLink"
        | "ConsolePlugin" => Some(Scope::Cluster),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Namespaced,
    Cluster,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WebhookKind {
    Validating,
    Mutating,
    Conversion,
}

impl WebhookKind {
    pub const ALL: [WebhookKind; 3] = [WebhookKind::Validating, WebhookKind::Mutating, WebhookKind::Conversion];

    /// The `type` of a webhook definition.
    pub fn type_name(self) -> &'static str {
        match self {
            WebhookKind::Validating => "ValidatingAdmissionWebhook",
            WebhookKind::Mutating => "MutatingAdmissionWebhook",
            WebhookKind::Conversion => "ConversionWebhook",
        }
    }
}

impl fmt::Display for WebhookKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            WebhookKind::Validating => "validating",
            WebhookKind::Mutating => "mutating",
            WebhookKind::Conversion => "conversion",
        })
    }
}

/// The port of a Service that Kubernetes calls when a webhook names none.
pub const SERVICE_PORT: i32 = 443;

pub const ALL_NAMESPACES: &str = "AllNamespaces";
