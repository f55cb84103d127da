//! Checks the CSV's Deployments, which the API server validates only when OLM creates them.

use std::collections::HashSet;

use super::refusals::Refusals;
use super::{constraints, pod};
use crate::check::Rule;
use crate::finding::{Code, Finding};
use crate::model::kube::constraints::pod::syntax::percentage;
use crate::model::kube::syntax::names::Form;
use crate::model::kube::workload::container::{Container, Mount};
use crate::model::kube::workload::deployment::DeploymentSpec;
use crate::model::kube::workload::volume::Volume;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::{OlmVersion, is_cert_path, is_cert_volume};
use crate::model::view::Any;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_names).stops_render(&OlmVersion::BOTH),
    Rule::seen_at_install(check_specs),
    Rule::seen_at_install(check_selectors),
    Rule::seen_at_install(check_containers),
    Rule::seen_at_install(check_mounts),
];

const DEFAULT_DEADLINE_SECONDS: i64 = 600;

fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        let name = deployment.name();
        if !Form::Subdomain.allows(name.or_empty()) {
            findings.push(Form::Subdomain.refusal(name, "Deployment", name));
        }
    }
}

fn check_specs(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        let owner = format!("Deployment `{}`", deployment.name());
        let spec = deployment.spec();
        let earlier = findings.len();

        let refusals = &mut Refusals::new(Code::DeploymentInvalid, &owner, findings);
        constraints::check(spec.node(), spec, "apps.DeploymentSpec", refusals);
        check_rollout_can_start(spec, refusals);
        check_deadline(spec, refusals);
        pod::check(spec.pod(), refusals);
        pod::features::check_gated_fields(spec.pod(), bundle.kube_target(), refusals);

        // Check the pods only if the Deployment is valid, since a rejected Deployment creates none.
        if findings.len() == earlier {
            let pods = format!("the pods of {owner}");
            let refusals = &mut Refusals::new(Code::PodRefused, pods, findings);
            pod::created::check(spec.pod(), refusals);
        }
    }
}

fn check_rollout_can_start(spec: DeploymentSpec, refusals: &mut Refusals) {
    let is_zero = |it: Any| it.node().int() == Some(0) || percentage(it.node().str()) == Some(0.0);
    if is_zero(spec.max_surge()) && is_zero(spec.max_unavailable()) {
        let fault = "`maxSurge` and `maxUnavailable` are both zero, so no pod could be replaced";
        refusals.add(spec.max_unavailable(), fault, "raise one of them");
    }
}

fn check_deadline(spec: DeploymentSpec, refusals: &mut Refusals) {
    let deadline = spec.progress_deadline_seconds();
    let allowed = deadline.get().unwrap_or(DEFAULT_DEADLINE_SECONDS);
    let needed = spec.min_ready_seconds().get().unwrap_or_default();
    if allowed <= needed {
        let place = deadline.if_set().unwrap_or(spec.min_ready_seconds());
        let fault = format!(
            "`progressDeadlineSeconds` is {allowed}, and not over `minReadySeconds` of {needed}"
        );
        let fix = format!("set `progressDeadlineSeconds` above {needed}");
        refusals.add(place, fault, fix);
    }
}

fn check_selectors(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        let Some(selector) = deployment.spec().selector().if_set() else {
            continue;
        };
        if selector.is_empty() || !selector.matches(deployment.pod().labels()) {
            let name = deployment.name();
            let cause = format!("the selector of Deployment `{name}` does not select its own pods");
            let fix = "give the pod template the selector's labels";
            findings.push(Code::DeploymentInvalid.at(selector, cause).help(fix));
        }
    }
}

fn check_containers(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        for container in deployment.pod().all_containers() {
            let name = container.name();
            if !Form::DnsLabel.allows(name.or_empty()) {
                findings.push(Form::DnsLabel.refusal(name, "container", name));
            }
            if container.image().is_empty() {
                let owner = deployment.name();
                let cause = format!("container `{name}` of Deployment `{owner}` has no image");
                findings.push(Code::DeploymentInvalid.at(name, cause).help("add `image`"));
            }
        }
    }
}

fn check_mounts(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let servers = csv.servers();
    let server_names: HashSet<_> = servers.iter().map(|it| it.deployment.name()).collect();

    for deployment in csv.deployments() {
        let name = deployment.name();
        let pod = deployment.pod();
        let volumes: HashSet<_> = pod.volumes().iter().map(Volume::name).collect();
        let is_server = server_names.contains(&name);

        let mut mounts = Vec::from_iter(pod.containers().iter().flat_map(Container::mounts));
        // Skip mounts at OLM's certificate paths: OLM replaces them, except in init containers.
        mounts.retain(|mount| !(is_server && is_cert_path(mount.path().or_empty())));
        mounts.extend(pod.init_containers().iter().flat_map(Container::mounts));

        for volume in mounts.into_iter().map(Mount::name) {
            if volumes.contains(&volume) || (is_server && is_cert_volume(volume.or_empty())) {
                continue;
            }
            let cause =
                format!("Deployment `{name}` mounts `{volume}`, which is not among its volumes");
            let fix = "add the volume, or remove the mount";
            findings.push(Code::DeploymentInvalid.at(volume, cause).help(fix));
        }
    }
}
