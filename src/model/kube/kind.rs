//! The kinds that bundlesmith reasons about.

use k8s_openapi::Resource;
use k8s_openapi::api::admissionregistration::v1::{
    MutatingWebhookConfiguration as Mutating, ValidatingWebhookConfiguration as Validating,
};
use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{ConfigMap, Namespace, Secret, Service, ServiceAccount};
use k8s_openapi::api::networking::v1::NetworkPolicy;
use k8s_openapi::api::policy::v1::PodDisruptionBudget;
use k8s_openapi::api::rbac::v1::{ClusterRole, ClusterRoleBinding, Role, RoleBinding};
use k8s_openapi::api::scheduling::v1::PriorityClass;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition as Crd;
use k8s_openapi::kube_aggregator::pkg::apis::apiregistration::v1::APIService;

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
            (Crd::GROUP, Crd::KIND) => Kind::Crd,
            (Deployment::GROUP, Deployment::KIND) => Kind::Deployment,
            (Service::GROUP, Service::KIND) => Kind::Service,
            (ServiceAccount::GROUP, ServiceAccount::KIND) => Kind::ServiceAccount,
            (Role::GROUP, Role::KIND) => Kind::Role,
            (ClusterRole::GROUP, ClusterRole::KIND) => Kind::ClusterRole,
            (RoleBinding::GROUP, RoleBinding::KIND) => Kind::RoleBinding,
            (ClusterRoleBinding::GROUP, ClusterRoleBinding::KIND) => Kind::ClusterRoleBinding,
            (Validating::GROUP, Validating::KIND) => Kind::ValidatingWebhooks,
            (Mutating::GROUP, Mutating::KIND) => Kind::MutatingWebhooks,
            (APIService::GROUP, APIService::KIND) => Kind::ApiService,
            (Secret::GROUP, Secret::KIND) => Kind::Secret,
            (ConfigMap::GROUP, ConfigMap::KIND) => Kind::ConfigMap,
            (PodDisruptionBudget::GROUP, PodDisruptionBudget::KIND) => Kind::DisruptionBudget,
            (PriorityClass::GROUP, PriorityClass::KIND) => Kind::PriorityClass,
            (NetworkPolicy::GROUP, NetworkPolicy::KIND) => Kind::NetworkPolicy,
            (Namespace::GROUP, Namespace::KIND) => Kind::Namespace,
            ("operators.coreos.com", "ClusterServiceVersion") => Kind::Csv,
            ("scorecard.operatorframework.io", "Configuration") => Kind::Scorecard,
            ("cert-manager.io" | "certmanager.k8s.io", "Certificate") => Kind::Certificate,
            ("cert-manager.io" | "certmanager.k8s.io", "Issuer") => Kind::Issuer,
            ("cert-manager.io" | "certmanager.k8s.io", "ClusterIssuer") => Kind::ClusterIssuer,
            _ => Kind::Other,
        }
    }

    /// The kind's type in `fields.txt`. A kind without one is copied as it is.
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

    /// The type in `fields.txt` of a built-in kind that is copied as it is.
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
