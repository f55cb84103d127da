//! Finds registry credentials in Docker's and Podman's auth files and credential helpers.

use std::collections::HashMap;
use std::env::{home_dir, var_os};
use std::io;
use std::path::PathBuf;

use docker_credential::{
    CredentialRetrievalError as Error, DockerCredential, get_credential_from_reader,
};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::disk;
use crate::text::source::INPUT_LIMIT;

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

pub struct Logins {
    files: Vec<AuthFile>,
}

struct AuthFile {
    path: PathBuf,
    /// Whether the user named this file in the `REGISTRY_AUTH_FILE` env var.
    is_explicit: bool,
    content: io::Result<Vec<u8>>,
    keys: LoginKeys,
    /// A cache of lookups by host or path, so that a credential helper prompts the user only once.
    answers: HashMap<String, Login>,
}

/// The registry hosts and repository paths for which an auth file has a login or credential helper.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LoginKeys {
    auths: HashMap<String, HashMap<String, IgnoredAny>>,
    cred_helpers: HashMap<String, IgnoredAny>,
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
            files.push(AuthFile {
                is_explicit: true,
                ..AuthFile::read(path)
            });
        }
        files.extend(default_auth_files().into_iter().map(AuthFile::read));
        Logins { files }
    }
}

impl Logins {
    /// The login for a repository such as `example.com/team/widget`.
    pub fn find(&mut self, repository: &str) -> Login {
        // Try `REGISTRY_AUTH_FILE` first, then files with a login for the repository's path (which
        // only Podman writes), so that Docker's login for the whole host does not take precedence.
        let mut files: Vec<_> = self.files.iter_mut().collect();
        files.sort_by_key(|file| !file.is_explicit && file.keys.path_of(repository).is_none());

        let mut login = Login::None;
        for file in files {
            match file.login(repository) {
                found @ Login::Found { .. } => return found,
                unreadable @ Login::Unreadable(_) => login = unreadable,
                Login::None => {}
            }
        }
        login
    }
}

impl AuthFile {
    fn read(path: PathBuf) -> AuthFile {
        let content = disk::first_bytes(&path, INPUT_LIMIT);
        let json = content.as_deref().unwrap_or_default();
        AuthFile {
            keys: serde_json::from_slice(json).unwrap_or_default(),
            path,
            is_explicit: false,
            content,
            answers: HashMap::new(),
        }
    }

    fn login(&mut self, repository: &str) -> Login {
        let key = self.keys.key_for(repository);
        if let Some(known) = self.answers.get(key) {
            return known.clone();
        }
        let login = self.look_up(key);
        self.answers.insert(key.to_owned(), login.clone());
        login
    }

    fn look_up(&self, key: &str) -> Login {
        let name = self.path.display();
        let content = match &self.content {
            Ok(content) => content,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Login::None,
            Err(error) => return Login::Unreadable(format!("`{name}` cannot be read ({error})")),
        };
        let found = |secret| Login::Found {
            secret,
            file: self.path.clone(),
        };

        match get_credential_from_reader(content.as_slice(), key) {
            Ok(DockerCredential::UsernamePassword(user, password)) => {
                found(Secret::Password { user, password })
            }
            Ok(DockerCredential::IdentityToken(token)) => found(Secret::IdentityToken(token)),
            Err(Error::NoCredentialConfigured) => Login::None,
            // Report only the credential helper's name, because its output may hold a secret.
            Err(Error::HelperFailure { helper, .. }) => {
                Login::Unreadable(format!("`{helper}` did not return one"))
            }
            Err(Error::HelperCommunicationError) => {
                Login::Unreadable(format!("the credential helper in `{name}` cannot be run"))
            }
            Err(Error::ConfigReadError) => {
                let fault = serde_json::from_slice::<IgnoredAny>(content).err();
                let place = fault
                    .map(|it| format!(" (line {})", it.line()))
                    .unwrap_or_default();
                Login::Unreadable(format!("`{name}` is not the JSON of an auth file{place}"))
            }
            Err(error) => Login::Unreadable(format!("`{name}` did not provide one ({error})")),
        }
    }
}

impl LoginKeys {
    fn key_for<'a>(&self, repository: &'a str) -> &'a str {
        let host = repository.split('/').next().unwrap_or(repository);
        if self.cred_helpers.contains_key(host) {
            return host;
        }
        match self.path_of(repository) {
            Some(path) => path,
            // Docker stores the Docker Hub login under this URL, while Podman uses `docker.io`.
            None if host == "docker.io" && !self.has_login(host) => "https://index.docker.io/v1/",
            None => host,
        }
    }

    /// The longest prefix of `repository`, beyond the bare host, for which the file has a login.
    fn path_of<'a>(&self, repository: &'a str) -> Option<&'a str> {
        let mut path = repository;
        while let Some((parent, _)) = path.rsplit_once('/') {
            if self.has_login(path) {
                return Some(path);
            }
            path = parent;
        }
        None
    }

    fn has_login(&self, key: &str) -> bool {
        self.auths.get(key).is_some_and(|entry| !entry.is_empty())
    }
}

fn default_auth_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Some(folder) = path_from_env("DOCKER_CONFIG").or_else(|| in_home(".docker")) {
        files.push(folder.join("config.json"));
    }
    if let Some(folder) = path_from_env("XDG_RUNTIME_DIR") {
        files.push(folder.join("containers/auth.json"));
    }
    if let Some(folder) = path_from_env("XDG_CONFIG_HOME").or_else(|| in_home(".config")) {
        files.push(folder.join("containers/auth.json"));
    }
    files
}

fn path_from_env(variable: &str) -> Option<PathBuf> {
    let value = var_os(variable)?;
    (!value.is_empty()).then(|| PathBuf::from(value))
}

fn in_home(name: &str) -> Option<PathBuf> {
    home_dir().map(|home| home.join(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_path_is_the_key() {
        let keys: LoginKeys = serde_json::from_str(
            r#"{"auths": {"a.example/x": {"auth": ""}, "a.example/x/y": {"auth": ""},
                "a.example/x/gone": {}, "b.example/x": {"auth": ""}, "docker.io/x": {"auth": ""}},
                "credHelpers": {"b.example": "vault"}}"#,
        )
        .unwrap();
        for (repository, key) in [
            ("a.example/x/y", "a.example/x/y"),
            ("a.example/x/y/z", "a.example/x/y"),
            ("a.example/x/yz", "a.example/x"),
            ("a.example/x/gone", "a.example/x"),
            ("a.example/xy", "a.example"),
            ("b.example/x/y", "b.example"),
            ("docker.io/x/y", "docker.io/x"),
            ("docker.io/y/x", "https://index.docker.io/v1/"),
        ] {
            assert_eq!(keys.key_for(repository), key);
        }
    }

    #[test]
    fn podmans_login_for_docker_hub_is_found() {
        let json = r#"{"auths": {"docker.io": {"auth": "YTpi"}}}"#;
        let keys: LoginKeys = serde_json::from_str(json).unwrap();

        let found = get_credential_from_reader(json.as_bytes(), keys.key_for("docker.io/x/y"));
        let expected = DockerCredential::UsernamePassword("a".into(), "b".into());
        assert_eq!(found, Ok(expected));
    }
}
