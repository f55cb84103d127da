//! Rules for what OLM rejects or misreads. Rules for OLM v1 alone are in `optional/olm_v1.rs`.

mod add_ons;
mod api_versions;
mod apis;
pub mod conversion;
pub mod crds;
mod csv;
mod examples;
mod metadata;
pub mod objects;
mod openshift;
mod properties;
pub mod schema;
pub mod services;
mod size;
pub mod webhooks;

use super::Rule;

pub const RULES: &[&[Rule]] = &[
    metadata::RULES,
    properties::RULES,
    openshift::RULES,
    objects::RULES,
    api_versions::RULES,
    add_ons::RULES,
    size::RULES,
    schema::RULES,
    csv::RULES,
    crds::RULES,
    apis::RULES,
    examples::RULES,
    webhooks::RULES,
    conversion::RULES,
    services::RULES,
];
