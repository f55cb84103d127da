//! Logins from the auth files of Docker and Podman, and from their helpers.

use std::collections::HashMap;
use std::env::{home_dir, var_os};
use std::io::{self, Read};
use std::path::PathBuf;

use docker_credential::{
    CredentialRetrievalError as Error, DockerCredential, get_credential_from_reader,
};

use crate::disk;
use crate::text::source::INPUT_LIMIT;

/// It has no `Debug`, so that it cannot be printed.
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
    /// A public image needs no login, so this matters only if access is refused.
    Unreadable(String),
    None,
}

pub struct Logins {
    files: Vec<AuthFile>,
}

struct AuthFile {
    path: PathBuf,
    content: io::Result<Vec<u8>>,
    /// By key. A helper may prompt, so it is asked once.
    answers: HashMap<String, Login>,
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
        if let Some(path) = path_in("REGISTRY_AUTH_FILE") {
            files.push(AuthFile::read(path));
        }
        files.extend(usual_files().into_iter().map(AuthFile::read));
        Logins { files }
    }
}

impl Logins {
    /// The login for a repository such as `example.com/team/widget`.
    pub fn find(&mut self, repository: &str) -> Login {
        let mut login = Login::None;
        for file in &mut self.files {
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
        let content = disk::open(&path).and_then(|reader| {
            let mut content = Vec::new();
            reader.take(INPUT_LIMIT as u64).read_to_end(&mut content)?;
            Ok(content)
        });
        AuthFile {
            path,
            content,
            answers: HashMap::new(),
        }
    }

    fn login(&mut self, repository: &str) -> Login {
        let key = key_for(repository);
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
            // A helper's output may hold a secret, so only its name is kept.
            Err(Error::HelperFailure { helper, .. }) => {
                Login::Unreadable(format!("`{helper}` gave none"))
            }
            Err(Error::HelperCommunicationError) => {
                Login::Unreadable(format!("the helper that `{name}` names cannot be run"))
            }
            Err(Error::ConfigReadError) => {
                Login::Unreadable(format!("`{name}` is not the JSON of an auth file"))
            }
            Err(error) => Login::Unreadable(format!("`{name}` gave none ({error})")),
        }
    }
}

fn key_for(repository: &str) -> &str {
    match repository.split('/').next().unwrap_or(repository) {
        // Docker keeps its own registry's login under this name.
        "docker.io" => "https://index.docker.io/v1/",
        host => host,
    }
}

fn usual_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Some(folder) = path_in("DOCKER_CONFIG").or_else(|| in_home(".docker")) {
        files.push(folder.join("config.json"));
    }
    if let Some(folder) = path_in("XDG_RUNTIME_DIR") {
        files.push(folder.join("containers/auth.json"));
    }
    if let Some(folder) = path_in("XDG_CONFIG_HOME").or_else(|| in_home(".config")) {
        files.push(folder.join("containers/auth.json"));
    }
    files
}

fn path_in(variable: &str) -> Option<PathBuf> {
    let value = var_os(variable)?;
    (!value.is_empty()).then(|| PathBuf::from(value))
}

fn in_home(name: &str) -> Option<PathBuf> {
    home_dir().map(|home| home.join(name))
}
