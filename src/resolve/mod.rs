//! Follows the references between objects: webhook to Deployment, account to rules.

pub mod certificates;
pub mod hooks;
pub mod images;
pub mod permissions;
pub mod selector;
pub mod webhooks;
pub mod workloads;
