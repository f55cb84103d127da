//! Configures TLS for a registry.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::sign::SingleCertAndKey;
use rustls::{ClientConfig, DigitallySignedStruct, Error, SignatureScheme};

use super::failure::{Attempt, Failure};
use super::network::{Fault, TlsFault};
use super::trust_store::TrustStore;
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
        store: OnceLock::new(),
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
    /// Loaded at the first handshake, so that plain HTTP needs no CA store.
    store: OnceLock<TrustStore>,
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
        let load = || TrustStore::load(&self.authorities, self.provider.clone());
        let store = self.store.get_or_init(load);
        store.verify(certificate, chain, name, ocsp, now)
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
