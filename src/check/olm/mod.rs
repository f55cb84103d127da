//! What OLM refuses.

pub mod csv;
pub mod examples;
pub mod metadata;
pub mod schema;
pub mod services;
pub mod size;
pub mod webhooks;
