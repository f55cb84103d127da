//! Downloads a base image's metadata, and copies its layers to another repository.

use std::collections::HashMap;

use oci_spec::image::Descriptor;

use super::Operation::{self, Pull, Push};
use super::Transport;
use super::connections::{with_each_image, with_image};
use super::failure::Attempt;
use super::session::Session;
use crate::finding::Finding;
use crate::model::kube::{ImageName, not_an_image};
use crate::oci::image::Blob;
use crate::oci::image::base::{Base, Variant, linux_entries, parse_manifest, unusable};

/// The limit on the total size of the blobs that one `pull_blobs` call holds in memory.
const MOST_GIBIBYTES: u64 = 4;

/// Downloads a base image's manifests and configs for all Linux platforms, but not its layers.
pub fn read(name: &str, transport: Transport) -> Result<Base, Finding> {
    let top = with_image(name, transport, Pull, fetch_manifest)?;
    let digest = top.digest.clone();
    let entries = linux_entries(&top);
    let has_index = entries.is_some();

    let mut manifests = Vec::new();
    let mut platforms = Vec::new();
    if let Some(entries) = entries {
        let names = by_digest(name, entries.iter().map(|it| it.digest().as_ref()))?;
        for manifest in try_each(&names, transport, Pull, fetch_manifest)? {
            manifests.push(parse_manifest(name, &manifest)?);
        }
        platforms.extend(entries.iter().map(|entry| entry.platform().clone()));
    } else {
        manifests.push(parse_manifest(name, &top)?);
        platforms.push(None);
    }

    let wanted: Vec<_> = manifests.iter().map(|manifest| manifest.config()).collect();
    let configs = pull_blobs(name, &wanted, transport)?;
    let mut variants = Vec::new();
    for (index, platform) in platforms.into_iter().enumerate() {
        variants.extend(Variant::read(
            name,
            &manifests[index],
            &configs[index],
            platform,
        )?);
    }
    if variants.is_empty() {
        return Err(unusable(name, "it has no image for Linux"));
    }
    Ok(Base {
        digest,
        has_index,
        variants,
    })
}

/// Downloads and verifies the `wanted` blobs of the image `name`, and returns them in that order.
pub fn pull_blobs(
    name: &str,
    wanted: &[&Descriptor],
    transport: Transport,
) -> Result<Vec<Blob>, Finding> {
    let total = wanted
        .iter()
        .map(|it| it.size())
        .fold(0, u64::saturating_add);
    if total > MOST_GIBIBYTES << 30 {
        return Err(unusable(name, &format!("it is over {MOST_GIBIBYTES} GiB")));
    }

    let descriptors: HashMap<_, _> = wanted
        .iter()
        .map(|&it| (it.digest().as_ref(), it))
        .collect();
    let names = by_digest(name, wanted.iter().map(|it| it.digest().as_ref()))?;
    let blobs = try_each(&names, transport, Pull, async |session| {
        session
            .blob(descriptors[session.version()], usize::MAX)
            .await
    })?;

    for (blob, descriptor) in blobs.iter().zip(wanted) {
        let size = blob.content.len() as u64;
        if blob.digest != descriptor.digest().as_ref() || size != descriptor.size() {
            return Err(unusable(
                name,
                "a blob's size or SHA-256 does not match its manifest",
            ));
        }
    }
    Ok(blobs)
}

/// Copies the base image's layers from the repository of `from` to that of `to`, if missing there.
pub fn copy_layers(base: &Base, from: &str, to: &str, transport: Transport) -> Result<(), Finding> {
    let missing = with_image(to, transport, Push, async |session| {
        let mut missing = Vec::new();
        for layer in base.layers() {
            if !session.has_blob(layer.digest().as_ref()).await? {
                missing.push(layer);
            }
        }
        Ok(missing)
    })?;

    let blobs = pull_blobs(from, &missing, transport)?;
    let names = by_digest(to, blobs.iter().map(|blob| blob.digest.as_str()))?;
    let blobs: HashMap<_, _> = blobs.iter().map(|it| (it.digest.as_str(), it)).collect();
    try_each(&names, transport, Push, async |session| {
        session.put_blob(blobs[session.version()]).await
    })?;
    Ok(())
}

async fn fetch_manifest(session: &Session<'_>) -> Attempt<Blob> {
    Ok(session.manifest(session.version()).await?.blob)
}

/// Returns a `REPOSITORY@DIGEST` name per digest, so that the downloads or uploads run concurrently.
fn by_digest<'a>(
    image: &str,
    digests: impl Iterator<Item = &'a str>,
) -> Result<Vec<String>, Finding> {
    let name = ImageName::parse(image).ok_or_else(|| not_an_image(image))?;
    let repository = name.repository;
    Ok(digests.map(|it| format!("{repository}@{it}")).collect())
}

/// Runs `task` for each image name, and returns all the results or the first error.
fn try_each<T>(
    names: &[String],
    transport: Transport,
    operation: Operation,
    task: impl AsyncFn(&Session) -> Attempt<T>,
) -> Result<Vec<T>, Finding> {
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let results = with_each_image(&names, transport, operation, task);
    results.into_iter().collect()
}
