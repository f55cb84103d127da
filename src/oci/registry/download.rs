//! Downloads a blob a chunk at a time, so that memory does not grow with its size.

use bytes::Bytes;
use futures_util::stream;
use oci_spec::image::Descriptor;
use reqwest::{Body, Client};

use super::failure::{Attempt, Failure};
use super::http::{self, Chunks};
use super::session::Session;
use crate::oci::image::{Blob, DigestCheck};
use crate::text::source::INPUT_LIMIT;

pub struct Download {
    chunks: Chunks,
    check: DigestCheck,
    bytes_left: u64,
}

impl Session<'_> {
    /// Downloads and verifies a blob. Fails if the blob is larger than `bytes_left`.
    pub async fn blob(&self, descriptor: &Descriptor, bytes_left: usize) -> Attempt<Blob> {
        if descriptor.size() > bytes_left as u64 {
            return Err(Failure::TooLarge { limit: INPUT_LIMIT });
        }
        let content = http::with_retries(async || {
            let mut download = self.start_download(descriptor).await?;
            let mut content = Vec::new();
            while let Some(chunk) = download.next().await? {
                content.extend_from_slice(&chunk);
            }
            Ok(content)
        });
        Ok(Blob {
            content: content.await?,
            digest: descriptor.digest().to_string(),
        })
    }

    /// Makes one attempt, since the caller must also retry a download that breaks off.
    pub async fn start_download(&self, descriptor: &Descriptor) -> Attempt<Download> {
        let url = self.url(&format!("blobs/{}", descriptor.digest()));
        let reply = match self.send(&url, Client::get).await {
            Err(failure) if failure.status() == Some(404) => return Err(Failure::MissingBlob),
            reply => reply?,
        };
        Ok(Download {
            chunks: Chunks::new(reply, descriptor.size()),
            check: DigestCheck::new(descriptor.digest().as_ref()),
            bytes_left: descriptor.size(),
        })
    }
}

impl Download {
    /// Returns the blob's next chunk. The last is withheld unless the size and the digest are
    /// right, so that nobody who gets the chunks ever has the whole of a wrong blob.
    pub async fn next(&mut self) -> Attempt<Option<Bytes>> {
        let chunk = self.chunks.next().await?;
        if let Some(chunk) = &chunk {
            let bytes_left = self.bytes_left.checked_sub(chunk.len() as u64);
            self.bytes_left = bytes_left.ok_or(Failure::WrongDigest)?;
            self.check.update(chunk);
        }
        let is_at_end = chunk.is_none() || self.bytes_left == 0;
        if is_at_end && (self.bytes_left > 0 || !self.check.matches()) {
            return Err(Failure::WrongDigest);
        }
        Ok(chunk)
    }

    /// The body for a request that passes the blob on as it arrives.
    pub fn into_body(self) -> Body {
        Body::wrap_stream(stream::try_unfold(self, async |mut download| {
            let chunk = download.next().await.map_err(Failure::of_source)?;
            Attempt::Ok(chunk.map(|chunk| (chunk, download)))
        }))
    }
}
