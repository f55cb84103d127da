//! Looks up what tags hold, and moves several tags in two rounds: all blobs, and then manifests.

use indexmap::IndexMap;

use super::Operation::{LookUp, Push};
use super::connections::Connections;
use super::failure::{Attempt, Failure};
use super::session::Session;
use super::{fetch_config, image_manifest_under, layers_under, put_manifests};
use crate::finding::Finding;
use crate::model::kube::ImageName;
use crate::oci::image::base::Config;
use crate::oci::image::{Image, Layer};

pub struct PulledImage {
    pub digest: String,
    pub layers: Vec<Layer>,
}

pub struct ImageOutline {
    pub digest: String,
    /// The digest of the image's top layer before compression.
    pub top_diff_id: Option<String>,
}

/// An image to push, and what its tag held when the push was planned.
#[derive(Clone, Copy)]
pub struct Upload<'a> {
    pub name: &'a str,
    pub image: &'a Image,
    pub old_digest: Option<&'a str>,
}

impl Connections {
    /// Downloads an image. Returns `None` if there is no such image.
    pub fn pull_if_present(&mut self, name: &str) -> Result<Option<PulledImage>, Finding> {
        let pull = async |session: &Session<'_>, _| {
            let top = session.manifest(session.version()).await;
            let Some(top) = if_present(session, top)? else {
                return Ok(None);
            };
            let layers = layers_under(session, top.manifest).await?;
            let digest = top.digest;
            Ok(Some(PulledImage { digest, layers }))
        };
        self.with_each(&[name], LookUp, pull).remove(0)
    }

    /// Looks up each image without its layers. An entry is `None` if there is no such image.
    pub fn outlines(&mut self, names: &[&str]) -> Vec<Result<Option<ImageOutline>, Finding>> {
        self.with_each(names, LookUp, async |session, _| {
            let top = session.manifest(session.version()).await;
            let Some(top) = if_present(session, top)? else {
                return Ok(None);
            };
            let manifest = image_manifest_under(session, top.manifest).await?;
            let config = fetch_config(session, &manifest).await?;
            let top_diff_id = Config::of(&config).diff_ids().strs().last();
            Ok(Some(ImageOutline {
                digest: top.digest,
                top_diff_id: top_diff_id.map(str::to_owned),
            }))
        })
    }

    /// Uploads the blobs of all the images. No tag moves, so nobody can see the images yet.
    pub fn upload_blobs(&mut self, uploads: &[Upload]) -> Result<(), Finding> {
        let mut distinct = IndexMap::new();
        for upload in uploads {
            let repository = ImageName::split(upload.name).repository;
            for blob in &upload.image.blobs {
                distinct.insert((repository, &blob.digest), (upload.name, blob));
            }
        }
        let (names, blobs): (Vec<_>, Vec<_>) = distinct.into_values().unzip();
        let results = self.with_each(&names, Push, async |session, index| {
            session.put_blob(blobs[index]).await
        });
        results.into_iter().collect()
    }

    /// Points each tag to its image, whose blobs must be uploaded. Fails for a tag that has moved
    /// since it was looked up. Registries have no atomic way to do that, so a short race remains.
    pub fn move_tags(&mut self, uploads: &[Upload]) -> Result<(), Finding> {
        let names: Vec<_> = uploads.iter().map(|upload| upload.name).collect();
        let results = self.with_each(&names, Push, async |session, index| {
            let upload = uploads[index];
            let current = if_present(session, session.digest().await)?;
            let current = current.as_deref();
            if current == Some(&upload.image.manifest.digest) {
                return Ok(());
            }
            if current.is_some() && current != upload.old_digest {
                return Err(Failure::TagMoved);
            }
            put_manifests(session, upload.image).await
        });
        results.into_iter().collect()
    }
}

/// Turns the failure for a missing image into `None`. Several registries deny even a user who is
/// logged in access to a repository that the first push has yet to create.
fn if_present<T>(session: &Session, attempt: Attempt<T>) -> Attempt<Option<T>> {
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(failure) => match failure.status() {
            Some(404) => Ok(None),
            Some(401 | 403) if session.has_login() => Ok(None),
            _ => Err(failure),
        },
    }
}
