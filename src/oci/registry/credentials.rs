//! Logins from the auth files of Docker and Podman, and from their helpers.

use std::env::{home_dir, var_os};
use std::fs::File;
use std::path::PathBuf;

use docker_credential::{
    CredentialRetrievalError as Error, DockerCredential, get_credential_from_reader,
};
use oci_client::secrets::RegistryAuth;

/// The user name with which a registry that issues identity tokens takes one as a password.
const TOKEN_USER: &str = "00000000-0000-0000-0000-000000000000";

/// It has no `Debug`, so that it cannot be printed.
#[derive(Clone, Default)]
pub enum Login {
    Found {
        user: String,
        password: String,
        file: PathBuf,
    },
    /// A public image needs no login, so this matters only if access is refused.
    Unreadable(String),
    #[default]
    None,
}

impl Login {
    pub fn auth(&self) -> RegistryAuth {
        match self {
            Login::Found { user, password, .. } => {
                RegistryAuth::Basic(user.clone(), password.clone())
            }
            _ => RegistryAuth::Anonymous,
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
    for (file, opened) in
        files().filter_map(|file| File::open(&file).ok().map(|opened| (file, opened)))
    {
        // A helper's output may hold a secret, so only its name is kept.
        login = match get_credential_from_reader(std::io::BufReader::new(opened), server) {
            Ok(DockerCredential::UsernamePassword(user, password)) => {
                return Login::Found {
                    user,
                    password,
                    file,
                };
            }
            Ok(DockerCredential::IdentityToken(password)) => {
                return Login::Found {
                    user: TOKEN_USER.into(),
                    password,
                    file,
                };
            }
            Err(Error::NoCredentialConfigured) => continue,
            Err(Error::HelperFailure { helper, .. }) => {
                Login::Unreadable(format!("`{helper}` gave none"))
            }
            Err(error) => Login::Unreadable(format!("`{}` gave none ({error})", file.display())),
        };
    }
    login
}

fn files() -> impl Iterator<Item = PathBuf> {
    let folder = |variable: &str, usual: Option<&str>| {
        var_os(variable)
            .map(PathBuf::from)
            .or_else(|| Some(home_dir()?.join(usual?)))
    };
    let all = [
        var_os("REGISTRY_AUTH_FILE").map(PathBuf::from),
        folder("DOCKER_CONFIG", Some(".docker")).map(|it| it.join("config.json")),
        folder("XDG_RUNTIME_DIR", None).map(|it| it.join("containers/auth.json")),
        folder("XDG_CONFIG_HOME", Some(".config")).map(|it| it.join("containers/auth.json")),
    ];
    all.into_iter().flatten()
}
