//! Points a volume at OLM's Secret, and keeps the names of the files that the server reads.

use crate::finding::{Code, Finding};
use crate::generate::resolve::certificates::{Maker, Mounted};
use crate::model::kube::Object;
use crate::model::kube::edit::SecretEdit;
use crate::model::kube::pod::Pod;
use crate::model::olm;
use crate::text::source::Pos;

pub struct Repoint {
    volume: String,
    volume_pos: Pos,
    secret: String,
    /// The Secret's keys, where the input has it.
    keys: Vec<String>,
}

impl Repoint {
    pub fn of(mounted: &Mounted) -> Repoint {
        let mut keys = Vec::new();
        if let Maker::Input(secret) = mounted.maker {
            keys.extend(secret.data().keys().map(str::to_owned));
            keys.extend(secret.string_data().keys().map(str::to_owned));
        }
        Repoint {
            volume: mounted.volume_name().to_owned(),
            volume_pos: mounted.volume.name().pos(),
            secret: mounted.secret().to_string(),
            keys,
        }
    }

    pub fn apply(&self, deployment: &mut Object, findings: &mut Vec<Finding>) {
        let Repoint { volume, secret, .. } = self;
        let olms = olm::secret_name(deployment.name());
        deployment.edit_pod().edit_secrets(volume, |source| {
            if source.view().name() == secret.as_str() {
                self.point(source, &olms, findings);
            }
        });
        if olms != *secret {
            let cause = format!(
                "volume `{volume}` of {deployment} now mounts OLM's Secret `{olms}` \
                 in place of `{secret}`"
            );
            findings.push(Code::CertAdopted.at(self.volume_pos, cause));
        }
        if olm::is_cert_volume(volume) {
            let mut pod = deployment.edit_pod();
            let name = free_volume_name(pod.view());
            pod.rename_volume(volume, &name);
            let cause =
                format!("volume `{volume}` is renamed `{name}`, since OLM reserves its name");
            findings.push(Code::CertAdopted.at(self.volume_pos, cause));
        }
    }

    fn point(&self, mut source: SecretEdit, olms: &str, findings: &mut Vec<Finding>) {
        source.set_name(olms);
        if source.view().items().is_empty() && !self.has_usual_keys() {
            source.list_keys(&self.keys);
        }
        for item in source.view().items() {
            if olm_key(item.key().or_empty()).is_none() {
                let cause = format!(
                    "volume `{}` no longer holds `{}`: \
                     OLM's Secret has only a certificate and its key",
                    self.volume,
                    item.path()
                );
                let fix = "check that the server does not read that file";
                findings.push(Code::CertFileMissing.at(item, cause).help(fix));
            }
        }
        source.replace_keys(olm_key);
    }

    fn has_usual_keys(&self) -> bool {
        let has_key = |file: &&str| self.keys.iter().any(|key| key == file);
        self.keys.is_empty() || olm::WEBHOOK_CERT.files.iter().all(has_key)
    }
}

/// The key of OLM's Secret that stands for one of the old Secret's. It has none for the authority.
pub fn olm_key(old: &str) -> Option<&'static str> {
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
