//! The content of an upload, which can be sent again after a failure or a redirect.

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, ready};
use oci_spec::image::Descriptor;
use reqwest::Body;

use super::failure::{Attempt, Failure};
use super::session::Session;
use crate::oci::image::Blob;

#[derive(Clone, Copy)]
pub enum Payload<'a> {
    InMemory(&'a Blob),
    /// A blob in another repository, which is downloaded while it is uploaded.
    Remote(&'a Session<'a>, &'a Descriptor),
}

impl<'a> Payload<'a> {
    pub fn digest(self) -> &'a str {
        match self {
            Payload::InMemory(blob) => &blob.digest,
            Payload::Remote(_, descriptor) => descriptor.digest().as_ref(),
        }
    }

    pub fn size(self) -> u64 {
        match self {
            Payload::InMemory(blob) => blob.content.len() as u64,
            Payload::Remote(_, descriptor) => descriptor.size(),
        }
    }

    /// Starts at the first byte. The future is boxed, as a request here starts another request.
    pub fn open(self) -> LocalBoxFuture<'a, Attempt<Body>> {
        match self {
            Payload::InMemory(blob) => ready(Ok(blob.content.clone().into())).boxed_local(),
            Payload::Remote(source, descriptor) => Box::pin(async move {
                let download = source.start_download(descriptor).await;
                Ok(download.map_err(Failure::of_source)?.into_body())
            }),
        }
    }
}
