//! Reports a pod's volumes that OLM replaces or unmounts when it mounts its own certificate.

use crate::check::Rule;
use crate::finding::{Code, Finding, Fix, list};
use crate::model::kube::workload::container::mount_paths_in;
use crate::model::kube::workload::volume::Volume;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::server::Server;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::{is_cert_path, is_cert_volume};
use crate::project::config::changes;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_mounts)];

fn check_mounts(bundle: &Bundle, findings: &mut Vec<Finding>) {
    for server in bundle.csv().servers() {
        let pod = server.deployment.pod();
        // `cert_mounts.rs` checks the mounts of init containers, which OLM leaves alone.
        let mount_paths = mount_paths_in(pod.containers().iter());
        for volume in pod.volumes() {
            if let Some(paths) = mount_paths.get(volume.name().or_empty()) {
                check_volume(bundle, &server, volume, paths, findings);
            }
        }
    }
}

fn check_volume(
    bundle: &Bundle,
    server: &Server,
    volume: Volume,
    paths: &[&str],
    findings: &mut Vec<Finding>,
) {
    let deployment = server.deployment;
    let (olm_paths, own_paths): (Vec<&str>, Vec<&str>) =
        paths.iter().partition(|path| is_cert_path(path));

    if is_cert_volume(volume.name().or_empty()) && !own_paths.is_empty() {
        findings.push(name_reserved(bundle, deployment, volume, &own_paths));
        return;
    }
    // Skip servers with only API services: OLM v1 never installs them, and they use OLM v0's mount.
    if server.webhooks.is_empty() {
        return;
    }
    let Some(olm_path) = olm_paths.first() else {
        return;
    };

    // Report nothing for a Secret mounted only at OLM's path: OLM's certificate safely replaces it.
    let holds_secret = volume.secrets().next().is_some() || volume.csi().is_set();
    if !own_paths.is_empty() {
        findings.push(other_mounts_removed(deployment, volume, &own_paths));
    } else if !holds_secret {
        findings.push(mount_replaced(deployment, volume, olm_path));
    }
}

fn name_reserved(
    bundle: &Bundle,
    deployment: DeploymentEntry,
    volume: Volume,
    paths: &[&str],
) -> Finding {
    let secrets: Vec<_> = volume.secrets().map(|it| it.name().or_empty()).collect();
    let source = if secrets.is_empty() {
        "what it holds".to_owned()
    } else {
        format!("Secret {}", list(&secrets))
    };
    let cause = format!(
        "volume `{}` of Deployment `{}` has a name that OLM reserves: v0 puts a certificate \
         from its own CA in place of {source}, and v1 removes the mount at {}",
        volume.name(),
        deployment.name(),
        list(paths)
    );
    let fix = format!(
        "{} to serve OLM's certificate from that path under both, \
         or rename the volume if it holds something else",
        bundle.choices.way_to_adopt()
    );
    let secret = secrets.first().copied().unwrap_or_default();
    let fix = adopting(bundle, secret, fix);
    Code::CertMountReplaced.at(volume.name(), cause).help(fix)
}

fn other_mounts_removed(deployment: DeploymentEntry, volume: Volume, paths: &[&str]) -> Finding {
    let cause = format!(
        "volume `{}` of Deployment `{}` is mounted where OLM mounts its certificate, \
         so OLM v1 also removes its mount at {}",
        volume.name(),
        deployment.name(),
        list(paths)
    );
    let fix = "give the other mount a volume of its own";
    Code::CertMountReplaced.at(volume.name(), cause).help(fix)
}

fn mount_replaced(deployment: DeploymentEntry, volume: Volume, path: &str) -> Finding {
    let cause = format!(
        "OLM mounts its own certificate, read-only, at `{path}` \
         in place of volume `{}` of Deployment `{}`",
        volume.name(),
        deployment.name()
    );
    let fix = "remove the volume, and turn off any certificate that the server makes for itself";
    Code::CertMountReplaced.at(volume.name(), cause).help(fix)
}

/// Makes a fix of `sentence`. It turns on `adoptCerts` if a server takes its certificate from the
/// Secret, unless the user has already decided on that setting.
pub fn adopting(bundle: &Bundle, secret: &str, sentence: String) -> Fix {
    let fix = Fix::from(sentence);
    match bundle.input.serving_secrets.get(secret) {
        Some(&safety) if bundle.choices.adopts_certs.is_none() => {
            fix.by(safety, [changes::adopt_certs()])
        }
        _ => fix,
    }
}
