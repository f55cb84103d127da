//! Rules for bundles that install successfully, but then fail at run time or cause harm.

pub mod accounts;
mod bindings;
mod cert_files;
pub mod cert_folders;
mod cert_mounts;
mod certificates;
mod containers;
mod crds;
pub mod deployments;
mod files;
pub mod images;
pub mod leaks;
pub mod lockout;
mod metrics_cert;
mod monitors;
pub mod namespaces;
mod needs;
mod operands;
mod permissions;
mod policies;
mod rights;
mod scheduling;
pub mod secrets;
mod selectors;
pub mod self_made;
pub mod services;
mod watching;
mod webhook_ports;
mod webhook_rules;
mod webhook_switches;

use super::Rule;

pub const RULES: &[&[Rule]] = &[
    deployments::RULES,
    crds::RULES,
    permissions::RULES,
    rights::RULES,
    operands::RULES,
    accounts::RULES,
    bindings::RULES,
    scheduling::RULES,
    selectors::RULES,
    leaks::RULES,
    certificates::RULES,
    cert_mounts::RULES,
    needs::RULES,
    containers::RULES,
    images::RULES,
    cert_files::RULES,
    metrics_cert::RULES,
    self_made::RULES,
    lockout::RULES,
    secrets::RULES,
    services::RULES,
    webhook_ports::RULES,
    webhook_switches::RULES,
    webhook_rules::RULES,
    policies::RULES,
    namespaces::RULES,
    watching::RULES,
    monitors::RULES,
    files::RULES,
];
