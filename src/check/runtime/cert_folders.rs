//! The folders in which a server finds OLM's certificate.

use std::collections::HashMap;
use std::path::Path;

use crate::model::kube::workload::parameter::Parameter;
use crate::model::kube::workload::volume::Volume;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::{CERT_VOLUMES, SECRET_KEYS, is_cert_volume, secret_name};

/// No path that a program could open is longer, and each of its parents is looked up.
const LONGEST_PATH: usize = 4096;

pub const CERTIFICATE_WORDS: &[&str] = &[
    "cert",
    "certs",
    "certificate",
    "certificates",
    "tls",
    "key",
    "certdir",
    "pki",
];
/// These mark a certificate that is not the server's own.
pub const OTHER_USES: &[&str] = &[
    "client", "metrics", "ca", "cacert", "trusted", "trust", "root", "cache", "ssl", "etcd",
    "kubelet",
];

/// What is mounted at a path.
#[derive(Clone)]
pub enum Content<'a> {
    /// OLM's Secret, as these files.
    OlmCert(Vec<&'a str>),
    /// An `emptyDir`.
    EmptyDir(Volume<'a>),
    Other,
}

/// A path, split where its volume is mounted.
pub struct PathInMount<'a, 'f> {
    pub folder: &'a Path,
    /// Empty for the folder itself.
    pub file: &'a str,
    pub content: &'f Content<'a>,
}

/// The mounts of a server's containers, once OLM has added its own.
pub struct ServerMounts<'a>(HashMap<&'a Path, Content<'a>>);

impl<'a> ServerMounts<'a> {
    pub fn of(server: DeploymentEntry<'a>) -> ServerMounts<'a> {
        let pod = server.pod();
        let olm_secret = secret_name(server.name().or_empty());
        let mut volumes = HashMap::new();
        for volume in pod.volumes() {
            volumes.insert(volume.name(), content_of(volume, &olm_secret));
        }

        let mut folders = HashMap::new();
        for mount in pod.containers().iter().flat_map(|it| it.mounts()) {
            let content = volumes
                .get(&mount.name())
                .filter(|_| mount.sub_path().is_empty());
            let path = Path::new(mount.path().or_empty());
            folders.insert(path, content.cloned().unwrap_or(Content::Other));
        }
        for volume in CERT_VOLUMES {
            folders.insert(
                Path::new(volume.path),
                Content::OlmCert(volume.files.to_vec()),
            );
        }
        ServerMounts(folders)
    }

    /// The innermost mount that an absolute path lies in.
    pub fn locate(&self, path: &'a str) -> Option<PathInMount<'a, '_>> {
        if !path.starts_with('/')
            || path.len() > LONGEST_PATH
            || path.contains(['$', ',', ':', ' '])
        {
            return None;
        }
        let path = Path::new(path);
        let folder = path.ancestors().find(|it| self.0.contains_key(it))?;
        Some(PathInMount {
            folder,
            file: path.strip_prefix(folder).ok()?.to_str()?,
            content: self.0.get(folder)?,
        })
    }

    /// Whether a setting sends the server to OLM's certificate.
    pub fn points_at_olm_cert(&self, parameter: Parameter<'a>) -> bool {
        let located = self.locate(parameter.value);
        located.is_some_and(|it| matches!(it.content, Content::OlmCert(_)))
            && !parameter.is_about(OTHER_USES)
    }
}

fn content_of<'a>(volume: Volume<'a>, olm_secret: &str) -> Content<'a> {
    // A volume of a reserved name has a finding of its own, and other sources add other files.
    if is_cert_volume(volume.name().or_empty()) || volume.projections().len() > 1 {
        return Content::Other;
    }
    if volume.empty_dir().is_set() {
        return Content::EmptyDir(volume);
    }
    match volume.secrets().find(|source| source.name() == olm_secret) {
        Some(source) if source.items().is_empty() => Content::OlmCert(SECRET_KEYS.to_vec()),
        Some(source) => Content::OlmCert(
            source
                .items()
                .iter()
                .map(|it| it.path().or_empty())
                .collect(),
        ),
        None => Content::Other,
    }
}
