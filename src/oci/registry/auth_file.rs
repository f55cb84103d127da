//! Parses Docker's `config.json` and Podman's `auth.json`, which have the same format.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use serde::Deserialize;

use super::credentials::Secret;
use super::reference::DOCKER_HUB;

/// Docker stores the Docker Hub login under this URL, while Podman uses `docker.io`.
const DOCKER_HUB_KEY: &str = "https://index.docker.io/v1/";

/// Any field may be null or empty, and both mean that it is absent.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AuthFile {
    auths: Option<BTreeMap<String, Option<Entry>>>,
    cred_helpers: Option<BTreeMap<String, Option<String>>>,
    creds_store: Option<String>,
}

/// Go ignores the case of a JSON key, so the aliases work with Docker too.
#[derive(Deserialize)]
pub struct Entry {
    #[serde(alias = "Auth")]
    auth: Option<String>,
    #[serde(alias = "Username")]
    username: Option<String>,
    #[serde(alias = "Password")]
    password: Option<String>,
    #[serde(alias = "identityToken", alias = "IdentityToken")]
    identitytoken: Option<String>,
}

/// A place that may hold a login.
pub enum Source<'a> {
    Entry(&'a Entry),
    /// The program `docker-credential-NAME`, and the server to ask it about.
    Helper {
        name: &'a str,
        server: &'a str,
    },
}

/// An entry's `auth` is not the base64 of `USER:PASSWORD`.
pub struct DamagedAuth;

impl AuthFile {
    pub fn parse(text: &str) -> serde_json::Result<AuthFile> {
        if text.trim().is_empty() {
            return Ok(AuthFile::default());
        }
        serde_json::from_str(text)
    }

    /// Where to look for the login of a repository such as `example.com/team/widget`, in order.
    pub fn sources<'a>(&'a self, repository: &'a str) -> Vec<Source<'a>> {
        let host = repository.split('/').next().unwrap_or(repository);
        let mut store = non_empty(&self.creds_store);
        if let Some((server, name)) = self.helper_for(host) {
            match non_empty(name) {
                Some(name) => return vec![Source::Helper { name, server }],
                // To Docker, an empty name exempts the host from the store.
                None => store = None,
            }
        }
        if let Some(entry) = self.entry_for_path(repository) {
            return vec![Source::Entry(entry)];
        }

        // Docker reads only the store, so an entry beside it is usually old. Podman reads only
        // the entry, so it still counts if the store has no login.
        let mut sources = Vec::new();
        if let Some(name) = store {
            let server = if host == DOCKER_HUB {
                DOCKER_HUB_KEY
            } else {
                host
            };
            sources.push(Source::Helper { name, server });
        }
        sources.extend(self.entry(host).map(Source::Entry));
        sources
    }

    /// The entry for the longest prefix of `repository` that is more than the bare host.
    pub fn entry_for_path(&self, repository: &str) -> Option<&Entry> {
        let mut path = repository;
        while let Some((parent, _)) = path.rsplit_once('/') {
            if let Some(entry) = self.entry(path) {
                return Some(entry);
            }
            path = parent;
        }
        None
    }

    fn entry(&self, scope: &str) -> Option<&Entry> {
        let mut entries = spellings_of(scope, self.auths.as_ref()?);
        entries.find_map(|(_, entry)| entry.as_ref().filter(|entry| !entry.is_empty()))
    }

    fn helper_for(&self, host: &str) -> Option<(&String, &Option<String>)> {
        spellings_of(host, self.cred_helpers.as_ref()?).next()
    }
}

impl Entry {
    pub fn secret(&self) -> Result<Option<Secret>, DamagedAuth> {
        if let Some(token) = non_empty(&self.identitytoken) {
            return Ok(Secret::identity_token(token));
        }
        if let Some(auth) = non_empty(&self.auth) {
            let login = decode(auth).ok_or(DamagedAuth)?;
            let (user, password) = login.split_once(':').ok_or(DamagedAuth)?;
            return Ok(Secret::password(user, password.trim_matches('\0')));
        }
        let user = self.username.as_deref().unwrap_or_default();
        let password = self.password.as_deref().unwrap_or_default();
        Ok(Secret::password(user, password))
    }

    fn is_empty(&self) -> bool {
        matches!(self.secret(), Ok(None))
    }
}

/// The items of `map` whose key stands for `scope`. The one that is spelled exactly so is first.
fn spellings_of<'a, T>(
    scope: &str,
    map: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    let similar = map.iter().filter(move |(key, _)| scope_of(key) == scope);
    map.get_key_value(scope).into_iter().chain(similar)
}

/// The host, or the host and path, that a key stands for. A URL stands for its whole host.
fn scope_of(key: &str) -> &str {
    let key = key.trim_end_matches('/');
    let scope = match key.split_once("://") {
        Some((_, address)) => address.split('/').next().unwrap_or(address),
        None => match key.split_once('/') {
            Some((host, "v1" | "v2")) => host,
            _ => key,
        },
    };
    match scope {
        "index.docker.io" | "registry-1.docker.io" => DOCKER_HUB,
        _ => scope,
    }
}

/// Decodes base64 that may lack its padding, or be wrapped, as the `base64` program prints it.
fn decode(auth: &str) -> Option<String> {
    let joined: String = auth.split_whitespace().collect();
    let bytes = BASE64_STANDARD_NO_PAD.decode(joined.trim_end_matches('='));
    String::from_utf8(bytes.ok()?).ok()
}

fn non_empty(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Each source, as its secret or as `HELPER<SERVER`.
    fn sources(file: &Value, repository: &str) -> String {
        let file = AuthFile::parse(&file.to_string()).unwrap();
        let describe = |source| match source {
            Source::Helper { name, server } => format!("{name}<{server}"),
            Source::Entry(entry) => match Entry::secret(entry) {
                Ok(Some(Secret::Password { user, password })) => format!("{user}:{password}"),
                Ok(Some(Secret::IdentityToken(token))) => token,
                Ok(None) => "empty".to_owned(),
                Err(DamagedAuth) => "damaged".to_owned(),
            },
        };
        let described: Vec<_> = file.sources(repository).into_iter().map(describe).collect();
        described.join(" ")
    }

    fn token(text: &str) -> Value {
        json!({"identitytoken": text})
    }

    #[test]
    fn the_longest_path_wins() {
        let file = json!({
            "auths": {
                "a.example": token("host"),
                "a.example/x/": token("x"),
                "a.example/x/y": token("y"),
                "a.example/x/gone": {},
                "b.example/x": token("unused"),
                "c.example/x": token("only-x"),
            },
            "credHelpers": {"b.example": "vault"},
        });
        for (repository, wanted) in [
            ("a.example/x/y", "y"),
            ("a.example/x/y/z", "y"),
            ("a.example/x/yz", "x"),
            ("a.example/x/gone", "x"),
            ("a.example/xy", "host"),
            ("b.example/x/y", "vault<b.example"),
            ("c.example/y", ""),
        ] {
            assert_eq!(sources(&file, repository), wanted, "{repository}");
        }
    }

    #[test]
    fn a_host_has_several_spellings() {
        for (key, repository, wanted) in [
            ("a.example/", "a.example/x", "it"),
            ("a.example/v2/", "a.example/x", "it"),
            ("http://a.example:5000", "a.example:5000/x", "it"),
            ("https://a.example/v1/", "a.example/x", "it"),
            ("docker.io", "docker.io/x/y", "it"),
            ("index.docker.io", "docker.io/x/y", "it"),
            (DOCKER_HUB_KEY, "docker.io/x/y", "it"),
            ("a.example", "a.example:5000/x", ""),
            ("https://a.example.org", "a.example/x", ""),
        ] {
            let file = json!({"auths": {key: token("it")}});
            assert_eq!(sources(&file, repository), wanted, "{key}");
        }
        let file = json!({"auths": {"http://z.example": token("old"), "z.example": token("new")}});
        assert_eq!(sources(&file, "z.example/x"), "new");
    }

    #[test]
    fn an_empty_field_is_an_absent_one() {
        for (entry, wanted) in [
            (json!({"auth": "YTpiYw==", "identitytoken": ""}), "a:bc"),
            (
                json!({"auth": "YTpiYw==", "username": "", "password": ""}),
                "a:bc",
            ),
            (
                json!({"auth": "YTpiYw==", "username": "x", "password": "y"}),
                "a:bc",
            ),
            (json!({"auth": "YTpi\r\nYw==\n"}), "a:bc"),
            (json!({"auth": "YTpiYw"}), "a:bc"),
            (
                json!({"auth": "", "Username": "a", "Password": "bc"}),
                "a:bc",
            ),
            (json!({"auth": "YTo=", "identitytoken": "it"}), "it"),
            (json!({"auth": null, "username": "a", "password": ""}), ""),
            (json!({"auth": "Og=="}), ""),
            (json!(null), ""),
            (json!({"auth": "YWJj"}), "damaged"),
            (json!({"auth": "a:bc"}), "damaged"),
        ] {
            let file =
                json!({"auths": {"a.example": entry}, "credsStore": "", "credHelpers": null});
            assert_eq!(sources(&file, "a.example/x"), wanted, "{entry}");
        }
    }

    #[test]
    fn the_store_comes_before_an_entry_for_the_host() {
        let file = json!({
            "auths": {"a.example": token("a"), "a.example/x": token("x"), "b.example": token("b")},
            "credHelpers": {"b.example": ""},
            "credsStore": "pass",
        });
        for (repository, wanted) in [
            ("a.example/y", "pass<a.example a"),
            ("a.example/x", "x"),
            ("b.example/y", "b"),
            ("docker.io/x/y", "pass<https://index.docker.io/v1/"),
        ] {
            assert_eq!(sources(&file, repository), wanted, "{repository}");
        }
    }
}
