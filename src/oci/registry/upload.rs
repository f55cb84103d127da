//! The push requests of the OCI distribution spec, with validation of each response.

use std::cell::Cell;

use oci_spec::image::MediaType;
use reqwest::header::{CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use reqwest::{Client, Response, StatusCode};
use url::Url;

use super::endpoints::{digest_in, verify};
use super::failure::{Attempt, Failure};
use super::http;
use super::network::Fault;
use super::payload::Payload;
use super::session::Session;
use crate::oci::image::Blob;

const BLOB_TYPE: &str = "application/octet-stream";
/// How often the upload of one blob may be started.
const MOST_UPLOADS: usize = 3;

/// How the upload of a blob ended.
enum Outcome {
    Final(Attempt<()>),
    /// The registry refused a retry, as it does if it kept some of the first try.
    Spoiled(Failure),
}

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
        let mut uploads = 0;
        loop {
            let url = self.start_upload(blob.digest()).await?;
            uploads += 1;
            match self.finish_upload(&url, blob).await {
                Outcome::Final(result) => return result,
                Outcome::Spoiled(_) if self.has_blob(blob.digest()).await? => return Ok(()),
                Outcome::Spoiled(failure) if uploads == MOST_UPLOADS => return Err(failure),
                Outcome::Spoiled(_) => {}
            }
        }
    }

    async fn finish_upload(&self, url: &Url, blob: Payload<'_>) -> Outcome {
        let tries = Cell::new(0);
        let was_dropped = Cell::new(false);
        let send = async || {
            tries.set(tries.get() + 1);
            // A registry that refuses an expired token may hang up before we have sent a large blob,
            // and so before we read why. A request without a body gets the token renewed.
            if was_dropped.get() && self.has_blob(blob.digest()).await? {
                return Ok(());
            }
            let result = self.put(url, blob, BLOB_TYPE).await;
            was_dropped.set(matches!(result, Err(Failure::Network(Fault::Dropped))));
            result
        };
        match http::with_retries(send).await {
            Err(failure)
                if tries.get() > 1 && matches!(failure.status(), Some(400 | 404 | 416)) =>
            {
                Outcome::Spoiled(failure)
            }
            result => Outcome::Final(result),
        }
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
