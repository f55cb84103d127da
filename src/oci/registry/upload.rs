//! The push requests of the OCI distribution spec, with validation of each response.

use std::cell::Cell;

use oci_spec::image::MediaType;
use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use reqwest::{Client, Response, StatusCode};
use url::Url;

use super::endpoints::{digest_in, verify};
use super::failure::{Attempt, Failure};
use super::http;
use super::payload::Payload;
use super::session::Session;
use crate::oci::image::Blob;

const BLOB_TYPE: &str = "application/octet-stream";

impl Session<'_> {
    pub async fn has_blob(&self, digest: &str) -> Attempt<bool> {
        let url = self.url(&format!("blobs/{digest}"));
        match http::with_retries(async || self.send(&url, Client::head).await).await {
            Ok(_) => Ok(true),
            // Treat a permanent HTTP error as "missing": a failed upload explains more than `HEAD`.
            Err(error) if error.status().is_some() && error.retry_delay().is_none() => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    /// Uploads a blob unless it exists.
    pub async fn put_blob(&self, blob: &Blob) -> Attempt<()> {
        if self.has_blob(&blob.digest).await? {
            return Ok(());
        }
        self.upload_blob(Payload::InMemory(blob)).await
    }

    /// Uses a single `PUT`, since not all registries take chunks.
    pub async fn upload_blob(&self, blob: Payload<'_>) -> Attempt<()> {
        let unfinished = Cell::new(Some(self.start_upload(blob.digest()).await?));
        http::with_retries(async || {
            if let Some(url) = unfinished.take() {
                match self.finish_upload(url, blob, &unfinished).await {
                    // The registry has lost the upload, or has kept part of a failed try.
                    Err(failure) if matches!(failure.status(), Some(400 | 404 | 416)) => {}
                    result => return result,
                }
            }
            // The blob may have arrived after all. Asking also renews an expired token, for which a
            // registry may hang up on a large upload before we can read its 401.
            if self.has_blob(blob.digest()).await? {
                return Ok(());
            }
            let url = self.start_upload(blob.digest()).await?;
            self.finish_upload(url, blob, &unfinished).await
        })
        .await
    }

    /// Leaves `url` in `unfinished` if a retry may use it. One that broke off holds a part of the
    /// blob, so it may not.
    async fn finish_upload(
        &self,
        url: Url,
        blob: Payload<'_>,
        unfinished: &Cell<Option<Url>>,
    ) -> Attempt<()> {
        let result = self.put(&url, blob, BLOB_TYPE).await;
        if matches!(&result, Err(failure @ Failure::Status(_)) if failure.retry_delay().is_some()) {
            unfinished.set(Some(url));
        }
        result
    }

    pub async fn put_manifest(&self, version: &str, blob: &Blob, kind: MediaType) -> Attempt<()> {
        let url = self.url(&format!("manifests/{version}"));
        http::with_retries(async || self.put(&url, Payload::InMemory(blob), kind.as_ref()).await)
            .await
    }

    /// Returns the URL to send the blob with this digest to.
    async fn start_upload(&self, digest: &str) -> Attempt<Url> {
        let uploads = self.url("blobs/uploads/");
        let start = |client: &Client, url| client.post(url).header(CONTENT_LENGTH, 0);
        let reply = http::with_retries(async || self.send(&uploads, start).await).await?;

        let mut url = upload_url(&reply).ok_or(Failure::Unexpected("place to upload to"))?;
        let query = match url.query() {
            Some(query) if !query.is_empty() => format!("{query}&digest={digest}"),
            _ => format!("digest={digest}"),
        };
        url.set_query(Some(&query));
        Ok(url)
    }

    async fn put(&self, url: &Url, payload: Payload<'_>, media_type: &str) -> Attempt<()> {
        let request = |client: &Client, url| client.put(url).header(CONTENT_TYPE, media_type);
        let reply = self.send_with(url, request, Some(payload)).await?;
        if reply.status() != StatusCode::CREATED {
            return Err(Failure::Unexpected("receipt for the upload"));
        }
        match (digest_in(&reply), payload) {
            (Some(digest), Payload::InMemory(blob)) => verify(blob, &digest),
            // The registry has checked the digest in the URL, and the blob is gone from memory.
            (None, _) | (_, Payload::Remote(..)) => Ok(()),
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
