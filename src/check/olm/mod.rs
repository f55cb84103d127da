//! What OLM refuses.

pub mod csv;
pub mod examples;
pub mod metadata;
pub mod olm_v1;
pub mod schema;
pub mod services;
pub mod size;
pub mod webhooks;
