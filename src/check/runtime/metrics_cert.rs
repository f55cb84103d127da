//! Finds the metrics certificate of a kubebuilder scaffold, which comes from cert-manager.
//!
//! The scaffold's manager exits if `--metrics-cert-path` names a folder with no certificate, so an
//! optional volume is no cure. Without the flag, the manager signs a certificate for itself.

use std::path::Path;

use crate::check::Rule;
use crate::finding::{Code, Finding, Fix, Safety};
use crate::model::kube::workload::parameter::{LocatedContainer, Parameter};
use crate::model::kube::workload::pod::Pod;
use crate::model::kube::workload::volume::{FileSource, Volume};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::is_cert_path;
use crate::model::olm::strategy::DeploymentEntry;
use crate::project::config::changes;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_is_mounted)];

const FLAG: &str = "--metrics-cert-path";
const EFFECT: &str = "the manager then signs its metrics certificate itself";

/// A container's `--metrics-cert-path`, and what is mounted at that path.
pub struct MetricsCert<'a> {
    flag: Parameter<'a>,
    located: LocatedContainer<'a>,
    pod: Pod<'a>,
    volume: Option<Volume<'a>>,
}

/// Reports a flag whose volume is gone. The scaffold's own patch removes a volume by its position,
/// and so removes this one once metrics certificates are turned on.
fn check_is_mounted(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for cert in bundle
        .csv()
        .deployments()
        .iter()
        .filter_map(MetricsCert::of)
    {
        let flag = cert.flag;
        // An image may hold a certificate, but hardly in `/tmp`, which is the scaffold's choice.
        let is_empty = cert.volume.is_none() && flag.value.starts_with("/tmp/");
        if is_empty && !is_cert_path(flag.value.trim_end_matches('/')) {
            let cause = format!(
                "{flag} names `{}`, where no volume is mounted, so the manager exits at its start",
                flag.value
            );
            let fix = Fix::from(format!("remove the flag: {EFFECT}"));
            let fix = fix.by(Safety::Safe, changes::remove_parameter(flag));
            findings.push(Code::CertFileMissing.at(flag, cause).help(fix));
        }
    }
}

impl<'a> MetricsCert<'a> {
    pub fn of(deployment: DeploymentEntry<'a>) -> Option<MetricsCert<'a>> {
        let containers = deployment.located_containers().into_iter();
        let mut parameters = containers.flat_map(LocatedContainer::parameters);
        let flag = parameters.find(|it| it.name == FLAG && it.value.starts_with('/'))?;
        let located = flag.located()?;
        let pod = deployment.pod();

        // A mount below the folder counts too, as `subPath` mounts each file by itself.
        let folder = Path::new(flag.value);
        let mounts = located.container.mounts().iter();
        let near = mounts.filter(|mount| {
            let path = Path::new(mount.path().or_empty());
            folder.starts_with(path) || path.starts_with(folder)
        });
        let innermost = near.max_by_key(|mount| mount.path().or_empty().len());
        let is_mounted = |volume: &Volume| innermost.is_some_and(|it| it.name() == volume.name());
        let volume = pod.volumes().iter().find(is_mounted);
        Some(MetricsCert {
            flag,
            located,
            pod,
            volume,
        })
    }

    /// The Secret that the certificate comes from, if its volume has no other source.
    pub fn secret(&self) -> Option<FileSource<'a>> {
        let volume = self.volume.filter(|it| it.projections().len() <= 1)?;
        volume.secrets().next()
    }

    /// Returns the fix for a Secret that nothing creates, which removes the flag and the volume.
    pub fn removal(&self, bundle: &Bundle) -> Fix {
        let fix = Fix::from(format!("remove `{FLAG}` and its volume: {EFFECT}"));
        let volume = self.volume.filter(|volume| !self.is_shared(*volume));
        let (Some(volume), Some(flag)) = (volume, changes::remove_parameter(self.flag)) else {
            return fix;
        };

        let secret = self.secret().map_or("", |it| it.name().or_empty());
        let is_from_cert_manager = bundle.input.is_from_cert_manager(secret);
        let reason = "your users may be meant to bring that certificate";
        let volume = changes::remove_volume(self.located.deployment, volume.name().or_empty());
        fix.by(
            Safety::Safe.unless(!is_from_cert_manager, reason),
            [flag, volume],
        )
    }

    /// Whether the volume has another mount, or another of the container's parameters points at it.
    fn is_shared(&self, volume: Volume) -> bool {
        let all_paths = self.pod.mount_paths();
        let Some([path]) = all_paths.get(volume.name().or_empty()).map(Vec::as_slice) else {
            return true;
        };
        let mut parameters = self.located.parameters().into_iter();
        parameters.any(|it| it.name != FLAG && it.is_under(path))
    }
}
