//! What installs, and then cannot work or does harm.

pub mod accounts;
mod bindings;
pub mod cert_files;
pub mod cert_folders;
mod certificates;
pub mod deployments;
mod files;
pub mod leaks;
pub mod lockout;
pub mod namespaces;
mod operands;
mod permissions;
mod scheduling;
pub mod secrets;
pub mod self_made;
pub mod services;

use super::Rule;

pub const RULES: &[Rule] = &[
    deployments::check_operator_exists,
    deployments::check_accounts_exist,
    permissions::check_cluster_resources,
    operands::check_promotion,
    deployments::check_image_variables,
    accounts::check_old_field,
    bindings::check_fixed_namespaces,
    scheduling::check_beside_servers,
    leaks::check_manifests,
    leaks::check_csv,
    leaks::check_credentials,
    leaks::check_parameters,
    certificates::check_mounts,
    cert_files::check_keys,
    cert_files::check_files,
    self_made::check_servers,
    lockout::check_own_pods,
    secrets::check_sources,
    secrets::check_olms,
    services::check_named_ports,
    services::check_match_labels,
    services::check_shared_selectors,
    services::check_taken_names,
    services::check_conversions,
    accounts::check_default_account,
    namespaces::check_parameters,
    files::check_names,
];
