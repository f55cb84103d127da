//! The kinds that route calls to a pod: Services, webhooks, APIServices and their certificates.

pub mod admission;
pub mod api_service;
pub mod certificate;
pub mod network_policy;
pub mod service;
