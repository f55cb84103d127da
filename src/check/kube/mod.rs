//! What the API server refuses.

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

pub const RULES: &[Rule] = &[
    objects::check_names,
    objects::check_name_prefixes,
    objects::check_labels,
    objects::check_annotations,
    lifecycle::check_finalizers,
    lifecycle::check_owners,
    lifecycle::check_counters,
    shipped::check_objects,
    permissions::check_accounts,
    permissions::check_csv_rules,
    deployments::check_names,
    deployments::check_specs,
    deployments::check_selectors,
    deployments::check_containers,
    deployments::check_mounts,
    pod::features::check_restart_policies,
    crds::names::check_names,
    crds::names::check_kinds,
    crds::names::check_scope,
    crds::names::check_protected_groups,
    crds::clashes::check_clashes,
    crds::versions::check_versions,
    crds::versions::check_deprecation_warnings,
    crds::versions::check_pruning,
    crds::paths::check_columns,
    crds::paths::check_scales,
    crds::paths::check_selectable_fields,
    crds::paths::check_shared_selectable_fields,
    crds::conversion::check_conversion,
    crds::size::check_sizes,
    crds::schema::check_schemas,
    cel::check_rules,
    webhooks::check_names,
    webhooks::check_types,
    webhooks::check_ranges,
    webhooks::check_paths,
    webhooks::check_review_versions,
    webhooks::check_policies,
    webhooks::check_matching,
];
