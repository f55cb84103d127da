//! What things are. Only this layer knows how a field is spelt, and it does no I/O.

pub mod catalog;
pub mod helm;
pub mod known_versions;
pub mod kube;
pub mod olm;
pub mod operatorhub;
pub mod view;
