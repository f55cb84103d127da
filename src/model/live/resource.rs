//! The types of object that an install reads or writes.

use super::Live;
use crate::model::kube::crd::Crd;
use crate::text::yaml::{Node, map};

const RBAC: &str = "rbac.authorization.k8s.io/v1";
const ADMISSION: &str = "admissionregistration.k8s.io/v1";
const OLM_V0: &str = "operators.coreos.com/v1alpha1";
const OLM_V1: &str = "olm.operatorframework.io/v1";

pub const NAMESPACE: Resource = Resource::new("v1", "Namespace");
pub const POD: Resource = Resource::new("v1", "Pod");
pub const EVENT: Resource = Resource::new("v1", "Event");
pub const SECRET: Resource = Resource::new("v1", "Secret");
pub const CONFIG_MAP: Resource = Resource::new("v1", "ConfigMap");
pub const SERVICE: Resource = Resource::new("v1", "Service");
pub const ACCOUNT: Resource = Resource::new("v1", "ServiceAccount");
pub const DEPLOYMENT: Resource = Resource::new("apps/v1", "Deployment");
pub const REPLICA_SET: Resource = Resource::new("apps/v1", "ReplicaSet");
pub const JOB: Resource = Resource::new("batch/v1", "Job");
pub const LEASE: Resource = Resource::new("coordination.k8s.io/v1", "Lease");
pub const ROLE: Resource = Resource::new(RBAC, "Role");
pub const ROLE_BINDING: Resource = Resource::new(RBAC, "RoleBinding");
pub const CLUSTER_ROLE: Resource = Resource::new(RBAC, "ClusterRole");
pub const CLUSTER_ROLE_BINDING: Resource = Resource::new(RBAC, "ClusterRoleBinding");
pub const CRD: Resource = Resource::new("apiextensions.k8s.io/v1", "CustomResourceDefinition");
pub const VALIDATING_WEBHOOKS: Resource =
    Resource::new(ADMISSION, "ValidatingWebhookConfiguration");
pub const MUTATING_WEBHOOKS: Resource = Resource::new(ADMISSION, "MutatingWebhookConfiguration");
pub const CERTIFICATE: Resource = Resource::new("cert-manager.io/v1", "Certificate");
pub const CATALOG_SOURCE: Resource = Resource::new(OLM_V0, "CatalogSource");
pub const SUBSCRIPTION: Resource = Resource::new(OLM_V0, "Subscription");
pub const INSTALL_PLAN: Resource = Resource::new(OLM_V0, "InstallPlan");
pub const CSV: Resource = Resource::new(OLM_V0, "ClusterServiceVersion");
pub const OPERATOR_GROUP: Resource = Resource::new("operators.coreos.com/v1", "OperatorGroup");
pub const OPERATOR: Resource = Resource::new("operators.coreos.com/v1", "Operator");
pub const CLUSTER_CATALOG: Resource = Resource::new(OLM_V1, "ClusterCatalog");
pub const CLUSTER_EXTENSION: Resource = Resource::new(OLM_V1, "ClusterExtension");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resource<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    /// The name in URLs and roles. `None` if it is the kind's regular plural.
    pub plural: Option<&'a str>,
}

impl<'a> Resource<'a> {
    pub const fn new(api_version: &'a str, kind: &'a str) -> Resource<'a> {
        Resource {
            api_version,
            kind,
            plural: None,
        }
    }

    pub fn of(object: Live<'a>) -> Resource<'a> {
        Resource::new(object.api_version().or_empty(), object.kind().or_empty())
    }

    /// The resources that `crd` defines, in one of its versions.
    pub fn custom(crd: Crd<'a>, api_version: &'a str) -> Resource<'a> {
        Resource {
            api_version,
            kind: crd.kind().or_empty(),
            plural: crd.names().plural().get(),
        }
    }

    pub fn group_and_version(self) -> (&'a str, &'a str) {
        self.api_version
            .split_once('/')
            .unwrap_or(("", self.api_version))
    }

    /// Creates an object of this type that has only a name.
    pub fn object(self, name: &str, namespace: Option<&str>) -> Node {
        map! {
            "apiVersion": self.api_version,
            "kind": self.kind,
            "metadata": map! { "name": name, "namespace": namespace },
        }
    }
}
