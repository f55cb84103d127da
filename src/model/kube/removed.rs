//! The API versions that Kubernetes has removed.

use super::version::KubeVersion;

/// Returns the Kubernetes version that removed this API, or `None` if the API is not listed here.
pub fn removed_in(api_version: &str, kind: &str) -> Option<KubeVersion> {
    let minor = match api_version {
        "storage.k8s.io/v1beta1" if kind == "CSIStorageCapacity" => 27,
        "autoscaling/v2beta2" => 26,
        "autoscaling/v2beta1"
        | "batch/v1beta1"
        | "discovery.k8s.io/v1beta1"
        | "events.k8s.io/v1beta1"
        | "node.k8s.io/v1beta1"
        | "policy/v1beta1" => 25,
        "admissionregistration.k8s.io/v1beta1" | "networking.k8s.io/v1beta1"
            if kind.ends_with("WebhookConfiguration") || kind.starts_with("Ingress") =>
        {
            22
        }
        "apiextensions.k8s.io/v1beta1"
        | "apiregistration.k8s.io/v1beta1"
        | "authentication.k8s.io/v1beta1"
        | "authorization.k8s.io/v1beta1"
        | "certificates.k8s.io/v1beta1"
        | "coordination.k8s.io/v1beta1"
        | "extensions/v1beta1"
        | "rbac.authorization.k8s.io/v1beta1"
        | "scheduling.k8s.io/v1beta1"
        | "storage.k8s.io/v1beta1" => 22,
        _ => return None,
    };
    Some(KubeVersion::new(1, minor))
}
