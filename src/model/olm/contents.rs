//! The limits on a bundle's contents: the kinds of object that OLM accepts, and the total size.

/// The maximum total bytes of a bundle's manifests, each gzipped and base64-encoded. OLM v0 must
/// fit them all into one ConfigMap.
pub const SIZE_LIMIT: usize = 1 << 20;

/// Whether OLM installs a kind as namespaced or cluster-scoped. `None` if a bundle may not hold it.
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

/// Whether `kind` has the name of a kind that bundles may hold, but is in a different API group.
pub fn is_namesake(group: &str, kind: &str) -> bool {
    home_group(kind).is_some_and(|home| home != group)
}

/// The API group of a kind that bundles may hold.
pub fn home_group(kind: &str) -> Option<&'static str> {
    Some(match kind {
        _ if scope_of(kind).is_none() => return None,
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
    })
}

/// Whether OLM v0 treats this kind name as the built-in kind, ignoring the manifest's API group.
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
