//! Downloads a base image's metadata, and streams its layers to another repository or to a folder.

use std::cell::RefCell;
use std::io;
use std::path::Path;

use oci_spec::image::Descriptor;

use super::Operation::{Pull, Push};
use super::connections::Connections;
use super::failure::{Attempt, Failure};
use super::job::Job;
use super::payload::Payload;
use super::session::Session;
use super::{Mirrors, Transport, http};
use crate::disk::{self, StreamedFiles};
use crate::finding::Finding;
use crate::oci::image::base::{Base, Variant, linux_entries, parse_manifest, total_size, unusable};
use crate::oci::image::layout::{blob_path, has_blob};
use crate::text::source::INPUT_LIMIT;

/// Downloads a base image's manifests and configs for all Linux platforms, but not its layers.
pub fn read(name: &str, mirrors: Mirrors, transport: Transport) -> Result<Base, Finding> {
    let operation = mirrors.operation();
    let mut connections = Connections::new(transport);
    let top = connections.with_one(name, operation, async |session| {
        Ok(session.manifest(session.version()).await?.blob)
    })?;
    let digest = top.digest.clone();
    let entries = linux_entries(&top);
    let has_index = entries.is_some();

    let mut manifests = Vec::new();
    let mut platforms = Vec::new();
    if let Some(entries) = entries {
        let listed =
            connections.with_parts(name, &entries, operation, async |session, entry| {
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
    if total_size(&wanted) > INPUT_LIMIT as u64 {
        return Err(unusable(name, "its configs are over 256 MiB"));
    }
    let configs = connections.with_parts(name, &wanted, operation, async |session, config| {
        session.blob(config, INPUT_LIMIT).await
    })?;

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

/// Downloads those of the `layers` of the image `name` that the OCI layout in `folder` lacks.
pub fn save_layers(
    name: &str,
    layers: &[&Descriptor],
    folder: &Path,
    mirrors: Mirrors,
    transport: Transport,
) -> Result<(), Finding> {
    let mut missing = layers.to_vec();
    missing.retain(|layer| !has_blob(folder, layer.digest().as_ref()));

    let operation = mirrors.operation();
    let files = RefCell::new(StreamedFiles::default());
    let mut connections = Connections::new(transport);
    let writes = connections.with_parts(name, &missing, operation, async |session, layer| {
        let path = blob_path(folder, layer.digest().as_ref());
        let written = http::with_retries(async || save_layer(session, layer, &path, &files).await);
        Ok(written
            .await?
            .map_err(|error| disk::cannot_write(&path, error)))
    })?;
    writes.into_iter().collect::<Result<(), _>>()?;
    files.into_inner().commit()
}

/// The outer error is a failure of the registry, and the inner one a failure of the disk.
async fn save_layer(
    session: &Session<'_>,
    layer: &Descriptor,
    path: &Path,
    files: &RefCell<StreamedFiles>,
) -> Attempt<io::Result<()>> {
    let mut download = session.start_download(layer).await?;
    let mut file = match files.borrow_mut().create(path) {
        Ok(file) => file,
        Err(error) => return Ok(Err(error)),
    };
    while let Some(chunk) = download.next().await? {
        if let Err(error) = file.append(&chunk) {
            return Ok(Err(error));
        }
    }
    files.borrow_mut().keep(file);
    Ok(Ok(()))
}
