//! Checks a pod's volumes, and its containers' volume mounts and devices.

use std::collections::HashSet;

use crate::check::kube::refusals::Refusals;
use crate::check::repeats;
use crate::model::kube::syntax::names::{Form, is_key};
use crate::model::kube::workload::container::Mount;
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::workload::volume::{ClaimTemplate, Projection, Volume};

use super::resources::size;

pub fn check_propagation(pod: Pod, refusals: &mut Refusals) {
    for container in pod.all_containers() {
        for propagation in container.mounts().iter().map(Mount::propagation) {
            if propagation == "Bidirectional" && !container.security().privileged().is_true() {
                let fault = "only a privileged container may have a `Bidirectional` mount";
                let fix = "use `HostToContainer`, or set `securityContext.privileged: true`";
                refusals.add(propagation, fault, fix);
            }
        }
    }
}

pub fn check_devices(pod: Pod, refusals: &mut Refusals) {
    let is_claim = |volume: &Volume| volume.claim().is_set() || volume.ephemeral().is_set();
    let claims = pod.volumes().iter().filter(is_claim);
    let claims: HashSet<_> = claims.map(Volume::name).collect();

    for container in pod.all_containers() {
        let mounted: HashSet<_> = container.mounts().iter().map(Mount::name).collect();
        let paths: HashSet<_> = container.mounts().iter().map(Mount::path).collect();
        for device in container.devices() {
            let name = device.name();
            if !claims.contains(&name) {
                let fault = format!("there is no claimed volume `{name}` for this device");
                let fix = "name a `persistentVolumeClaim` or an `ephemeral` volume";
                refusals.add(name, fault, fix);
            } else if mounted.contains(&name) {
                let fault = format!("`{name}` is in both `volumeMounts` and `volumeDevices`");
                refusals.add(name, fault, "remove one of them");
            } else if paths.contains(&device.path()) {
                let fault = format!("a mount and a device are both at `{}`", device.path());
                refusals.add(device.path(), fault, "move one of them");
            }
        }
    }
}

pub fn check_projected_paths(pod: Pod, refusals: &mut Refusals) {
    for volume in pod.volumes() {
        let paths = volume.projections().iter().flat_map(Projection::paths);
        for path in repeats(paths.filter(|path| !path.is_empty()), |path| *path) {
            let fault = format!("volume `{}` has two files at `{path}`", volume.name());
            refusals.add(path, fault, "give one of them another `path`");
        }
    }
}

pub fn check_claim_templates(pod: Pod, refusals: &mut Refusals) {
    let templates = pod.volumes().iter().map(Volume::claim_template);
    for template in templates.filter_map(ClaimTemplate::if_set) {
        let storage = template.requests().at("storage");
        if size(storage) <= 0 {
            let fix = "set `resources.requests.storage` above zero";
            refusals.add(storage, "this claim asks for no storage", fix);
        }

        let modes = template.access_modes();
        if modes.contains("ReadWriteOncePod") && modes.strs().any(|it| it != "ReadWriteOncePod") {
            let fault = "`ReadWriteOncePod` is listed with other access modes";
            refusals.add(modes, fault, "keep it alone, or remove it");
        }

        for (key, value) in template.meta().annotations().iter() {
            if !is_key(&key.to_lowercase()) {
                let fix = format!("use {}", Form::Key.description());
                let fault = format!("an annotation cannot be called `{key}`");
                refusals.add(value, fault, fix);
            }
        }
        check_data_sources(template, refusals);
    }
}

fn check_data_sources(template: ClaimTemplate, refusals: &mut Refusals) {
    let old = template.data_source();
    let new = template.data_source_ref();
    let namespace = new.namespace();
    if namespace
        .non_empty()
        .is_some_and(|it| !Form::DnsLabel.allows(it))
    {
        let fix = format!("use {}", Form::DnsLabel.description());
        let fault = format!("a namespace cannot be called `{namespace}`");
        refusals.add(namespace, fault, fix);
    }

    let is_same = old.group().get() == new.group().get()
        && old.kind() == new.kind()
        && old.name() == new.name()
        && namespace.is_empty();
    if old.is_set() && new.is_set() && !is_same {
        let fault = "`dataSource` and `dataSourceRef` differ";
        refusals.add(old, fault, "keep only `dataSourceRef`");
    }
}

pub fn check_flex_options(pod: Pod, refusals: &mut Refusals) {
    for (key, value) in pod.volumes().iter().flat_map(|it| it.flex_options().iter()) {
        let domain = key.split('/').next().unwrap_or_default();
        let dotted = format!(".{}", domain.to_lowercase());
        if dotted.ends_with(".kubernetes.io") || dotted.ends_with(".k8s.io") {
            let fault = format!("the option `{key}` is in a domain reserved for Kubernetes");
            refusals.add(value, fault, "rename or remove it");
        }
    }
}

pub fn check_iscsi_names(pod: Pod, refusals: &mut Refusals) {
    for volume in pod.volumes() {
        let interface = format!("{}:{}", volume.name(), volume.iscsi_portal());
        if volume.iscsi_initiator().is_set() && interface.len() > 64 {
            let fault = "with `initiatorName`, the volume's name plus portal exceeds 63 bytes";
            refusals.add(volume.name(), fault, "shorten the volume's name");
        }
    }
}
