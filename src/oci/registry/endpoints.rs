//! The OCI distribution spec's requests for manifests, with validation of each response.

use oci_spec::image::{Digest, ImageIndex, ImageManifest};
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Client, Method, Response};
use url::Url;

use super::failure::{Attempt, Failure};
use super::http;
use super::session::Session;
use crate::oci::image::{Blob, DigestCheck};

/// The largest manifest that we accept: 4 MiB, which the OCI distribution spec recommends.
const MANIFEST_LIMIT: usize = 4 << 20;
const DIGEST_HEADER: &str = "docker-content-digest";
const MANIFEST_TYPES: [&str; 4] = [
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
];
/// The media type prefix of Docker's schema 1 manifests. We only look up such an image's digest.
const DOCKER_V1_TYPE: &str = "application/vnd.docker.distribution.manifest.v1+";

pub struct FetchedManifest {
    pub digest: String,
    pub blob: Blob,
    pub manifest: Manifest,
}

pub enum Manifest {
    Image(Box<ImageManifest>),
    Index(Box<ImageIndex>),
}

impl Session<'_> {
    /// The digest in the image reference, or else its tag, or else `latest`.
    pub fn version(&self) -> &str {
        &self.image.version
    }

    /// Looks up the image's digest. Tries `HEAD` first, which does not count against pull limits.
    pub async fn digest(&self) -> Attempt<String> {
        let version = self.version();
        // Fall back after any failure: a cache may answer `HEAD` with 404 for an image that it has
        // yet to fetch, and only the reply to `GET` can give a reason.
        if let Ok(reply) = self.ask_for_manifest(Method::HEAD, version).await
            && has_manifest_type(&reply)
            && let Some(digest) = digest_in(&reply)
        {
            return Ok(digest);
        }
        Ok(self.manifest(version).await?.digest)
    }

    /// Downloads and verifies the manifest or index whose tag or digest is `version`.
    pub async fn manifest(&self, version: &str) -> Attempt<FetchedManifest> {
        http::with_retries(async || self.manifest_once(version).await).await
    }

    async fn manifest_once(&self, version: &str) -> Attempt<FetchedManifest> {
        let reply = self.ask_for_manifest(Method::GET, version).await?;
        let promised = if version.contains(':') {
            Some(version.to_owned())
        } else {
            digest_in(&reply)
        };

        let blob = Blob::new(http::read(reply, MANIFEST_LIMIT).await?);
        let manifest = parse_manifest(&blob.content)?;
        if let Some(promised) = &promised {
            verify(&blob, promised)?;
        }
        let digest = promised.unwrap_or_else(|| blob.digest.clone());
        Ok(FetchedManifest {
            digest,
            blob,
            manifest,
        })
    }

    async fn ask_for_manifest(&self, method: Method, version: &str) -> Attempt<Response> {
        let request = |client: &Client, url| {
            let request = client.request(method.clone(), url);
            request.header(ACCEPT, MANIFEST_TYPES.join(", "))
        };
        let url = self.url(&format!("manifests/{version}"));
        self.send(&url, request).await
    }

    pub fn url(&self, path: &str) -> Url {
        let mut url = self.host.root.clone();
        url.set_path(&format!("/v2/{}/{path}", self.image.repository));
        url
    }
}

fn parse_manifest(content: &[u8]) -> Attempt<Manifest> {
    if let Ok(index) = serde_json::from_slice(content) {
        return Ok(Manifest::Index(index));
    }
    match serde_json::from_slice(content) {
        Ok(image) => Ok(Manifest::Image(image)),
        Err(_) => Err(Failure::Unexpected("manifest of an OCI or Docker v2 image")),
    }
}

fn has_manifest_type(reply: &Response) -> bool {
    let header = http::header(reply, CONTENT_TYPE).unwrap_or_default();
    let media_type = header.split(';').next().unwrap_or_default().trim();
    MANIFEST_TYPES.contains(&media_type) || media_type.starts_with(DOCKER_V1_TYPE)
}

/// The response's `Docker-Content-Digest` header, if it is a valid SHA-256 or SHA-512 digest.
pub fn digest_in(reply: &Response) -> Option<String> {
    let text = http::header(reply, DIGEST_HEADER)?;
    let is_known = text.starts_with("sha256:") || text.starts_with("sha512:");
    (is_known && text.parse::<Digest>().is_ok()).then(|| text.to_owned())
}

pub fn verify(blob: &Blob, digest: &str) -> Attempt<()> {
    let mut check = DigestCheck::new(digest);
    check.update(&blob.content);
    if check.matches() {
        Ok(())
    } else {
        Err(Failure::WrongDigest)
    }
}
