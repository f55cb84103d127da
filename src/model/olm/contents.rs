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

/// Whether a kind only shares its name with one that a bundle may hold.
pub fn is_namesake(group: &str, kind: &str) -> bool {
    let home = match kind {
        _ if scope_of(kind).is_none() => return false,
        "ClusterServiceVersion" => "operators.coreos.com",
        "CustomResourceDefinition" => "apiextensions.k8s.io",
        "Role" | "RoleBinding" | "ClusterRole" | "ClusterRoleBinding" => {
            "rbac.authorization.k8s.io"
        }
        "PrometheusRule" | "ServiceMonitor" | "PodMonitor" => "monitoring.coreos.com",
        "PodDisruptionBudget" => "policy",
        "NetworkPolicy" => "networking.k8s.io",
        "PriorityClass" => "scheduling.k8s.io",
        "VerticalPodAutoscaler" => "autoscaling.k8s.io",
        _ if kind.starts_with("Console") => "console.openshift.io",
        _ => "",
    };
    group != home
}

/// Whether OLM v0 creates the built-in kind of this name, whatever group a manifest gives.
pub fn is_known_by_name(kind: &str) -> bool {
    let is_of_core = matches!(kind, "Secret" | "ConfigMap" | "Service" | "ServiceAccount");
    is_of_core
        || matches!(
            kind,
            "Role" | "RoleBinding" | "ClusterRole" | "ClusterRoleBinding"
        )
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Namespaced,
    Cluster,
}
