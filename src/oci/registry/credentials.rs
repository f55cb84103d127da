//! Finds registry credentials in Docker's and Podman's auth files and credential helpers.

use std::collections::HashMap;
use std::path::PathBuf;

use super::auth_file::{AuthFile, DamagedAuth, Source};
use super::credential_helper;
use super::environment::{in_home, path_from_env};
use crate::disk;

/// A registry credential. The type does not implement `Debug`, so it cannot be printed by mistake.
#[derive(Clone, PartialEq)]
pub enum Secret {
    Password { user: String, password: String },
    IdentityToken(String),
}

#[derive(Clone)]
pub enum Login {
    Found {
        secret: Secret,
        file: PathBuf,
    },
    /// Why an auth file or credential helper failed. Reported only if the registry denies access.
    Unreadable(String),
    None,
}

/// A secret, or that there is none, or why it cannot be read.
type Answer = Result<Option<Secret>, String>;

pub struct Logins {
    files: Vec<LoginFile>,
}

struct LoginFile {
    path: PathBuf,
    /// Whether the user named this file in the `REGISTRY_AUTH_FILE` env var.
    is_explicit: bool,
    /// The parsed file, or why it cannot be read.
    content: Result<AuthFile, String>,
    /// The helpers' answers by server, so that a credential helper prompts the user only once.
    answers: HashMap<String, Result<Option<Secret>, &'static str>>,
}

impl Secret {
    /// Returns `None` for an empty password, which scripts and helpers give for "no login".
    pub fn password(user: &str, password: &str) -> Option<Secret> {
        (!password.is_empty()).then(|| Secret::Password {
            user: user.to_owned(),
            password: password.to_owned(),
        })
    }

    pub fn identity_token(token: &str) -> Option<Secret> {
        (!token.is_empty()).then(|| Secret::IdentityToken(token.to_owned()))
    }
}

impl Login {
    pub fn secret(&self) -> Option<&Secret> {
        match self {
            Login::Found { secret, .. } => Some(secret),
            Login::Unreadable(_) | Login::None => None,
        }
    }
}

impl Default for Logins {
    fn default() -> Logins {
        let mut files = Vec::new();
        if let Some(path) = path_from_env("REGISTRY_AUTH_FILE") {
            files.push(LoginFile {
                is_explicit: true,
                ..LoginFile::read(path)
            });
        }
        files.extend(default_auth_files().into_iter().map(LoginFile::read));
        Logins { files }
    }
}

impl Logins {
    /// The login for a repository such as `example.com/team/widget`.
    pub fn find(&mut self, repository: &str) -> Login {
        // Try `REGISTRY_AUTH_FILE` first, then files with a login for the repository's path (which
        // only Podman writes), so that Docker's login for the whole host does not take precedence.
        let mut files: Vec<_> = self.files.iter_mut().collect();
        files.sort_by_key(|file| !file.is_explicit && !file.has_login_for_path(repository));

        let mut login = Login::None;
        for file in files {
            match file.look_up(repository) {
                Ok(Some(secret)) => {
                    let file = file.path.clone();
                    return Login::Found { secret, file };
                }
                Ok(None) => {}
                Err(why) => login = Login::Unreadable(why),
            }
        }
        login
    }
}

impl LoginFile {
    fn read(path: PathBuf) -> LoginFile {
        let name = path.display();
        let content = match disk::text_if_present(&path) {
            // Report only the line, because the parser's message may quote a secret.
            Ok(text) => AuthFile::parse(&text.unwrap_or_default()).map_err(|error| {
                let line = error.line();
                format!("`{name}` is not the JSON of an auth file (line {line})")
            }),
            Err(error) => Err(format!("`{name}` cannot be read ({error})")),
        };
        LoginFile {
            path,
            is_explicit: false,
            content,
            answers: HashMap::new(),
        }
    }

    fn has_login_for_path(&self, repository: &str) -> bool {
        let content = self.content.as_ref();
        content.is_ok_and(|file| file.entry_for_path(repository).is_some())
    }

    fn look_up(&mut self, repository: &str) -> Answer {
        let content = self.content.as_ref().map_err(String::clone)?;
        let path = self.path.display();

        let mut outcome = Ok(None);
        for source in content.sources(repository) {
            let answer = match source {
                Source::Entry(entry) => entry.secret().map_err(|DamagedAuth| {
                    format!("its `auth` in `{path}` is not the base64 of `USER:PASSWORD`")
                }),
                Source::Helper { name, server } => {
                    let known = self.answers.entry(server.to_owned());
                    let answer = known
                        .or_insert_with(|| credential_helper::ask(name, server))
                        .clone();
                    answer.map_err(|why| format!("`docker-credential-{name}` in `{path}` {why}"))
                }
            };
            match answer {
                Ok(Some(_)) => return answer,
                Ok(None) => {}
                Err(_) => outcome = answer,
            }
        }
        outcome
    }
}

fn default_auth_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Some(folder) = path_from_env("DOCKER_CONFIG").or_else(|| in_home(".docker")) {
        files.push(folder.join("config.json"));
    }
    if let Some(folder) = path_from_env("XDG_RUNTIME_DIR") {
        files.push(folder.join("containers/auth.json"));
    } else {
        #[cfg(target_os = "linux")]
        files.extend(file_without_runtime_folder());
    }
    if let Some(folder) = path_from_env("XDG_CONFIG_HOME").or_else(|| in_home(".config")) {
        files.push(folder.join("containers/auth.json"));
    }
    files
}

/// Where Podman and skopeo keep logins without `XDG_RUNTIME_DIR`, as for root in a container.
#[cfg(target_os = "linux")]
fn file_without_runtime_folder() -> Option<PathBuf> {
    let user = rustix::process::getuid().as_raw();
    let file = PathBuf::from(format!("/run/containers/{user}/auth.json"));
    // Only root may enter `/run/containers`, and for other users that is no fault to report.
    disk::exists(&file).then_some(file)
}
