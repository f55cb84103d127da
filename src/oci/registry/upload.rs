//! The push requests of the OCI distribution spec, with validation of each response.

use oci_spec::image::MediaType;
use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use reqwest::{Client, Response, StatusCode};
use url::Url;

use super::endpoints::{digest_in, verify};
use super::failure::{Attempt, Failure};
use super::http;
use super::session::Session;
use crate::oci::image::Blob;

impl Session<'_> {
    pub async fn has_blob(&self, digest: &str) -> Attempt<bool> {
        let url = self.url(&format!("blobs/{digest}"));
        match self.send(&url, Client::head).await {
            Ok(_) => Ok(true),
            // Treat a permanent HTTP error as "missing": a failed upload explains more than `HEAD`.
            Err(error) if error.status().is_some() && error.retry_delay().is_none() => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    /// Uploads a blob unless it exists. Uses a single `PUT`, since not all registries take chunks.
    pub async fn put_blob(&self, blob: &Blob) -> Attempt<()> {
        if self.has_blob(&blob.digest).await? {
            return Ok(());
        }

        let start = |client: &Client, url| client.post(url).header(CONTENT_LENGTH, 0);
        let reply = self.send(&self.url("blobs/uploads/"), start).await?;
        let mut url = upload_url(&reply).ok_or(Failure::Unexpected("place to upload to"))?;
        let query = match url.query() {
            Some(query) if !query.is_empty() => format!("{query}&digest={}", blob.digest),
            _ => format!("digest={}", blob.digest),
        };
        url.set_query(Some(&query));
        self.put(&url, blob, "application/octet-stream").await
    }

    pub async fn put_manifest(&self, version: &str, blob: &Blob, kind: MediaType) -> Attempt<()> {
        let url = self.url(&format!("manifests/{version}"));
        self.put(&url, blob, kind.as_ref()).await
    }

    async fn put(&self, url: &Url, blob: &Blob, media_type: &str) -> Attempt<()> {
        let request = |client: &Client, url| {
            let request = client.put(url).header(CONTENT_TYPE, media_type);
            request.body(blob.content.clone())
        };
        let reply = self.send(url, request).await?;
        if reply.status() != StatusCode::CREATED {
            return Err(Failure::Unexpected("receipt for the upload"));
        }
        match digest_in(&reply) {
            Some(digest) => verify(blob, &digest),
            None => Ok(()),
        }
    }
}

/// The URL to upload a blob to, from the response's `Location` header, which may be relative.
fn upload_url(reply: &Response) -> Option<Url> {
    let asked = reply.url();
    let mut url = asked.join(http::header(reply, LOCATION)?).ok()?;
    // Keep using HTTPS: a registry behind a TLS proxy may wrongly return an `http://` location.
    if asked.scheme() == "https" && url.host() == asked.host() && url.port() == asked.port() {
        url.set_scheme("https").ok()?;
    }
    matches!(url.scheme(), "http" | "https").then_some(url)
}
