//! Resolves references between objects: webhook to Deployment, account to rules, volume to Secret.

mod aggregation;
pub mod api_services;
pub mod backend;
pub mod caller;
pub mod certificates;
mod follow;
pub mod images;
pub mod own_secrets;
pub mod permissions;
pub mod portable;
pub mod serving;
pub mod webhooks;
