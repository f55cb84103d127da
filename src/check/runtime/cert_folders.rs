//! Works out at which paths a webhook or API server's containers can read OLM's certificate.

use std::collections::HashMap;
use std::path::Path;

use crate::model::kube::workload::parameter::Parameter;
use crate::model::kube::workload::volume::Volume;
use crate::model::olm::strategy::DeploymentEntry;
use crate::model::olm::{CERT_VOLUMES, SECRET_KEYS, is_cert_volume, secret_name};
use crate::model::view::Text;

/// Linux's limit on path length. Longer values are skipped, as looking up every parent is slow.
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
/// Words in a container parameter's name that show that it is not about the serving certificate.
pub const OTHER_USES: &[&str] = &[
    "client", "metrics", "ca", "cacert", "trusted", "trust", "root", "cache", "ssl", "etcd",
    "kubelet",
];

/// The kind of volume that is mounted at a path in a container.
#[derive(Clone)]
pub enum Content<'a> {
    /// OLM's certificate Secret, with the names of the files that the mount exposes.
    OlmCert(Vec<&'a str>),
    /// Any other Secret, by its name.
    Secret(Text<'a>),
    EmptyDir(Volume<'a>),
    Other,
}

/// A path in a container, split into its volume's mount point and the remainder.
pub struct PathInMount<'a, 'f> {
    pub folder: &'a Path,
    /// The path relative to the mount point. It is empty if the path is the mount point itself.
    pub file: &'a str,
    pub content: &'f Content<'a>,
}

/// The volume mounts of all of a server's containers, by mount path, including those that OLM adds.
pub struct ServerMounts<'a>(HashMap<&'a Path, Content<'a>>);

impl<'a> ServerMounts<'a> {
    pub fn of(server: DeploymentEntry<'a>) -> ServerMounts<'a> {
        let mut mounts = ServerMounts::as_written(server);
        for volume in CERT_VOLUMES {
            let content = Content::OlmCert(volume.files.to_vec());
            mounts.0.insert(Path::new(volume.path), content);
        }
        mounts
    }

    /// The mounts without those that OLM adds.
    pub fn as_written(server: DeploymentEntry<'a>) -> ServerMounts<'a> {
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
        ServerMounts(folders)
    }

    /// Finds the innermost volume mount that contains an absolute path.
    pub fn locate(&self, path: &'a str) -> Option<PathInMount<'a, '_>> {
        if !is_plain_path(path) {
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

    /// Whether this is an absolute path with no mount at it, above it or below it.
    pub fn is_unmounted(&self, path: &'a str) -> bool {
        is_plain_path(path)
            && self.locate(path).is_none()
            && !self.0.keys().any(|folder| folder.starts_with(path))
    }

    /// Whether a container parameter is a path to OLM's certificate and is not for `OTHER_USES`.
    pub fn points_at_olm_cert(&self, parameter: Parameter<'a>) -> bool {
        let located = self.locate(parameter.value);
        located.is_some_and(|it| matches!(it.content, Content::OlmCert(_)))
            && !parameter.is_about(OTHER_USES)
    }
}

fn is_plain_path(text: &str) -> bool {
    text.starts_with('/') && text.len() <= LONGEST_PATH && !text.contains(['$', ',', ':', ' '])
}

fn content_of<'a>(volume: Volume<'a>, olm_secret: &str) -> Content<'a> {
    // Skip reserved volume names (reported elsewhere) and multi-source volumes (files unknown).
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
        None => {
            let secret = volume.secrets().next();
            secret.map_or(Content::Other, |it| Content::Secret(it.name()))
        }
    }
}
