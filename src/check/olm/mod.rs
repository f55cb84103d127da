//! What OLM refuses or misreads. What only OLM v1 refuses is in `optional/olm_v1.rs`.

mod add_ons;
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

pub const RULES: &[Rule] = &[
    metadata::check_annotations,
    metadata::check_dependencies,
    metadata::check_properties,
    properties::check_values,
    properties::check_own_package,
    openshift::check_max_version,
    objects::check_kinds,
    objects::check_kinds_of_v0,
    add_ons::check_declared,
    objects::check_namesakes,
    objects::check_duplicates,
    objects::check_duplicate_deployments,
    objects::check_account_clashes,
    size::check_size,
    schema::check_fields,
    schema::check_display_name,
    schema::check_strategy,
    schema::check_api_version,
    csv::check_names,
    csv::check_replaces_another,
    csv::check_annotation_case,
    csv::check_copy_marks,
    csv::check_skip_range,
    csv::check_properties_annotation,
    csv::check_min_kube_version,
    csv::check_release,
    csv::check_install_modes,
    csv::check_related_images,
    crds::check_owned_are_shipped,
    crds::check_shipped_are_owned,
    apis::check_owned_are_served,
    apis::check_required,
    apis::check_api_services,
    apis::check_api_service_kinds,
    examples::check_examples,
    webhooks::check_deployments_exist,
    webhooks::check_duplicates,
    webhooks::check_duplicates_across_types,
    webhooks::check_wide_rules,
    webhooks::check_rules_on_olm,
    conversion::check_install_mode,
    conversion::check_converted_crds,
    services::check_port_conflicts,
    services::check_api_service_ports,
    services::check_names,
];
