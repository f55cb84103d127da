//! The volumes that OLM mounts to give a webhook server or an API service its TLS certificate.

/// A certificate volume that OLM adds to each Deployment that serves a webhook or an API service.
#[derive(Clone, Copy, Debug)]
pub struct CertVolume {
    pub name: &'static str,
    pub path: &'static str,
    /// The file names of the certificate and of the private key, in that order.
    pub files: [&'static str; 2],
}

pub const WEBHOOK_CERT: CertVolume = CertVolume {
    name: "webhook-cert",
    path: "/tmp/k8s-webhook-server/serving-certs",
    files: ["tls.crt", "tls.key"],
};

pub const API_SERVICE_CERT: CertVolume = CertVolume {
    name: "apiservice-cert",
    path: "/apiserver.local.config/certificates",
    files: ["apiserver.crt", "apiserver.key"],
};

pub const CERT_VOLUMES: [CertVolume; 2] = [WEBHOOK_CERT, API_SERVICE_CERT];

/// The Secret key under which OLM v0 stores its CA certificate. OLM v1 has no such key.
pub const AUTHORITY_KEY: &str = "olmCAKey";

/// All the keys that OLM v0 writes into the Secret with a server's certificate.
pub const SECRET_KEYS: [&str; 3] = ["tls.crt", "tls.key", AUTHORITY_KEY];

impl CertVolume {
    /// Finds the volume that has `path` inside its folder, and returns the rest of the path too.
    pub fn containing(path: &str) -> Option<(CertVolume, &str)> {
        CERT_VOLUMES.into_iter().find_map(|volume| {
            let file = path.strip_prefix(volume.path)?.strip_prefix('/')?;
            (!file.is_empty()).then_some((volume, file))
        })
    }
}

pub fn is_cert_volume(name: &str) -> bool {
    CERT_VOLUMES.iter().any(|volume| volume.name == name)
}

pub fn is_cert_path(path: &str) -> bool {
    CERT_VOLUMES.iter().any(|volume| volume.path == path)
}

/// Whether OLM puts its certificate in place of a server's volume with this name and mount paths.
pub fn replaces_volume(name: &str, paths: &[&str]) -> bool {
    is_cert_volume(name) || paths.iter().any(|path| is_cert_path(path))
}
