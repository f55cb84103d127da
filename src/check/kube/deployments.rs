//! Rules for the CSV's Deployments, which the API server checks only when OLM creates them.

use std::collections::HashSet;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use crate::check::repeats;
use crate::finding::{Finding, list, say};
use crate::model::kube::old_selector::satisfies;
use crate::model::kube::{names, pod};
use crate::model::olm;
use crate::model::olm::bundle::Bundle;

pub fn names(bundle: &Bundle, out: &mut Vec<Finding>) {
    let deployments = bundle.csv.deployments();
    if deployments.is_empty() {
        out.push(say::no_deployment(bundle.csv.name_pos()));
    }
    for deployment in deployments
        .iter()
        .filter(|deployment| !names::is_subdomain(deployment["name"].str()))
    {
        out.push(say::name_invalid(
            deployment.pos_of("name"),
            "Deployment",
            deployment["name"].str(),
            say::SUBDOMAIN,
        ));
    }
    for deployment in repeats(deployments, |&deployment| deployment["name"].str()) {
        out.push(say::object_duplicate(
            deployment.pos_of("name"),
            format!("Deployment `{}`", deployment["name"].str()),
        ));
    }
}

pub fn selectors(bundle: &Bundle, out: &mut Vec<Finding>) {
    for deployment in bundle.csv.deployments() {
        let node = deployment.at("spec.selector");
        let selector: LabelSelector = node.view();
        if node.is_map()
            && (selector == LabelSelector::default()
                || !satisfies(&selector, pod::labels(deployment)))
        {
            out.push(say::selector_misses_pods(
                node.pos,
                deployment["name"].str(),
            ));
        }
    }
}

pub fn containers(bundle: &Bundle, out: &mut Vec<Finding>) {
    let servers: HashSet<_> = bundle
        .csv
        .webhooks()
        .map(|webhook| webhook.deployment())
        .collect();
    for deployment in bundle.csv.deployments() {
        let name = deployment["name"].str();
        let gets_certificate = servers.contains(name) || !bundle.csv.api_services().is_empty();
        let volumes: HashSet<_> = pod::volumes(deployment)
            .iter()
            .map(|volume| volume["name"].str())
            .collect();
        for container in pod::all_containers(deployment) {
            let own = container["name"].str();
            if !names::is_dns_label(own) {
                out.push(say::name_invalid(
                    container.pos_of("name"),
                    "container",
                    own,
                    say::DNS_LABEL,
                ));
            }
            if container["image"].str().trim().is_empty() {
                out.push(say::no_image(container.pos_of("name"), own, name));
            }
            for mount in container["volumeMounts"].items() {
                let volume = mount["name"].str();
                let is_olms = gets_certificate
                    && (olm::is_cert_volume(volume) || olm::is_cert_path(mount["mountPath"].str()));
                if !volumes.contains(volume) && !is_olms {
                    out.push(say::no_volume(mount.pos_of("name"), volume, name));
                }
            }
        }
    }
}

/// A Secret that is mounted where OLM mounts its own, and only there, is simply taken over.
pub fn certificate_mounts(bundle: &Bundle, out: &mut Vec<Finding>) {
    for (deployment, _) in bundle.csv.servers() {
        let mount_paths = pod::mount_paths(deployment);
        for volume in pod::volumes(deployment) {
            let (name, pos, owner) = (
                volume["name"].str(),
                volume.pos_of("name"),
                deployment["name"].str(),
            );
            let paths = mount_paths.get(name).into_iter().flatten().copied();
            let (taken, own): (Vec<_>, Vec<_>) = paths.partition(|path| olm::is_cert_path(path));
            let secrets: Vec<_> = pod::secrets_of(volume)
                .map(|(secret, _)| secret.str())
                .collect();
            let source = if secrets.is_empty() {
                "what it holds".to_owned()
            } else {
                format!("Secret {}", list(&secrets))
            };
            if olm::is_cert_volume(name) && !own.is_empty() {
                out.push(say::volume_name_reserved(
                    pos,
                    name,
                    owner,
                    source,
                    list(own),
                ));
            } else if !taken.is_empty() && !own.is_empty() {
                out.push(say::volume_removed(pos, name, owner, list(own)));
            } else if !taken.is_empty() && secrets.is_empty() && volume["csi"].is_null() {
                out.push(say::mount_replaced(pos, name, owner, taken[0]));
            }
        }
    }
}
