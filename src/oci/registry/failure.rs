//! Why a request failed, in our own words: a registry's text and URLs may hold credentials.

use std::error::Error;

use oci_client::errors::{OciDistributionError, OciErrorCode};

use super::Transport;
use super::credentials::Login;
use crate::finding::{Code, Finding};
use crate::text::source::Pos;

/// Whether the same request may succeed a little later.
pub fn is_worth_retrying(error: &OciDistributionError) -> bool {
    matches!(status(error), Some(429 | 500..))
}

pub fn request_failed(
    image: &str,
    error: &OciDistributionError,
    transport: Transport,
    login: &Login,
) -> Finding {
    let failure = match status(error) {
        Some(status) => explain_status(status, login),
        None => explain_error(error, transport),
    };
    let cause = format!("image `{image}`: {}", failure.cause);
    Code::Registry.at(Pos::NONE, cause).help(failure.fix)
}

struct Failure {
    cause: String,
    fix: &'static str,
}

/// The HTTP status, as far as the client tells it.
fn status(error: &OciDistributionError) -> Option<u16> {
    use OciDistributionError::*;

    match error {
        ServerError { code, .. } => Some(*code),
        RequestError(error) => error.status().map(|status| status.as_u16()),
        UnauthorizedError { .. } | AuthenticationFailure(_) => Some(401),
        ImageManifestNotFoundError(_) => Some(404),
        RegistryError { envelope, .. } => {
            let first = envelope.errors.first();
            Some(first.map_or(400, |error| status_for(&error.code)))
        }
        _ => None,
    }
}

fn status_for(code: &OciErrorCode) -> u16 {
    use OciErrorCode::*;

    match code {
        Toomanyrequests => 429,
        Unauthorized | Denied => 403,
        ManifestUnknown | NameUnknown | NotFound | BlobUnknown => 404,
        _ => 400,
    }
}

fn explain_status(status: u16, login: &Login) -> Failure {
    match status {
        401 | 403 => Failure {
            cause: why_access_is_refused(login),
            fix: "check the name, and run `docker login` or `podman login` with an account that \
                  has access",
        },
        404 => Failure {
            cause: "the registry has no such repository or tag".to_owned(),
            fix: "check the name, and push the image first",
        },
        429 | 500.. => Failure {
            cause: format!("the registry keeps answering with status {status}"),
            fix: "try again later",
        },
        _ => Failure {
            cause: format!("the registry refuses the request with status {status}"),
            fix: "check that it takes OCI images, and whether it needs `--use-http`",
        },
    }
}

fn why_access_is_refused(login: &Login) -> String {
    match login {
        Login::Found { file, .. } => {
            format!("the registry refuses the login from `{}`", file.display())
        }
        Login::Unreadable(why) => format!("the registry wants a login, and {why}"),
        Login::None => "the registry wants a login, and none is stored for it".to_owned(),
    }
}

/// For an error that came with no status.
fn explain_error(error: &OciDistributionError, transport: Transport) -> Failure {
    match error {
        OciDistributionError::RequestError(request) if request.is_timeout() => Failure {
            cause: "the registry did not answer in time".to_owned(),
            fix: "check the network, or try again later",
        },
        OciDistributionError::RequestError(request) => out_of_reach(request, transport),
        OciDistributionError::RegistryTokenDecodeError(_) => Failure {
            cause: "the registry's token cannot be read".to_owned(),
            fix: "check that the host is a registry",
        },
        other => Failure {
            cause: other.to_string(),
            fix: "check that the name is that of an OCI or Docker image",
        },
    }
}

fn out_of_reach(request: &dyn Error, transport: Transport) -> Failure {
    // The request's own text names its URL, so only its deepest source is told.
    let sources = std::iter::successors(request.source(), |&error| error.source());
    let reason = sources.last().map(ToString::to_string).unwrap_or_default();
    let fix = match transport {
        Transport::Http => "check the host's name, and that the registry is running",
        Transport::Https | Transport::HttpsUnverified => {
            "check that the registry is running; one without TLS needs `--use-http`"
        }
    };
    Failure {
        cause: format!("the registry cannot be reached: {reason}"),
        fix,
    }
}
