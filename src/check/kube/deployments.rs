//! The CSV's Deployments, which the API server checks only when OLM creates them.

use std::collections::HashSet;

use super::constraints;
use super::refusals::Refusals;
use crate::finding::{Code, Finding};
use crate::model::kube::container::{Container, Mount};
use crate::model::kube::names::Form;
use crate::model::kube::volume::Volume;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::{is_cert_path, is_cert_volume};

pub fn check_names(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        let name = deployment.name();
        if !Form::Subdomain.allows(name.or_empty()) {
            findings.push(Form::Subdomain.refusal(name, "Deployment", name));
        }
    }
}

pub fn check_specs(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        let owner = format!("Deployment `{}`", deployment.name());
        let refusals = &mut Refusals::new(Code::DeploymentInvalid, owner, findings);
        let spec = deployment.spec();
        constraints::check(spec.node(), spec, "apps.DeploymentSpec", refusals);
    }
}

pub fn check_selectors(bundle: &Bundle, findings: &mut Vec<Finding>) {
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

pub fn check_containers(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for deployment in bundle.csv().deployments() {
        for container in deployment.pod().all_containers() {
            let name = container.name();
            if !Form::DnsLabel.allows(name.or_empty()) {
                findings.push(Form::DnsLabel.refusal(name, "container", name));
            }
            if container.image().or_empty().trim().is_empty() {
                let owner = deployment.name();
                let cause = format!("container `{name}` of Deployment `{owner}` has no image");
                findings.push(Code::DeploymentInvalid.at(name, cause).help("add `image`"));
            }
        }
    }
}

pub fn check_mounts(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let servers = csv.servers();
    let server_names: HashSet<_> = servers.iter().map(|it| it.deployment.name()).collect();
    let has_api_services = !csv.api_services().is_empty();

    for deployment in csv.deployments() {
        let name = deployment.name();
        let pod = deployment.pod();
        let volumes: HashSet<_> = pod.volumes().iter().map(Volume::name).collect();
        let may_get_certificate = has_api_services || server_names.contains(&name);

        for mount in pod.all_containers().flat_map(Container::mounts) {
            let volume = mount.name();
            if volumes.contains(&volume) || (may_get_certificate && is_for_certificate(mount)) {
                continue;
            }
            let cause =
                format!("Deployment `{name}` mounts `{volume}`, which is not among its volumes");
            let fix = "add the volume, or remove the mount";
            findings.push(Code::DeploymentInvalid.at(volume, cause).help(fix));
        }
    }
}

/// OLM supplies the volume of such a mount.
fn is_for_certificate(mount: Mount) -> bool {
    is_cert_volume(mount.name().or_empty()) || is_cert_path(mount.path().or_empty())
}
