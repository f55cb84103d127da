//! Loads certificates: a registry's own, from Podman's or Docker's `certs.d`, and those of Linux.

use std::env::home_dir;
use std::path::{Path, PathBuf};

use rustls::RootCertStore;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use rustls_native_certs::{load_certs_from_paths, load_native_certs};

use super::environment::path_from_env;
use super::failure::{Attempt, Failure};
use crate::disk;

/// Where Linux distributions keep their CA certificates.
const SYSTEM_FOLDERS: [&str; 2] = ["/etc/ssl/certs", "/etc/pki/tls/certs"];

#[derive(Default)]
pub struct Certificates {
    pub authorities: Vec<CertificateDer<'static>>,
    pub client: Option<CertifiedKey>,
}

pub fn find(registry: &str, provider: &CryptoProvider) -> Attempt<Certificates> {
    let mut found = Certificates::default();
    let Some(folder) = folder_for(registry) else {
        return Ok(found);
    };

    let mut files = disk::entries(&folder);
    files.sort();
    for file in files {
        match file.extension().and_then(|extension| extension.to_str()) {
            Some("crt") => found.authorities.extend(read_authorities(&file)?),
            Some("cert") if found.client.is_none() => {
                found.client = Some(read_client(&file, provider)?);
            }
            Some("key") if !disk::exists(file.with_extension("cert")) => {
                return Err(unusable(&file, "has no `.cert` file beside it"));
            }
            _ => {}
        }
    }
    Ok(found)
}

/// The certificates in the system's store, in `SSL_CERT_FILE` and in `SSL_CERT_DIR`.
pub fn of_linux() -> Vec<CertificateDer<'static>> {
    let mut found = load_native_certs().certs;
    // To rustls, either env var replaces the whole store. To Go it takes both, so public
    // registries stay trusted.
    let has_file = path_from_env("SSL_CERT_FILE").is_some();
    let has_folder = path_from_env("SSL_CERT_DIR").is_some();
    if has_file != has_folder {
        for folder in SYSTEM_FOLDERS {
            found.extend(load_certs_from_paths(None, Some(Path::new(folder))).certs);
        }
    }
    found
}

fn folder_for(registry: &str) -> Option<PathBuf> {
    let mut roots = Vec::new();
    if let Some(home) = home_dir() {
        roots.push(home.join(".config/containers"));
        roots.push(home.join(".docker"));
    }
    roots.push(PathBuf::from("/etc/containers"));
    roots.push(PathBuf::from("/etc/docker"));

    let mut folders = roots.iter().map(|root| root.join("certs.d").join(registry));
    folders.find(|folder| disk::is_folder(folder))
}

fn read_authorities(file: &Path) -> Attempt<Vec<CertificateDer<'static>>> {
    let authorities = read_certificates(file)?;
    if !authorities.iter().all(is_sound) {
        return Err(unusable(file, "holds a damaged certificate"));
    }
    Ok(authorities)
}

fn is_sound(authority: &CertificateDer) -> bool {
    RootCertStore::empty().add(authority.clone()).is_ok()
}

fn read_client(file: &Path, provider: &CryptoProvider) -> Attempt<CertifiedKey> {
    let chain = read_certificates(file)?;
    let key_file = file.with_extension("key");
    let key = PrivateKeyDer::from_pem_slice(read(&key_file)?.as_bytes())
        .map_err(|_| unusable(&key_file, "holds no private key without a passphrase"))?;
    CertifiedKey::from_der(chain, key, provider)
        .map_err(|_| unusable(&key_file, "cannot be used with the certificate beside it"))
}

fn read_certificates(file: &Path) -> Attempt<Vec<CertificateDer<'static>>> {
    let text = read(file)?;
    let certificates: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(text.as_bytes()).collect();
    match certificates {
        Ok(certificates) if !certificates.is_empty() => Ok(certificates),
        _ => Err(unusable(file, "holds no certificate")),
    }
}

fn read(file: &Path) -> Attempt<String> {
    disk::text(file).ok_or_else(|| unusable(file, "is missing, or cannot be read as text"))
}

fn unusable(file: &Path, why: &'static str) -> Failure {
    let file = file.to_owned();
    Failure::CertificateFile { file, why }
}
