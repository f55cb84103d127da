//! Resolves an image's name to a registry and a repository, with Docker's defaults.

use crate::model::kube::{ImageName, is_image_to_opm};

pub const DOCKER_HUB: &str = "docker.io";
const DOCKER_HUB_API: &str = "index.docker.io";

#[derive(Clone, Debug)]
pub struct Reference {
    /// The registry's name, by which logins and certificates are looked up.
    pub registry: String,
    pub repository: String,
    /// The digest, or else the tag, or else `latest`.
    pub version: String,
}

impl Reference {
    pub fn parse(text: &str) -> Option<Reference> {
        if !is_image_to_opm(text) {
            return None;
        }
        let name = ImageName::split(text);
        let (registry, path) = match name.host_and_path() {
            Some((DOCKER_HUB_API, path)) => (DOCKER_HUB, path),
            Some((host, path)) => (host, path),
            None => (DOCKER_HUB, name.repository),
        };
        let is_official = registry == DOCKER_HUB && !path.contains('/');
        let namespace = if is_official { "library/" } else { "" };
        Some(Reference {
            registry: registry.to_owned(),
            repository: format!("{namespace}{path}"),
            version: name.digest.or(name.tag).unwrap_or("latest").to_owned(),
        })
    }

    /// The repository with its registry, such as `docker.io/library/nginx`.
    pub fn full_repository(&self) -> String {
        format!("{}/{}", self.registry, self.repository)
    }

    /// The full repository with the tag or digest.
    pub fn full_name(&self) -> String {
        let separator = if self.has_digest() { '@' } else { ':' };
        format!("{}{separator}{}", self.full_repository(), self.version)
    }

    pub fn has_digest(&self) -> bool {
        self.version.contains(':')
    }

    /// The host and port that requests go to.
    pub fn api_host(&self) -> &str {
        match self.registry.as_str() {
            DOCKER_HUB => DOCKER_HUB_API,
            registry => registry,
        }
    }
}

#[test]
fn names_resolve_as_for_docker() {
    let digest = format!("sha256:{}", "0".repeat(64));
    for (name, wanted) in [
        ("a", "docker.io index.docker.io library/a latest"),
        ("a/b:1", "docker.io index.docker.io a/b 1"),
        ("docker.io/a", "docker.io index.docker.io library/a latest"),
        (
            "index.docker.io/a:1",
            "docker.io index.docker.io library/a 1",
        ),
        ("localhost/a", "localhost localhost a latest"),
        ("host:5000/a/b:1", "host:5000 host:5000 a/b 1"),
        (
            &format!("a.io/b:1@{digest}"),
            &format!("a.io a.io b {digest}"),
        ),
    ] {
        let it = Reference::parse(name).unwrap();
        let parts = [&it.registry, it.api_host(), &it.repository, &it.version];
        assert_eq!(parts.join(" "), wanted);
    }
    for name in [
        "",
        "a.io/B",
        "a.io/../b",
        "user:pass@a.io/b",
        "a.io/b?c",
        "a@sha256:00",
    ] {
        assert!(Reference::parse(name).is_none(), "{name}");
    }
}
