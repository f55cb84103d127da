//! The data model: Kubernetes objects, bundles and catalogs. It holds the field names, and no I/O.

pub mod catalog;
pub mod helm;
pub mod known_versions;
pub mod kube;
pub mod kustomize;
pub mod live;
pub mod olm;
pub mod operatorhub;
pub mod view;
