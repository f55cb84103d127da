//! The API groups that a cluster has without any operator.

const KUBERNETES: &[&str] = &[
    "",
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "apps",
    "authentication.k8s.io",
    "authorization.k8s.io",
    "autoscaling",
    "batch",
    "certificates.k8s.io",
    "coordination.k8s.io",
    "discovery.k8s.io",
    "events.k8s.io",
    "extensions",
    "flowcontrol.apiserver.k8s.io",
    "internal.apiserver.k8s.io",
    "networking.k8s.io",
    "node.k8s.io",
    "policy",
    "rbac.authorization.k8s.io",
    "resource.k8s.io",
    "scheduling.k8s.io",
    "storage.k8s.io",
    "storagemigration.k8s.io",
];

/// The groups that come with OLM, or that a cluster's administrator adds for many programs to share.
const SHARED: &[&str] = &[
    "gateway.networking.k8s.io",
    "metrics.k8s.io",
    "operators.coreos.com",
    "packages.operators.coreos.com",
];

/// The resources of the core group, whose name is empty.
const CORE_RESOURCES: &[&str] = &[
    "bindings",
    "componentstatuses",
    "configmaps",
    "endpoints",
    "events",
    "limitranges",
    "namespaces",
    "nodes",
    "persistentvolumeclaims",
    "persistentvolumes",
    "pods",
    "podtemplates",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "serviceaccounts",
    "services",
];

pub fn is_core_resource(plural: &str) -> bool {
    CORE_RESOURCES.contains(&plural)
}

pub fn is_kubernetes_group(group: &str) -> bool {
    KUBERNETES.contains(&group)
}

/// Whether an API group is Kubernetes', OpenShift's or a shared one, or is the wildcard.
pub fn is_platform_group(group: &str) -> bool {
    group == "*"
        || is_kubernetes_group(group)
        || SHARED.contains(&group)
        || group.ends_with(".openshift.io")
}
