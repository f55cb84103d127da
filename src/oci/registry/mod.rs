//! What we ask of container registries. This is the only code that touches the network, and the
//! only code that is async.

pub mod base;
mod credentials;
mod failure;
mod session;

use std::io;

use futures_util::TryStreamExt;
use oci_client::Reference;
use oci_client::RegistryOperation::{Pull, Push};
use oci_client::manifest::{OciDescriptor, OciManifest};
use oci_spec::image::MediaType;

use super::image::{Blob, Image, Layer, Platform};
use crate::finding::Finding;
use crate::model::view::{Text, views};
use crate::text::source::{INPUT_LIMIT, ReadError};
use crate::text::yaml::Node;
use session::{Attempt, Session, with_each_image, with_image};

/// How to reach registries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Transport {
    #[default]
    Https,
    HttpsUnverified,
    Http,
}

/// Each image's digest. That of a multi-architecture tag is its index's.
pub fn digests(images: &[&str], transport: Transport) -> Vec<Result<String, Finding>> {
    with_each_image(images, transport, Pull, fetch_digest)
}

/// The platforms that each image is built for.
pub fn platforms(images: &[&str], transport: Transport) -> Vec<Result<Vec<Platform>, Finding>> {
    with_each_image(images, transport, Pull, fetch_platforms)
}

/// An image's layers, the lowest first.
pub fn layers(image: &str, transport: Transport) -> Result<Vec<Layer>, Finding> {
    with_image(image, transport, Pull, fetch_layers)
}

/// The layers of each image, pulled side by side.
pub fn layers_of_each(images: &[&str], transport: Transport) -> Vec<Result<Vec<Layer>, Finding>> {
    with_each_image(images, transport, Pull, fetch_layers)
}

pub fn push(name: &str, image: &Image, transport: Transport) -> Result<(), Finding> {
    with_image(name, transport, Push, async |session| {
        upload(session, image).await
    })
}

async fn fetch_digest(session: &Session<'_>) -> Attempt<String> {
    let Session { client, image, .. } = session;
    client.fetch_manifest_digest(image, &session.auth()).await
}

async fn fetch_platforms(session: &Session<'_>) -> Attempt<Vec<Platform>> {
    let Session { client, image, .. } = session;
    let auth = session.auth();

    let (manifest, _digest) = client.pull_manifest(image, &auth).await?;
    let descriptions = match manifest {
        OciManifest::ImageIndex(index) => {
            let entries = index.manifests.iter();
            entries.map(|entry| Node::of(&entry.platform)).collect()
        }
        OciManifest::Image(_) => {
            let (_manifest, _digest, config) =
                client.pull_manifest_and_config(image, &auth).await?;
            vec![Node::from_json(&config)?]
        }
    };
    Ok(descriptions.iter().filter_map(platform_in).collect())
}

views! {
    /// What an image's config and the platform of an index's entry have in common.
    PlatformDescription {
        os: Text = "os";
        architecture: Text = "architecture";
    }
}

fn platform_in(node: &Node) -> Option<Platform> {
    let description = PlatformDescription::of(node);
    let os = description.os().non_empty()?;
    // Attestations are listed as a platform called `unknown`.
    if os == "unknown" {
        return None;
    }
    Some(Platform {
        os: os.to_owned(),
        arch: description.architecture().to_string(),
    })
}

async fn fetch_layers(session: &Session<'_>) -> Attempt<Vec<Layer>> {
    let Session { client, image, .. } = session;
    let (manifest, _digest) = client.pull_image_manifest(image, &session.auth()).await?;

    let mut layers = Vec::new();
    let mut room = INPUT_LIMIT;
    for descriptor in manifest.layers {
        let content = fetch_blob(session, &descriptor, room).await?;
        room -= content.len();
        layers.push(Layer {
            media_type: descriptor.media_type,
            content,
        });
    }
    Ok(layers)
}

/// A blob of at most `room` bytes, whatever size its descriptor claims.
async fn fetch_blob(session: &Session<'_>, blob: &OciDescriptor, room: usize) -> Attempt<Vec<u8>> {
    let Session { client, image, .. } = session;
    let too_large = || io::Error::other(ReadError::TooLarge).into();

    let claims_to_fit = usize::try_from(blob.size).is_ok_and(|size| size <= room);
    if !claims_to_fit {
        return Err(too_large());
    }

    let mut content = Vec::new();
    let mut chunks = client.pull_blob_stream(image, blob).await?;
    while let Some(chunk) = chunks.try_next().await? {
        if content.len() + chunk.len() > room {
            return Err(too_large());
        }
        content.extend_from_slice(&chunk);
    }
    Ok(content)
}

async fn upload(session: &Session<'_>, packed: &Image) -> Attempt<()> {
    for blob in &packed.blobs {
        upload_blob(session, blob).await?;
    }
    for manifest in &packed.listed {
        let name = session.image.clone_with_digest(manifest.digest.clone());
        upload_manifest(session, &name, manifest, MediaType::ImageManifest).await?;
    }
    // The tag moves last, when all that it needs is there.
    upload_manifest(
        session,
        &session.image,
        &packed.manifest,
        packed.media_type(),
    )
    .await
}

async fn upload_blob(session: &Session<'_>, blob: &Blob) -> Attempt<()> {
    let Session { client, image, .. } = session;
    let content = blob.content.clone();
    client.push_blob(image, content, &blob.digest).await?;
    Ok(())
}

async fn upload_manifest(
    session: &Session<'_>,
    name: &Reference,
    manifest: &Blob,
    media_type: MediaType,
) -> Attempt<()> {
    let content = manifest.content.clone();
    let header = media_type.to_string().parse();
    let header = header.expect("a media type is a valid header");
    session
        .client
        .push_manifest_raw(name, content, header)
        .await?;
    Ok(())
}
