//! Downloads a base image's metadata, and copies its layers to another repository.

use oci_spec::image::Descriptor;

use super::Operation::{Pull, Push};
use super::Transport;
use super::connections::Connections;
use super::failure::{Attempt, Failure};
use super::job::Job;
use super::payload::Payload;
use super::session::Session;
use crate::finding::Finding;
use crate::oci::image::Blob;
use crate::oci::image::base::{Base, Variant, linux_entries, parse_manifest, unusable};

/// The limit on the total size of the blobs that one `pull_blobs` call holds in memory.
const MOST_GIBIBYTES: u64 = 4;

/// Downloads a base image's manifests and configs for all Linux platforms, but not its layers.
pub fn read(name: &str, transport: Transport) -> Result<Base, Finding> {
    let mut connections = Connections::new(transport);
    let top = connections.with_one(name, Pull, async |session| {
        Ok(session.manifest(session.version()).await?.blob)
    })?;
    let digest = top.digest.clone();
    let entries = linux_entries(&top);
    let has_index = entries.is_some();

    let mut manifests = Vec::new();
    let mut platforms = Vec::new();
    if let Some(entries) = entries {
        let listed = connections.with_parts(name, &entries, Pull, async |session, entry| {
            session.manifest(entry.digest().as_ref()).await
        })?;
        for manifest in listed {
            manifests.push(parse_manifest(name, &manifest.blob)?);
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

    let mut connections = Connections::new(transport);
    connections.with_parts(name, wanted, Pull, async |session, descriptor| {
        session.blob(descriptor, usize::MAX).await
    })
}

/// Copies the base image's layers from the repository of `from` to that of `to`, if missing there.
pub fn copy_layers(base: &Base, from: &str, to: &str, transport: Transport) -> Result<(), Finding> {
    let mut connections = Connections::new(transport);
    let source = connections.job(from, Pull)?;
    let copies = connections.with_parts(to, &base.layers(), Push, async |target, layer| {
        copy_layer(layer, &source, target).await
    })?;
    copies.into_iter().collect()
}

/// The outer error is a failure of `target`, and the inner one a failure of `source`.
async fn copy_layer(
    layer: &Descriptor,
    source: &Job,
    target: &Session<'_>,
) -> Attempt<Result<(), Finding>> {
    if target.has_blob(layer.digest().as_ref()).await? {
        return Ok(Ok(()));
    }
    let copy = source.run(async |source| {
        // Only a failure of the source is a reason to try the next mirror.
        match target.upload_blob(Payload::Remote(source, layer)).await {
            Err(Failure::Source(failure)) => Err(*failure),
            result => Ok(result),
        }
    });
    match copy.await {
        Ok(upload) => upload.map(Ok),
        Err(finding) => Ok(Err(finding)),
    }
}
