//! Follows the references between objects: webhook to Deployment, account to rules.

pub mod certificates;
pub mod images;
pub mod permissions;
pub mod webhooks;
