//! Why a request to a cluster failed, in words that hold no token.

use kube::client::AuthError;
use kube::core::Status;

use crate::finding::{Code, Finding, Stop};
use crate::text::secret::without_secrets;
use crate::text::source::Pos;

/// The most characters that are kept of an answer that is not a `Status`, such as a proxy's page.
const LONGEST_PAGE: usize = 200;

#[derive(Debug)]
pub struct Error {
    pub context: String,
    pub reason: Reason,
}

#[derive(Debug)]
pub enum Reason {
    /// The server answered with this HTTP status.
    Refused {
        code: u16,
        message: String,
    },
    Unreachable(String),
    Timeout,
    Login(String),
    NotKubernetes,
}

impl Reason {
    pub(super) fn refusal(code: u16, body: &str) -> Reason {
        let message = match serde_json::from_str::<Status>(body) {
            Ok(status) if !status.message.is_empty() => status.message,
            _ => body.trim().chars().take(LONGEST_PAGE).collect(),
        };
        Reason::Refused { code, message }
    }
}

impl From<kube::Error> for Reason {
    fn from(error: kube::Error) -> Reason {
        let errors =
            std::iter::successors(Some::<&dyn std::error::Error>(&error), |it| it.source());
        let mut innermost = String::new();
        for error in errors {
            if let Some(login) = error.downcast_ref() {
                return Reason::Login(login_problem(login));
            }
            innermost = error.to_string();
        }
        match error {
            kube::Error::RustlsTls(_) => {
                Reason::Login("its certificates or its key are not usable".to_owned())
            }
            _ => Reason::Unreachable(innermost),
        }
    }
}

/// The library's own messages quote what a login plugin printed, which may be a token.
fn login_problem(error: &AuthError) -> String {
    match error {
        AuthError::AuthExecStart(error) => format!("its login plugin cannot be started: {error}"),
        AuthError::AuthExecRun { out, .. } => format!("its login plugin ended with {}", out.status),
        AuthError::ReadTokenFile(error, path) => {
            format!(
                "its token file `{}` cannot be read: {error}",
                path.display()
            )
        }
        _ => "it gives no usable token".to_owned(),
    }
}

impl Error {
    /// The HTTP status, if the server answered.
    pub fn code(&self) -> Option<u16> {
        match self.reason {
            Reason::Refused { code, .. } => Some(code),
            _ => None,
        }
    }

    /// Whether we lack a right. Admission plugins use the same status for what they refuse.
    pub fn is_forbidden(&self) -> bool {
        let Reason::Refused { code: 403, message } = &self.reason else {
            return false;
        };
        message.contains("forbidden: User ") || message.contains("not currently held")
    }

    /// Whether the same request may well succeed in a moment.
    pub fn may_pass(&self) -> bool {
        match self.reason {
            Reason::Refused { code, .. } => code == 429 || code >= 500,
            Reason::Unreachable(_) | Reason::Timeout => true,
            Reason::Login(_) | Reason::NotKubernetes => false,
        }
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Finding {
        let cluster = format!("the cluster of context `{}`", error.context);
        let check_cluster =
            "check that it runs, with `kubectl cluster-info`, or choose another with `--context`";
        let log_in = "log in again, and check that `kubectl auth whoami` works";
        let code = if error.is_forbidden() {
            Code::ClusterForbidden
        } else {
            Code::ClusterError
        };
        let (cause, fix) = match &error.reason {
            Reason::Refused { code: 401, .. } => {
                (format!("{cluster} does not accept your login"), log_in)
            }
            Reason::Refused { message, .. } => {
                let first_line = message.lines().next().unwrap_or_default();
                let cause = format!(
                    "{cluster} refused a request: {}",
                    without_secrets(first_line)
                );
                if error.is_forbidden() {
                    (
                        cause,
                        "ask its administrator for that right, or choose another login with \
                         `--context`",
                    )
                } else {
                    (cause, "correct what it names, and run the command again")
                }
            }
            Reason::Unreachable(why) => {
                (format!("{cluster} cannot be reached: {why}"), check_cluster)
            }
            Reason::Timeout => (format!("{cluster} did not answer in time"), check_cluster),
            Reason::NotKubernetes => (
                format!("{cluster} does not answer as Kubernetes does"),
                check_cluster,
            ),
            Reason::Login(why) => (
                format!("context `{}` cannot log in: {why}", error.context),
                log_in,
            ),
        };
        code.at(Pos::NONE, cause).help(fix)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Finding::from(error).into()
    }
}
