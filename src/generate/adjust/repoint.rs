//! Points a volume at OLM's certificate Secret, keeping the file names that the server reads.

use indexmap::IndexSet;

use crate::finding::{Code, Finding};
use crate::generate::resolve::certificates::{MountedSecret, SecretCreator};
use crate::model::kube::Object;
use crate::model::kube::edit::{Removed, SecretEdit};
use crate::model::kube::network::certificate::names_other_format;
use crate::model::kube::secret::Entry;
use crate::model::kube::workload::pod::Pod;
use crate::model::olm::{self, CertVolume};
use crate::text::secret::holds_key_in_file;
use crate::text::source::Pos;

pub struct Repoint {
    volume: String,
    volume_pos: Pos,
    secret: String,
    /// The data keys of the old Secret. Empty if that Secret is not in the input.
    keys: Vec<String>,
    /// The old Secret's entries that hold the private key in a format that OLM does not provide.
    other_formats: Vec<String>,
    /// The volume's files that containers mount individually with `subPath`.
    single_files: Vec<String>,
    /// Whether the volume has a mount that OLM does not replace.
    has_other_mounts: bool,
}

impl Repoint {
    pub fn of(pod: Pod, mounted: &MountedSecret) -> Repoint {
        let mut keys = Vec::new();
        let mut other_formats = Vec::new();
        match mounted.creator {
            SecretCreator::Input(secret) => {
                keys.extend(secret.data().keys().map(str::to_owned));
                keys.extend(secret.string_data().keys().map(str::to_owned));
                let others = secret.entries().into_iter().filter(is_key_in_other_format);
                other_formats.extend(others.map(|entry| entry.key.to_owned()));
            }
            SecretCreator::Certificate(certificate) => {
                let others = certificate.keys_in_other_formats().into_iter();
                other_formats.extend(others.map(str::to_owned));
            }
            _ => {}
        }
        let mounts = pod
            .all_containers()
            .flat_map(|container| container.mounts());
        let own_mounts = mounts.filter(|mount| mount.name() == mounted.volume.name());
        let files = own_mounts.filter_map(|mount| mount.sub_path().non_empty());
        // Ignore `subPath` mounts of a projected volume: the file may come from another source.
        let single_files = files.filter(|_| mounted.volume.projections().is_empty());
        let mut of_init = pod.init_containers().iter().flat_map(|it| it.mounts());
        let has_other_mounts = of_init.any(|mount| mount.name() == mounted.volume.name())
            || !mounted.paths.iter().all(|path| olm::is_cert_path(path));
        Repoint {
            has_other_mounts,
            single_files: single_files.map(str::to_owned).collect(),
            volume: mounted.volume_name().to_owned(),
            volume_pos: mounted.volume.name().pos(),
            secret: mounted.secret().to_string(),
            keys,
            other_formats,
        }
    }

    pub fn apply(&self, deployment: &mut Object, findings: &mut Vec<Finding>) {
        let Repoint { volume, secret, .. } = self;
        let olm_secret = olm::secret_name(deployment.name());
        deployment.edit_pod().edit_secrets(volume, |source| {
            if source.view().name() == secret.as_str() {
                self.point(source, &olm_secret, findings);
            }
        });
        if olm_secret != *secret {
            let cause = format!(
                "volume `{volume}` of {deployment} now mounts OLM's Secret `{olm_secret}` \
                 in place of `{secret}`"
            );
            findings.push(Code::CertAdopted.at(self.volume_pos, cause));
        }
        self.make_way_for_olm(deployment, findings);
        if olm::is_cert_volume(volume) {
            let mut pod = deployment.edit_pod();
            let name = free_volume_name(pod.view());
            pod.rename_volume(volume, &name);
            let cause =
                format!("volume `{volume}` is renamed `{name}`, since OLM reserves its name");
            findings.push(Code::CertAdopted.at(self.volume_pos, cause));
        }
    }

    /// Removes the mounts that OLM's own serves, where they would do harm. A file cannot be mounted
    /// inside OLM's folder, and a mount of that folder makes OLM v1 remove the whole volume.
    fn make_way_for_olm(&self, deployment: &mut Object, findings: &mut Vec<Finding>) {
        let is_olms_file = |path: &str| {
            CertVolume::containing(path).is_some_and(|(olms, file)| olms.files.contains(&file))
        };
        let goes =
            |path: &str| is_olms_file(path) || (self.has_other_mounts && olm::is_cert_path(path));
        for Removed { key, pos } in deployment.edit_pod().remove_mounts(&self.volume, goes) {
            let cause =
                format!("the mount at `{key}` is dropped, since OLM mounts its certificate there");
            findings.push(Code::CertAdopted.at(pos, cause));
        }
    }

    fn point(&self, mut source: SecretEdit, olm_secret: &str, findings: &mut Vec<Finding>) {
        source.set_name(olm_secret);
        if source.view().items().is_empty() && !self.has_usual_keys() {
            source.list_keys(&self.keys);
        }
        let items = source.view().items();
        if items.is_empty() {
            let mut lost: IndexSet<_> = self.other_formats.iter().collect();
            lost.extend(&self.single_files);
            lost.retain(|file| !olm::SECRET_KEYS.contains(&file.as_str()));
            findings.extend(
                lost.iter()
                    .map(|file| self.file_lost(self.volume_pos, file)),
            );
        }
        for item in items {
            if self.olm_key(item.key().or_empty()).is_none() {
                findings.push(self.file_lost(item.pos(), item.path().or_empty()));
            }
        }
        source.replace_keys(|key| self.olm_key(key));
    }

    fn olm_key(&self, old: &str) -> Option<&'static str> {
        olm_key(old).filter(|_| !self.other_formats.iter().any(|key| key == old))
    }

    fn file_lost(&self, place: Pos, file: &str) -> Finding {
        let cause = format!(
            "volume `{}` no longer holds `{file}`: \
             OLM's Secret has only a certificate and its key, both in PEM",
            self.volume
        );
        let fix = "if the server reads that file, have it read the PEM certificate and key instead";
        Code::CertFileMissing.at(place, cause).help(fix)
    }

    fn has_usual_keys(&self) -> bool {
        let has_key = |file: &&str| self.keys.iter().any(|key| key == file);
        self.keys.is_empty() || olm::WEBHOOK_CERT.files.iter().all(has_key)
    }
}

/// Whether a Secret entry holds a private key in any form but a PEM file with no certificate.
fn is_key_in_other_format(entry: &Entry) -> bool {
    let text = String::from_utf8_lossy(&entry.bytes);
    let is_pem_key_alone = text.contains("PRIVATE KEY-----") && !text.contains("CERTIFICATE-----");
    // Exempt `tls.crt` and `tls.key`: a server reads only the certificate or the key from each.
    let is_usual = olm::WEBHOOK_CERT.files.contains(&entry.key);
    holds_key_in_file(&entry.bytes) && !is_pem_key_alone && !is_usual
}

/// Maps a data key of the old Secret to `tls.crt` or `tls.key` in OLM's Secret. Returns `None` if
/// the key's name suggests a CA or a format other than PEM, or is not recognised.
pub fn olm_key(old: &str) -> Option<&'static str> {
    if names_other_format(old) {
        return None;
    }
    let old = old.to_lowercase();
    if old.starts_with("ca") || old.contains("-ca") {
        None
    } else if old.contains("key") {
        Some("tls.key")
    } else if ["crt", "cert", "pem"].iter().any(|part| old.contains(part)) {
        Some("tls.crt")
    } else {
        None
    }
}

fn free_volume_name(pod: Pod) -> String {
    let mut name = "serving-cert".to_owned();
    let mut number = 1;
    while pod
        .volumes()
        .iter()
        .any(|volume| volume.name() == name.as_str())
    {
        number += 1;
        name = format!("serving-cert-{number}");
    }
    name
}
