//! Finds mounts that stop a server's pod from starting once OLM has added its certificate.

use std::collections::{HashMap, HashSet};

use super::certificates::adopting;
use crate::check::{Rule, webhook_servers};
use crate::finding::{Code, Finding, Fix};
use crate::model::kube::workload::container::{Container, Mount};
use crate::model::kube::workload::volume::Volume;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::{CertVolume, is_cert_path, is_cert_volume};
use crate::model::view::Text;

pub const RULES: &[Rule] = &[
    Rule::seen_at_install(check_single_files),
    Rule::seen_at_install(check_init_containers),
];

fn volumes_by_name(deployment: DeploymentEntry<'_>) -> HashMap<Text<'_>, Volume<'_>> {
    let volumes = deployment.pod().volumes().iter();
    volumes.map(|volume| (volume.name(), volume)).collect()
}

/// The kubelet makes a folder for each mount inside a Secret's volume, and the runtime then cannot
/// mount a file on it.
fn check_single_files(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for server in bundle.csv().servers() {
        let deployment = server.deployment;
        let volumes = volumes_by_name(deployment);
        for mount in deployment
            .pod()
            .containers()
            .iter()
            .flat_map(Container::mounts)
        {
            let Some((olms, file)) = CertVolume::containing(mount.path().or_empty()) else {
                continue;
            };
            // OLM v0 does not mount its folder in a container that already mounts its volume.
            let volume = volumes
                .get(&mount.name())
                .filter(|it| it.name() != olms.name);
            let Some(&volume) = volume.filter(|it| is_file(mount, **it)) else {
                continue;
            };
            let cause = format!(
                "Deployment `{}` mounts a single file inside `{}`, where OLM mounts its \
                 certificate, so the container cannot start",
                deployment.name(),
                olms.path
            );
            let fix = if olms.files.contains(&file) {
                adopt_or(
                    bundle,
                    volume,
                    "remove the mount, since OLM provides that file",
                )
            } else {
                Fix::from("mount the file in another folder")
            };
            findings.push(Code::CertMountBroken.at(mount.path(), cause).help(fix));
        }
    }
}

fn is_file(mount: Mount, volume: Volume) -> bool {
    let mut sources = volume.secrets().chain(volume.config_maps());
    !mount.sub_path().is_empty() && sources.next().is_some()
}

/// OLM v1 removes a volume that a container mounts at OLM's path, and leaves the mounts of init
/// containers dangling. Under OLM v0 they keep the old volume, which `secrets.rs` checks.
fn check_init_containers(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for server in webhook_servers(bundle.csv()) {
        let deployment = server.deployment;
        let pod = deployment.pod();
        let mounts = pod.containers().iter().flat_map(Container::mounts);
        let replaced = mounts.filter(|it| is_cert_path(it.path().or_empty()));
        let mut removed: HashSet<_> = replaced.map(Mount::name).collect();
        removed.retain(|name| !is_cert_volume(name.or_empty()));

        let volumes = volumes_by_name(deployment);
        for container in pod.init_containers() {
            for name in container.mounts().iter().map(Mount::name) {
                let Some(&volume) = volumes.get(&name).filter(|_| removed.contains(&name)) else {
                    continue;
                };
                let cause = format!(
                    "init container `{}` of Deployment `{}` mounts volume `{name}`, \
                     which OLM v0 does not replace there, and OLM v1 removes, \
                     so that the API server refuses the Deployment",
                    container.name(),
                    deployment.name()
                );
                let fix = adopt_or(
                    bundle,
                    volume,
                    "rename the volume `webhook-cert`, which both OLMs fill",
                );
                findings.push(Code::CertMountBroken.at(name, cause).help(fix));
            }
        }
    }
}

fn adopt_or(bundle: &Bundle, volume: Volume, by_hand: &str) -> Fix {
    let Some(secret) = volume.secrets().next() else {
        return Fix::from(by_hand);
    };
    let sentence = format!("{}, or {by_hand}", bundle.choices.way_to_adopt());
    adopting(bundle, secret.name().or_empty(), sentence)
}
