//! The kinds of Kubernetes object that bundlesmith recognizes.

const ADMISSION: &str = "admissionregistration.k8s.io";
const RBAC: &str = "rbac.authorization.k8s.io";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Csv,
    Crd,
    Deployment,
    Service,
    ServiceAccount,
    Role,
    ClusterRole,
    RoleBinding,
    ClusterRoleBinding,
    ValidatingWebhooks,
    MutatingWebhooks,
    ApiService,
    Scorecard,
    Secret,
    ConfigMap,
    DisruptionBudget,
    PriorityClass,
    NetworkPolicy,
    Namespace,
    Certificate,
    Issuer,
    ClusterIssuer,
    Other,
}

impl Kind {
    pub fn of(group: &str, kind: &str) -> Kind {
        match (group, kind) {
            ("apiextensions.k8s.io", "CustomResourceDefinition") => Kind::Crd,
            ("apps", "Deployment") => Kind::Deployment,
            ("", "Service") => Kind::Service,
            ("", "ServiceAccount") => Kind::ServiceAccount,
            (RBAC, "Role") => Kind::Role,
            (RBAC, "ClusterRole") => Kind::ClusterRole,
            (RBAC, "RoleBinding") => Kind::RoleBinding,
            (RBAC, "ClusterRoleBinding") => Kind::ClusterRoleBinding,
            (ADMISSION, "ValidatingWebhookConfiguration") => Kind::ValidatingWebhooks,
            (ADMISSION, "MutatingWebhookConfiguration") => Kind::MutatingWebhooks,
            ("apiregistration.k8s.io", "APIService") => Kind::ApiService,
            ("", "Secret") => Kind::Secret,
            ("", "ConfigMap") => Kind::ConfigMap,
            ("policy", "PodDisruptionBudget") => Kind::DisruptionBudget,
            ("scheduling.k8s.io", "PriorityClass") => Kind::PriorityClass,
            ("networking.k8s.io", "NetworkPolicy") => Kind::NetworkPolicy,
            ("", "Namespace") => Kind::Namespace,
            ("operators.coreos.com", "ClusterServiceVersion") => Kind::Csv,
            ("scorecard.operatorframework.io", "Configuration") => Kind::Scorecard,
            ("cert-manager.io" | "certmanager.k8s.io", "Certificate") => Kind::Certificate,
            ("cert-manager.io" | "certmanager.k8s.io", "Issuer") => Kind::Issuer,
            ("cert-manager.io" | "certmanager.k8s.io", "ClusterIssuer") => Kind::ClusterIssuer,
            _ => Kind::Other,
        }
    }

    /// The `fields.txt` type used to normalize this kind, or `None` if it is copied unchanged.
    pub fn type_name(self, version: &str) -> Option<&'static str> {
        Some(match self {
            Kind::Csv => "olm.ClusterServiceVersion",
            Kind::Crd if version == "v1beta1" => "crdbeta.CustomResourceDefinition",
            Kind::Crd => "crd.CustomResourceDefinition",
            Kind::Deployment => "apps.Deployment",
            Kind::Service => "core.Service",
            Kind::ServiceAccount => "core.ServiceAccount",
            Kind::Role => "rbac.Role",
            Kind::ClusterRole => "rbac.ClusterRole",
            Kind::RoleBinding => "rbac.RoleBinding",
            Kind::ClusterRoleBinding => "rbac.ClusterRoleBinding",
            Kind::ValidatingWebhooks => "admission.ValidatingConfiguration",
            Kind::MutatingWebhooks => "admission.MutatingConfiguration",
            Kind::Scorecard => "scorecard.Configuration",
            _ => return None,
        })
    }

    /// The `fields.txt` type used to validate a built-in kind whose objects are copied unchanged.
    pub fn copied_type_name(self) -> Option<&'static str> {
        Some(match self {
            Kind::ConfigMap => "core.ConfigMap",
            Kind::Secret => "core.Secret",
            Kind::DisruptionBudget => "policy.PodDisruptionBudget",
            Kind::PriorityClass => "scheduling.PriorityClass",
            Kind::NetworkPolicy => "networking.NetworkPolicy",
            _ => return None,
        })
    }

    pub fn is_role(self) -> bool {
        matches!(self, Kind::Role | Kind::ClusterRole)
    }

    pub fn is_webhooks(self) -> bool {
        matches!(self, Kind::ValidatingWebhooks | Kind::MutatingWebhooks)
    }

    pub fn is_binding(self) -> bool {
        matches!(self, Kind::RoleBinding | Kind::ClusterRoleBinding)
    }
}
