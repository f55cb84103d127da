//! The API server's checks that involve several fields of a pod template. The constraints on single
//! fields are in `model/kube/constraints/pod/`.

mod annotations;
mod containers;
pub mod created;
pub mod features;
mod resources;
mod selectors;
mod volumes;

use super::refusals::Refusals;
use crate::model::kube::workload::pod::Pod;

const RULES: &[fn(Pod, &mut Refusals)] = &[
    annotations::check_profiles,
    annotations::check_profiles_agree,
    annotations::check_deletion_cost,
    annotations::check_mirror,
    annotations::check_tolerations,
    containers::check_names_differ,
    containers::check_host_ports,
    containers::check_host_network_ports,
    containers::check_sleeps,
    containers::check_host_processes,
    resources::check_amounts,
    resources::check_claims,
    resources::check_pod_budget,
    selectors::check_label_keys,
    volumes::check_propagation,
    volumes::check_devices,
    volumes::check_projected_paths,
    volumes::check_claim_templates,
    volumes::check_flex_options,
    volumes::check_iscsi_names,
    check_search_domains,
];

pub fn check(pod: Pod, refusals: &mut Refusals) {
    for rule in RULES {
        rule(pod, refusals);
    }
}

fn check_search_domains(pod: Pod, refusals: &mut Refusals) {
    const LIMIT: usize = 2048;
    let domains = pod.search_domains();
    let length = Vec::from_iter(domains.strs()).join(" ").len();
    if length > LIMIT {
        let fault = format!("`dnsConfig.searches` comes to {length} characters");
        refusals.add(domains, fault, format!("use at most {LIMIT}"));
    }
}
