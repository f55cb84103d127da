//! Rules that find what the Kubernetes API server would reject when a bundle is installed.

pub mod cel;
pub mod conform;
mod constraints;
mod crds;
mod data;
pub mod deployments;
mod lifecycle;
mod network_policies;
mod objects;
mod permissions;
mod pod;
mod refusals;
mod services;
mod shipped;
mod webhooks;
mod wildcards;

use super::Rule;

pub const RULES: &[&[Rule]] = &[
    objects::RULES,
    lifecycle::RULES,
    shipped::RULES,
    permissions::RULES,
    deployments::RULES,
    pod::features::RULES,
    crds::names::RULES,
    crds::clashes::RULES,
    crds::versions::RULES,
    crds::paths::RULES,
    crds::conversion::RULES,
    crds::size::RULES,
    crds::schema::RULES,
    cel::RULES,
    webhooks::RULES,
];
