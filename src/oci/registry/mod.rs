//! The container registry client. It is async inside, and callers see blocking calls.

mod access;
mod auth_file;
mod authorizer;
pub mod base;
mod certificates;
mod connections;
mod credential_helper;
mod credentials;
mod download;
mod endpoints;
mod environment;
mod failure;
mod host;
mod http;
mod job;
mod network;
mod payload;
mod proxy;
mod reason;
mod redirect;
pub mod reference;
mod registries_conf;
mod routes;
mod session;
pub mod tags;
mod trust;
mod trust_store;
mod upload;

use oci_spec::image::{Arch, Descriptor, ImageIndex, ImageManifest, MediaType, Os};

use super::image::{Image, Layer, Platform};
use crate::finding::Finding;
use crate::model::view::{Text, views};
use crate::text::source::INPUT_LIMIT;
use crate::text::yaml::Node;
use Operation::{LookUp, Pull, Push};
pub use connections::Connections;
use connections::{with_each_image, with_image};
use endpoints::Manifest;
use failure::{Attempt, Failure};
use session::Session;

/// Which protocols may be used for registries, as set by `--use-http` and `--skip-tls-verify`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Transport {
    /// HTTPS with verified certificates. A registry on a loopback address may also use plain HTTP.
    #[default]
    Https,
    HttpsUnverified,
    /// Tries plain HTTP first, and falls back to HTTPS with verified certificates.
    Http,
    HttpOrUnverified,
    /// Tries HTTPS with any certificate, and then HTTP. For `insecure` in `registries.conf`.
    UnverifiedOrHttp,
}

/// Whether an image may be read from where `registries.conf` redirects its name.
#[derive(Clone, Copy)]
pub enum Mirrors {
    Follow,
    Ignore,
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    /// Reads an image, which may come from a mirror.
    Pull,
    /// Reads from the very registry that the name says. A mirror may be out of date, so it must
    /// not decide what a tag is pinned to, or whether a push would overwrite an image.
    LookUp,
    Push,
}

impl Transport {
    fn prefers_http(self) -> bool {
        matches!(self, Transport::Http | Transport::HttpOrUnverified)
    }

    fn allows_http(self) -> bool {
        self.prefers_http() || self == Transport::UnverifiedOrHttp
    }

    fn for_insecure_registry(self) -> Transport {
        match self.prefers_http() {
            true => Transport::HttpOrUnverified,
            false => Transport::UnverifiedOrHttp,
        }
    }

    fn verifies(self) -> bool {
        matches!(self, Transport::Https | Transport::Http)
    }
}

impl Mirrors {
    fn operation(self) -> Operation {
        match self {
            Mirrors::Follow => Pull,
            Mirrors::Ignore => LookUp,
        }
    }
}

impl Operation {
    fn verb(self) -> &'static str {
        match self {
            Pull | LookUp => "pull",
            Push => "push",
        }
    }

    /// The actions to request in the scope of a bearer token for this operation.
    fn actions(self) -> &'static str {
        match self {
            Pull | LookUp => "pull",
            Push => "pull,push",
        }
    }
}

/// Looks up each image's digest. For a multi-architecture image, this is the digest of the index.
pub fn digests(images: &[&str], transport: Transport) -> Vec<Result<String, Finding>> {
    with_each_image(images, transport, LookUp, async |session| {
        session.digest().await
    })
}

pub fn platforms(images: &[&str], transport: Transport) -> Vec<Result<Vec<Platform>, Finding>> {
    with_each_image(images, transport, Pull, fetch_platforms)
}

/// Downloads an image's layers, and returns them with the bottom layer first.
pub fn layers(image: &str, transport: Transport) -> Result<Vec<Layer>, Finding> {
    with_image(image, transport, Pull, fetch_layers)
}

/// Downloads the layers of several images concurrently. Results are in the order of `images`.
pub fn layers_of_each(images: &[&str], transport: Transport) -> Vec<Result<Vec<Layer>, Finding>> {
    with_each_image(images, transport, Pull, fetch_layers)
}

pub fn push(name: &str, image: &Image, transport: Transport) -> Result<(), Finding> {
    with_image(name, transport, Push, async |session| {
        upload(session, image).await
    })
}

async fn fetch_platforms(session: &Session<'_>) -> Attempt<Vec<Platform>> {
    let descriptions = match session.manifest(session.version()).await?.manifest {
        Manifest::Index(index) => {
            let entries = index.manifests().iter();
            entries.map(|entry| Node::of(entry.platform())).collect()
        }
        Manifest::Image(image) => vec![fetch_config(session, &image).await?],
    };
    Ok(descriptions.iter().filter_map(platform_in).collect())
}

async fn fetch_config(session: &Session<'_>, image: &ImageManifest) -> Attempt<Node> {
    let config = session.blob(image.config(), INPUT_LIMIT).await?;
    let config = Node::from_json(&String::from_utf8_lossy(&config.content));
    config.map_err(|_| Failure::Unusable("its config is not JSON".to_owned()))
}

views! {
    /// The platform fields, which are the same in an image's config and in an index's entry.
    PlatformDescription {
        os: Text = "os";
        architecture: Text = "architecture";
    }
}

fn platform_in(node: &Node) -> Option<Platform> {
    let description = PlatformDescription::of(node);
    let os = description.os().non_empty()?;
    // Skip attestations, which an index lists as images whose OS is `unknown`.
    if os == "unknown" {
        return None;
    }
    Some(Platform {
        os: os.to_owned(),
        arch: description.architecture().to_string(),
    })
}

async fn fetch_layers(session: &Session<'_>) -> Attempt<Vec<Layer>> {
    let top = session.manifest(session.version()).await?;
    layers_under(session, top.manifest).await
}

async fn layers_under(session: &Session<'_>, top: Manifest) -> Attempt<Vec<Layer>> {
    let manifest = image_manifest_under(session, top).await?;

    let mut layers = Vec::new();
    let mut bytes_left = INPUT_LIMIT;
    for descriptor in manifest.layers() {
        let content = session.blob(descriptor, bytes_left).await?.content;
        bytes_left -= content.len();
        layers.push(Layer {
            media_type: descriptor.media_type().to_string(),
            content,
        });
    }
    Ok(layers)
}

/// Returns `top` if it is an image's manifest, or else fetches one of those that it lists.
async fn image_manifest_under(session: &Session<'_>, top: Manifest) -> Attempt<Box<ImageManifest>> {
    let index = match top {
        Manifest::Image(image) => return Ok(image),
        Manifest::Index(index) => index,
    };
    if let Some(entry) = entry_for_any_platform(&index)
        && let Manifest::Image(image) = session.manifest(entry.digest().as_ref()).await?.manifest
    {
        return Ok(image);
    }
    Err(Failure::Unusable("its index lists no image".to_owned()))
}

/// Picks an index's linux/amd64 entry, or else the first. A bundle is the same on every platform.
fn entry_for_any_platform(index: &ImageIndex) -> Option<&Descriptor> {
    let is_usual = |entry: &&Descriptor| {
        let platform = entry.platform().as_ref();
        platform.is_some_and(|it| *it.os() == Os::Linux && *it.architecture() == Arch::Amd64)
    };
    let entries = index.manifests();
    entries.iter().find(is_usual).or(entries.first())
}

async fn upload(session: &Session<'_>, packed: &Image) -> Attempt<()> {
    for blob in &packed.blobs {
        session.put_blob(blob).await?;
    }
    put_manifests(session, packed).await
}

async fn put_manifests(session: &Session<'_>, packed: &Image) -> Attempt<()> {
    for manifest in &packed.listed {
        let kind = MediaType::ImageManifest;
        session
            .put_manifest(&manifest.digest, manifest, kind)
            .await?;
    }
    // Push the tagged manifest last, so that the tag never points to an incomplete image.
    let kind = packed.media_type();
    session
        .put_manifest(session.version(), &packed.manifest, kind)
        .await
}
