//! Errors of registry requests. A URL or a response may hold credentials, so messages quote only a
//! response's status and its `Reason`.

use std::path::PathBuf;
use std::time::Duration;

use super::Operation;
use super::credentials::Login;
use super::network::Fault;
use super::reason::Reason;

/// The result of a registry request, before a `Failure` is turned into a finding.
pub type Attempt<T> = Result<T, Failure>;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{self:?}")]
pub enum Failure {
    Network(Fault),
    Status(HttpError),
    /// The registry or its token server rejected the credentials.
    LoginRefused(Reason),
    /// A request to the server that issues the registry's bearer tokens failed.
    TokenServer(Box<Failure>),
    /// The download of a blob failed while the blob was being passed on to another repository.
    Source(Box<Failure>),
    /// The token server uses plain HTTP, so the credentials would be sent unencrypted.
    PlainTokenServer,
    /// The request was redirected to another origin, which asks for credentials that we withhold.
    LoginRedirected,
    /// A successful response lacks the expected content. The string names what was expected.
    Unexpected(&'static str),
    TooLarge {
        limit: usize,
    },
    WrongDigest,
    MissingBlob,
    /// The tag stands for another image than when this run looked it up.
    TagMoved,
    /// The image or its name cannot be used, although no request failed. The string says why.
    Unusable(String),
    /// This `registries.conf` forbids requests for the image.
    Blocked(PathBuf),
    CertificateFile {
        file: PathBuf,
        why: &'static str,
    },
}

/// An HTTP response with an error status.
#[derive(Clone, Debug)]
pub struct HttpError {
    pub status: u16,
    pub reason: Reason,
    pub retry_after: Option<Duration>,
}

pub struct Message {
    pub cause: String,
    pub fix: &'static str,
}

const LOG_IN: &str =
    "check the name, and run `docker login` or `podman login` with an account that has access";

impl Failure {
    pub fn of_source(self) -> Failure {
        Failure::Source(Box::new(self))
    }

    /// The minimum time to wait before retrying the request. `None` if a retry cannot help.
    pub fn retry_delay(&self) -> Option<Duration> {
        match self {
            Failure::Status(error) if error.is_transient() => {
                Some(error.retry_after.unwrap_or_default())
            }
            Failure::Network(Fault::Dropped) => Some(Duration::ZERO),
            Failure::Source(failure) => failure.retry_delay(),
            _ => None,
        }
    }

    pub fn status(&self) -> Option<u16> {
        match self {
            Failure::Status(error) => Some(error.status),
            _ => None,
        }
    }

    pub fn message(&self, operation: Operation, login: &Login) -> Message {
        let mut message = match self {
            Failure::Status(error) => error.explain_for_registry(operation, login),
            _ => self.explain("the registry", login),
        };
        if let Some(text) = self.reason().and_then(|reason| reason.text.as_ref()) {
            message.cause += &format!("; it says: {text}");
        }
        message
    }

    fn reason(&self) -> Option<&Reason> {
        match self {
            Failure::Status(HttpError { reason, .. }) | Failure::LoginRefused(reason) => {
                Some(reason)
            }
            Failure::TokenServer(failure) => failure.reason(),
            _ => None,
        }
    }

    fn explain(&self, server: &str, login: &Login) -> Message {
        match self {
            Failure::Network(fault) => fault.explain(server),
            Failure::Status(error) => error.explain(server),
            Failure::LoginRefused(_) => Message::new(why_login_is_refused(login), LOG_IN),
            Failure::TokenServer(failure) => failure.explain("the registry's token server", login),
            Failure::Source(failure) => failure.explain(server, login),
            Failure::PlainTokenServer => Message::new(
                "the registry asks for the login to be sent to a server without TLS",
                "have its token server use HTTPS, or allow this with `--use-http`",
            ),
            Failure::LoginRedirected => Message::new(
                format!("{server} redirects to another host, which is not given the login"),
                "have the registry name that host as its token server, or use signed storage URLs",
            ),
            Failure::Unexpected(wanted) => Message::new(
                format!("{server} answers with something that is no {wanted}"),
                "check that the host is a registry, with no proxy or login page in front of it",
            ),
            Failure::TooLarge { limit } => Message::new(
                format!("{server} sends more than the limit of {} MiB", limit >> 20),
                "check that the host is a registry, and that this is the image you mean",
            ),
            Failure::WrongDigest => Message::new(
                "what the registry holds does not match its digest",
                "check that no proxy changes the content, and push the image again",
            ),
            Failure::MissingBlob => Message::new(
                "the registry has the manifest, but lacks a layer or the config",
                "push the image again",
            ),
            Failure::TagMoved => Message::new(
                "somebody else pushed to this tag during the run, so it is left as it is",
                "run the command again, once the other release has been committed",
            ),
            Failure::Unusable(why) => {
                Message::new(why, "check that the name is that of an OCI or Docker image")
            }
            Failure::Blocked(file) => Message::new(
                format!("`{}` blocks it", file.display()),
                "use another registry, or ask whoever keeps that file",
            ),
            Failure::CertificateFile { file, why } => Message::new(
                format!("`{}` {why}", file.display()),
                "that folder takes CA certificates as `NAME.crt`, and a client certificate as \
                 `NAME.cert` with its `NAME.key`, all in PEM",
            ),
        }
    }
}

impl HttpError {
    fn is_transient(&self) -> bool {
        matches!(self.status, 408 | 429 | 500 | 502..)
    }

    fn explain_for_registry(&self, operation: Operation, login: &Login) -> Message {
        match (self.status, operation) {
            // A full registry has the same statuses as for a missing right or a large blob.
            (400..=428, Operation::Push) if self.reason.is_about_quota() => Message {
                fix: "delete images that are no longer needed, or have the quota raised",
                ..self.explain("the registry")
            },
            // The login is not the only cause: a registry also denies what its policies forbid.
            (403, _) if self.reason.text.is_some() => Message::new(
                format!(
                    "the registry denies the {} {}",
                    operation.verb(),
                    whose_request(login)
                ),
                "see to the registry's reason; if that is access, use an account that has it",
            ),
            (401 | 403, _) => Message::new(why_access_is_refused(operation, login), LOG_IN),
            (404, Operation::Pull | Operation::LookUp) => Message::new(
                "the registry has no such repository or tag",
                "check the name, and push the image first",
            ),
            (404, Operation::Push) => Message::new(
                "the registry has no such repository",
                "check the name, and create the repository first",
            ),
            (405, Operation::Push) => Message::new(
                "the registry takes no pushes",
                "push to a registry that is neither a mirror nor read-only",
            ),
            (413, Operation::Push) => Message::new(
                "the image is larger than the registry takes",
                "raise the limit on uploads, in the registry or the proxy in front of it",
            ),
            (400 | 409 | 412 | 415, Operation::Push) => Message {
                fix: "check that it takes OCI images, and that the tag may be overwritten",
                ..self.explain("the registry")
            },
            _ => self.explain("the registry"),
        }
    }

    fn explain(&self, server: &str) -> Message {
        let status = match &self.reason.code {
            Some(code) => format!("status {} ({code})", self.status),
            None => format!("status {}", self.status),
        };
        let fix = match self.status {
            407 => "put the proxy's login into `HTTP_PROXY`",
            429 => "try again later, or log in for a higher limit on requests",
            _ if self.is_transient() => "try again later",
            _ => "check the name, and that the host is a registry",
        };
        if self.is_transient() {
            Message::new(format!("{server} keeps answering with {status}"), fix)
        } else {
            Message::new(format!("{server} refuses the request with {status}"), fix)
        }
    }
}

impl Message {
    pub fn new(cause: impl Into<String>, fix: &'static str) -> Message {
        Message {
            cause: cause.into(),
            fix,
        }
    }
}

fn whose_request(login: &Login) -> String {
    match login {
        Login::Found { file, .. } => format!("with the login from `{}`", file.display()),
        Login::Unreadable(why) => format!("without a login, as {why}"),
        Login::None => "without a login, as none is stored for it".to_owned(),
    }
}

fn why_access_is_refused(operation: Operation, login: &Login) -> String {
    match login {
        // Name both causes: registries answer the same for a missing and a forbidden repository.
        Login::Found { file, .. } => format!(
            "the login from `{}` may not {} there, or the repository does not exist",
            file.display(),
            operation.verb()
        ),
        Login::Unreadable(_) | Login::None => why_login_is_refused(login),
    }
}

fn why_login_is_refused(login: &Login) -> String {
    match login {
        Login::Found { file, .. } => {
            format!("the registry refuses the login from `{}`", file.display())
        }
        Login::Unreadable(why) => format!("the registry wants a login, and {why}"),
        Login::None => "the registry wants a login, and none is stored for it".to_owned(),
    }
}
