//! The built-in kinds that bundlesmith knows, each paired with its type in k8s-openapi.

use k8s_openapi::Resource;
use k8s_openapi::api::admissionregistration::v1 as admission;
use k8s_openapi::api::{apps, core, networking, policy, rbac, scheduling};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions;
use k8s_openapi::kube_aggregator::pkg::apis::apiregistration;
use schemars::{JsonSchema, Schema, SchemaGenerator};

use crate::model::kube::kind::Kind;
use crate::openapi;

pub struct BuiltInKind {
    kind: Kind,
    group: &'static str,
    version: &'static str,
    name: &'static str,
    /// Such as `io.k8s.api.apps.v1.Deployment`.
    openapi_name: String,
    /// Adds the schemas of the kind, and of every type inside it, to a generator.
    pub add_schemas: fn(&mut SchemaGenerator) -> Schema,
}

impl BuiltInKind {
    fn new<T: Resource + JsonSchema>(kind: Kind) -> BuiltInKind {
        BuiltInKind {
            kind,
            group: T::GROUP,
            version: T::VERSION,
            name: T::KIND,
            openapi_name: T::schema_name().into_owned(),
            add_schemas: SchemaGenerator::subschema_for::<T>,
        }
    }

    /// The type in `fields.txt` that bundlesmith decodes this kind with, if it decodes the kind.
    pub fn table_name(&self) -> Option<&'static str> {
        let rewritten = self.kind.type_name(self.version);
        rewritten.or(self.kind.copied_type_name())
    }
}

pub fn built_in_kinds() -> Vec<BuiltInKind> {
    vec![
        BuiltInKind::new::<admission::MutatingWebhookConfiguration>(Kind::MutatingWebhooks),
        BuiltInKind::new::<admission::ValidatingWebhookConfiguration>(Kind::ValidatingWebhooks),
        BuiltInKind::new::<apiextensions::v1::CustomResourceDefinition>(Kind::Crd),
        BuiltInKind::new::<apiregistration::v1::APIService>(Kind::ApiService),
        BuiltInKind::new::<apps::v1::Deployment>(Kind::Deployment),
        BuiltInKind::new::<core::v1::ConfigMap>(Kind::ConfigMap),
        BuiltInKind::new::<core::v1::Namespace>(Kind::Namespace),
        BuiltInKind::new::<core::v1::Secret>(Kind::Secret),
        BuiltInKind::new::<core::v1::Service>(Kind::Service),
        BuiltInKind::new::<core::v1::ServiceAccount>(Kind::ServiceAccount),
        BuiltInKind::new::<networking::v1::NetworkPolicy>(Kind::NetworkPolicy),
        BuiltInKind::new::<policy::v1::PodDisruptionBudget>(Kind::DisruptionBudget),
        BuiltInKind::new::<rbac::v1::ClusterRole>(Kind::ClusterRole),
        BuiltInKind::new::<rbac::v1::ClusterRoleBinding>(Kind::ClusterRoleBinding),
        BuiltInKind::new::<rbac::v1::Role>(Kind::Role),
        BuiltInKind::new::<rbac::v1::RoleBinding>(Kind::RoleBinding),
        BuiltInKind::new::<scheduling::v1::PriorityClass>(Kind::PriorityClass),
    ]
}

#[test]
fn each_kind_is_recognised_by_its_group_and_name() {
    for built_in in built_in_kinds() {
        assert_eq!(Kind::of(built_in.group, built_in.name), built_in.kind);
    }
}

#[test]
fn each_kind_is_decoded_with_its_own_type() {
    let mut not_decoded = Vec::new();
    for built_in in built_in_kinds() {
        match built_in.table_name() {
            Some(name) => assert_eq!(name, openapi::table_name(&built_in.openapi_name)),
            None => not_decoded.push(built_in.kind),
        }
    }
    assert_eq!(not_decoded, [Kind::ApiService, Kind::Namespace]);
}
