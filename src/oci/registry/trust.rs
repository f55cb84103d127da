//! Configures TLS for a registry, and decides which server certificates to accept.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::SingleCertAndKey;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, OtherError, RootCertStore,
    SignatureScheme,
};
use rustls_native_certs::load_native_certs;
use rustls_platform_verifier::Verifier;

use super::failure::{Attempt, Failure};
use super::network::{Fault, TlsFault};
use super::{Transport, certificates};

pub fn tls_config(registry: &str, transport: Transport) -> Attempt<ClientConfig> {
    // Use ring: it lacks post-quantum key exchange, but has far less C code to build than aws-lc.
    #[allow(deprecated)]
    let provider = Arc::new(crypto::ring::default_provider());
    let certificates = certificates::find(registry, &provider)?;
    let verifier = RegistryVerifier {
        transport,
        authorities: certificates.authorities,
        provider: provider.clone(),
        verifier: OnceLock::new(),
    };

    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| Failure::Network(Fault::Tls(TlsFault::Other(error.to_string()))))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    Ok(match certificates.client {
        Some(client) => config.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(client))),
        None => config.with_no_client_auth(),
    })
}

#[derive(Debug)]
struct RegistryVerifier {
    transport: Transport,
    /// The certificates from `certs.d`, which are trusted in addition to the system's.
    authorities: Vec<CertificateDer<'static>>,
    provider: Arc<CryptoProvider>,
    /// The system's verifier, created at the first handshake so that plain HTTP needs no CA store.
    verifier: OnceLock<Option<Verifier>>,
}

impl RegistryVerifier {
    fn verifier(&self) -> Result<&Verifier, Error> {
        let verifier = self.verifier.get_or_init(|| {
            Verifier::new_with_extra_roots(self.extra_roots(), self.provider.clone()).ok()
        });
        let fault = Fault::Tls(TlsFault::NoAuthorities);
        verifier
            .as_ref()
            .ok_or_else(|| Error::Other(OtherError(Arc::new(fault))))
    }

    fn extra_roots(&self) -> Vec<CertificateDer<'static>> {
        [self.authorities.clone(), certificates::hidden_by_env_var()].concat()
    }

    /// Whether the user trusts this very certificate, in `certs.d` or in the system's store.
    fn is_listed(&self, certificate: &CertificateDer) -> bool {
        // macOS and Windows have their own verifiers, which decide on what their stores list.
        self.extra_roots().contains(certificate)
            || (cfg!(target_os = "linux") && load_native_certs().certs.contains(certificate))
    }

    /// Checks a listed certificate's dates and names. As in Go, it needs no issuer, and it may be
    /// a CA certificate, which is what `openssl req -x509` makes.
    fn verify_listed(
        &self,
        certificate: &CertificateDer,
        name: &ServerName,
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(certificate)?;
        let algorithms = self.provider.signature_verification_algorithms.all;
        let no_roots = RootCertStore::empty();
        // rustls has no check of the dates alone, but it makes that one before it looks for an
        // issuer or at the certificate's role.
        match verify_server_cert_signed_by_trust_anchor(&parsed, &no_roots, &[], now, algorithms) {
            Err(error) if is_about_issuer_or_role(&error) => {}
            verdict => verdict?,
        }
        verify_server_name(&parsed, name)?;
        Ok(ServerCertVerified::assertion())
    }
}

fn is_about_issuer_or_role(error: &Error) -> bool {
    match error {
        Error::InvalidCertificate(CertificateError::UnknownIssuer) => true,
        Error::InvalidCertificate(CertificateError::Other(other)) => {
            other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity)
        }
        _ => false,
    }
}

impl ServerCertVerifier for RegistryVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if !self.transport.verifies() {
            return Ok(ServerCertVerified::assertion());
        }
        let verifier = self.verifier()?;
        match verifier.verify_server_cert(certificate, chain, name, ocsp, now) {
            Err(_) if self.is_listed(certificate) => self.verify_listed(certificate, name, now),
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if !self.transport.verifies() {
            return Ok(HandshakeSignatureValid::assertion());
        }
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, certificate, signature, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if !self.transport.verifies() {
            return Ok(HandshakeSignatureValid::assertion());
        }
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        let algorithms = &self.provider.signature_verification_algorithms;
        algorithms.supported_schemes()
    }
}
