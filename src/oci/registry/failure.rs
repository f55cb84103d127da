//! Why a request failed, in our own words: a registry's text and URLs may hold credentials.

use std::error::Error;

use oci_client::errors::{OciDistributionError as Oci, OciErrorCode};

use super::Transport;
use super::credentials::Login;

pub struct Failure {
    pub cause: String,
    pub fix: &'static str,
}

/// The HTTP status, as far as the client tells it.
fn status(error: &Oci) -> Option<u16> {
    match error {
        Oci::ServerError { code, .. } => Some(*code),
        Oci::RequestError(error) => error.status().map(|status| status.as_u16()),
        Oci::UnauthorizedError { .. } | Oci::AuthenticationFailure(_) => Some(401),
        Oci::ImageManifestNotFoundError(_) => Some(404),
        Oci::RegistryError { envelope, .. } => {
            Some(match envelope.errors.first().map(|error| &error.code) {
                Some(OciErrorCode::Toomanyrequests) => 429,
                Some(OciErrorCode::Unauthorized | OciErrorCode::Denied) => 403,
                Some(
                    OciErrorCode::ManifestUnknown
                    | OciErrorCode::NameUnknown
                    | OciErrorCode::NotFound
                    | OciErrorCode::BlobUnknown,
                ) => 404,
                _ => 400,
            })
        }
        _ => None,
    }
}

pub fn is_passing(error: &Oci) -> bool {
    matches!(status(error), Some(429 | 500..))
}

impl Failure {
    pub fn of(error: &Oci, transport: Transport, login: Option<&Login>) -> Failure {
        let (cause, fix) = match (status(error), error) {
            (Some(401 | 403), _) => {
                let cause = match login {
                    Some(Login::Found { file, .. }) => {
                        format!("the registry refuses the login from `{}`", file.display())
                    }
                    Some(Login::Unreadable(why)) => {
                        format!("the registry wants a login, and {why}")
                    }
                    _ => "the registry wants a login, and none is stored for it".to_owned(),
                };
                (
                    cause,
                    "check the name, and run `docker login` or `podman login` with an account that has access",
                )
            }
            (Some(404), _) => (
                "the registry has no such repository or tag".to_owned(),
                "check the name, and push the image first",
            ),
            (Some(code @ (429 | 500..)), _) => (
                format!("the registry keeps answering with status {code}"),
                "try again later",
            ),
            (Some(code), _) => (
                format!("the registry refuses the request with status {code}"),
                "check that it takes OCI images, and whether it needs `--use-http`",
            ),
            (None, Oci::RequestError(request)) if request.is_timeout() => (
                "the registry did not answer in time".to_owned(),
                "check the network, or try again later",
            ),
            (None, Oci::RequestError(request)) => {
                let cause = std::iter::successors(request.source(), |&error| error.source()).last();
                let fix = match transport {
                    Transport::Http => "check the host's name, and that the registry is running",
                    _ => "check that the registry is running; one without TLS needs `--use-http`",
                };
                (
                    format!(
                        "the registry cannot be reached: {}",
                        cause.map(ToString::to_string).unwrap_or_default()
                    ),
                    fix,
                )
            }
            (None, Oci::RegistryTokenDecodeError(_)) => (
                "the registry's token cannot be read".to_owned(),
                "check that the host is a registry",
            ),
            (None, other) => (
                other.to_string(),
                "check that the name is that of an OCI or Docker image",
            ),
        };
        Failure { cause, fix }
    }
}
