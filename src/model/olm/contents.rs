//! What a bundle may hold: which kinds, and how much.

/// What a bundle's manifests may come to, each gzipped and in base64: OLM v0 unpacks them into
/// one ConfigMap.
pub const SIZE_LIMIT: usize = 1 << 20;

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
