//! Decides whether a server's certificate is trusted, as Go does.
//!
//! rustls takes every certificate in a store for an authority. But users also list a server's own
//! there, which must vouch for that server alone.

use std::sync::Arc;

use rustls::client::danger::{ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, Error, OtherError, RootCertStore};
use rustls_platform_verifier::Verifier;
use x509_parser::parse_x509_certificate;
use x509_parser::x509::X509Version;

use super::certificates;
use super::network::{Fault, TlsFault};

#[derive(Debug)]
pub struct TrustStore {
    listed: Vec<CertificateDer<'static>>,
    /// Checks a chain against the authorities. `None` if there are none.
    verifier: Option<Arc<dyn ServerCertVerifier>>,
}

impl TrustStore {
    /// Loads the system's certificates, and adds a registry's `own` from `certs.d`.
    pub fn load(own: &[CertificateDer<'static>], provider: Arc<CryptoProvider>) -> TrustStore {
        let mut listed = own.to_vec();
        // macOS and Windows have verifiers of their own, which know what their stores list.
        if cfg!(target_os = "linux") {
            listed.extend(certificates::of_linux());
        }
        let authorities = listed.iter().filter(|it| may_sign(it)).cloned();

        let verifier = if cfg!(target_os = "linux") {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(authorities);
            let builder = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider);
            builder.build().ok().map(|it| it as _)
        } else {
            let verifier = Verifier::new_with_extra_roots(authorities, provider);
            verifier.ok().map(|it| Arc::new(it) as _)
        };
        TrustStore { listed, verifier }
    }

    pub fn verify(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.listed.contains(certificate) {
            return verify_listed(certificate, name, now);
        }
        match &self.verifier {
            Some(verifier) => verifier.verify_server_cert(certificate, chain, name, ocsp, now),
            None if self.listed.is_empty() => {
                let fault = Fault::Tls(TlsFault::NoAuthorities);
                Err(Error::Other(OtherError(Arc::new(fault))))
            }
            None => Err(CertificateError::UnknownIssuer.into()),
        }
    }
}

/// Whether a certificate is an authority's. One of version 1 has no extensions that could say so.
fn may_sign(certificate: &CertificateDer) -> bool {
    let Ok((_, parsed)) = parse_x509_certificate(certificate) else {
        return false;
    };
    let usage = parsed.key_usage();
    let has_usage = usage.is_ok_and(|it| it.is_none_or(|it| it.value.key_cert_sign()));
    parsed.version() == X509Version::V1 || (parsed.is_ca() && has_usage)
}

/// Checks a listed certificate's dates, purpose and names. It needs no issuer, and it may be an
/// authority's, which is what `openssl req -x509` makes.
fn verify_listed(
    certificate: &CertificateDer,
    name: &ServerName,
    now: UnixTime,
) -> Result<ServerCertVerified, Error> {
    let (_, parsed) = parse_x509_certificate(certificate).or(Err(CertificateError::BadEncoding))?;
    let now = i64::try_from(now.as_secs()).unwrap_or(i64::MAX);
    if now < parsed.validity().not_before.timestamp() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now > parsed.validity().not_after.timestamp() {
        return Err(CertificateError::Expired.into());
    }

    let purposes = parsed
        .extended_key_usage()
        .or(Err(CertificateError::BadEncoding))?;
    if purposes.is_some_and(|it| !it.value.server_auth && !it.value.any) {
        return Err(CertificateError::InvalidPurpose.into());
    }
    verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
    Ok(ServerCertVerified::assertion())
}
