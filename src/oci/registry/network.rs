//! Classifies and explains network errors, such as DNS, TCP, proxy and TLS failures.

use std::error::Error;
use std::io;

use rustls::{AlertDescription, CertificateError};

use super::failure::{Failure, Message};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{self:?}")]
pub enum Fault {
    UnknownHost,
    /// The connection could not be made. Holds the operating system's error message.
    Unreachable(String),
    Proxy,
    Timeout,
    /// The connection was made, but closed before the response was complete.
    Dropped,
    Redirects,
    NoTls,
    Tls(TlsFault),
}

/// Why the TLS handshake failed with a server that does support TLS.
#[derive(Clone, Debug, PartialEq)]
pub enum TlsFault {
    NoAuthorities,
    Untrusted,
    OutOfDate,
    OtherName,
    ClientCertificate,
    Other(String),
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Failure {
        // A request also fails if the stream of its body does, and then that failure is the cause.
        match sources_of(&error).find_map(|source| source.downcast_ref::<Failure>()) {
            Some(failure) => failure.clone(),
            None => Failure::Network(Fault::of(&error)),
        }
    }
}

impl From<tokio::time::error::Elapsed> for Failure {
    fn from(_: tokio::time::error::Elapsed) -> Failure {
        Failure::Network(Fault::Timeout)
    }
}

impl Fault {
    fn of(error: &reqwest::Error) -> Fault {
        // Report only the underlying errors: reqwest's message has the URL, which may hold secrets.
        let mut reason = String::new();
        for source in sources_of(error) {
            if let Some(fault) = source.downcast_ref::<Fault>() {
                return fault.clone();
            }
            if let Some(error) = source.downcast_ref() {
                return Fault::of_tls(error);
            }
            reason = source.to_string();
            // Detect a failed proxy tunnel by its message, because the error's type is private.
            if reason.starts_with("tunnel error") {
                return Fault::Proxy;
            }
        }

        if error.is_timeout() {
            Fault::Timeout
        } else if error.is_connect() || error.is_builder() {
            Fault::Unreachable(reason)
        } else {
            Fault::Dropped
        }
    }

    fn of_tls(error: &rustls::Error) -> Fault {
        use CertificateError::*;
        use rustls::Error::{AlertReceived, InvalidCertificate, InvalidMessage, Other};

        Fault::Tls(match error {
            InvalidMessage(_) => return Fault::NoTls,
            Other(other) => match other.0.downcast_ref::<Fault>() {
                Some(fault) => return fault.clone(),
                None => TlsFault::Other(other.to_string()),
            },
            InvalidCertificate(
                Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. },
            ) => TlsFault::OutOfDate,
            InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
                TlsFault::OtherName
            }
            InvalidCertificate(_) => TlsFault::Untrusted,
            AlertReceived(
                AlertDescription::CertificateRequired
                | AlertDescription::BadCertificate
                | AlertDescription::UnknownCA,
            ) => TlsFault::ClientCertificate,
            other => TlsFault::Other(other.to_string()),
        })
    }

    pub fn explain(&self, server: &str) -> Message {
        match self {
            Fault::UnknownHost => Message::new(
                format!(
                    "{server} cannot be reached: the DNS lookup of it, or of the proxy, failed"
                ),
                "check the host's name, and the network",
            ),
            Fault::Unreachable(reason) => Message::new(
                format!("{server} cannot be reached: {reason}"),
                "check the host and the port, and that it is running",
            ),
            Fault::Proxy => Message::new(
                format!("the proxy did not open a connection to {server}"),
                "check `HTTPS_PROXY`, or list the host in `NO_PROXY`",
            ),
            Fault::Timeout => Message::new(
                format!("{server} did not answer in time"),
                "check the network, or try again later",
            ),
            Fault::Dropped => Message::new(
                format!("{server} keeps closing the connection before its reply is complete"),
                "check the network, and that the port is a registry's",
            ),
            Fault::Redirects => Message::new(
                format!("{server} redirects without end"),
                "check any proxy or login page in front of it",
            ),
            Fault::NoTls => Message::new(
                format!("{server} does not speak TLS"),
                "pass `--use-http` for a registry without TLS",
            ),
            Fault::Tls(fault) => fault.explain(server),
        }
    }
}

impl TlsFault {
    fn explain(&self, server: &str) -> Message {
        match self {
            TlsFault::NoAuthorities => Message::new(
                format!("this system has no CA certificates to verify {server} with"),
                "install `ca-certificates`, or set `SSL_CERT_FILE` to a file of CA certificates",
            ),
            TlsFault::Untrusted => Message::new(
                format!("the certificate of {server} is not from a trusted authority"),
                "save the CA certificate as `~/.config/containers/certs.d/HOST:PORT/ca.crt`, or \
                 pass `--skip-tls-verify`",
            ),
            TlsFault::OutOfDate => Message::new(
                format!("the certificate of {server} has expired, or is not valid yet"),
                "check this machine's clock, or have the certificate renewed",
            ),
            TlsFault::OtherName => Message::new(
                format!("the certificate of {server} is for another name"),
                "use a name that the certificate lists, or pass `--skip-tls-verify`",
            ),
            TlsFault::ClientCertificate => Message::new(
                format!("{server} wants a client certificate that it trusts"),
                "save `client.cert` and `client.key` in `~/.config/containers/certs.d/HOST:PORT`",
            ),
            TlsFault::Other(reason) => Message::new(
                format!("TLS with {server} fails: {reason}"),
                "check that it offers TLS 1.2 or later",
            ),
        }
    }
}

fn sources_of(error: &reqwest::Error) -> impl Iterator<Item = &(dyn Error + 'static)> {
    std::iter::successors(error.source(), |&error| source_of(error))
}

/// Returns an error's cause. Unlike `io::Error::source`, this does not skip a wrapped error.
fn source_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(error) => Some(error.get_ref()?),
        None => error.source(),
    }
}
