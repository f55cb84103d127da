//! Logins from the auth files of Docker and Podman, and from their helpers.

use std::env::{home_dir, var_os};
use std::path::PathBuf;

use docker_credential::{
    CredentialRetrievalError as Error, DockerCredential, get_credential_from_reader,
};
use oci_client::secrets::RegistryAuth;

use crate::disk;

/// The user name with which a registry that issues identity tokens takes one as a password.
const TOKEN_USER: &str = "00000000-0000-0000-0000-000000000000";

/// It has no `Debug`, so that it cannot be printed.
#[derive(Clone)]
pub enum Login {
    Found {
        user: String,
        password: String,
        file: PathBuf,
    },
    /// A public image needs no login, so this matters only if access is refused.
    Unreadable(String),
    None,
}

impl Login {
    pub fn auth(&self) -> RegistryAuth {
        match self {
            Login::Found { user, password, .. } => {
                RegistryAuth::Basic(user.clone(), password.clone())
            }
            Login::Unreadable(_) | Login::None => RegistryAuth::Anonymous,
        }
    }
}

pub fn find(host: &str) -> Login {
    // Docker keeps its own registry's login under this name.
    let server = if host == "index.docker.io" {
        "https://index.docker.io/v1/"
    } else {
        host
    };

    let mut login = Login::None;
    for file in auth_files() {
        match read_login(file, server) {
            found @ Login::Found { .. } => return found,
            unreadable @ Login::Unreadable(_) => login = unreadable,
            Login::None => {}
        }
    }
    login
}

fn read_login(file: PathBuf, server: &str) -> Login {
    let Ok(reader) = disk::open(&file) else {
        return Login::None;
    };
    match get_credential_from_reader(reader, server) {
        Ok(DockerCredential::UsernamePassword(user, password)) => Login::Found {
            user,
            password,
            file,
        },
        Ok(DockerCredential::IdentityToken(password)) => Login::Found {
            user: TOKEN_USER.to_owned(),
            password,
            file,
        },
        Err(Error::NoCredentialConfigured) => Login::None,
        // A helper's output may hold a secret, so only its name is kept.
        Err(Error::HelperFailure { helper, .. }) => {
            Login::Unreadable(format!("`{helper}` gave none"))
        }
        Err(error) => Login::Unreadable(format!("`{}` gave none ({error})", file.display())),
    }
}

/// The first of these that has a login wins.
fn auth_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Some(file) = path_in("REGISTRY_AUTH_FILE") {
        files.push(file);
    }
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
    var_os(variable).map(PathBuf::from)
}

fn in_home(name: &str) -> Option<PathBuf> {
    home_dir().map(|home| home.join(name))
}
