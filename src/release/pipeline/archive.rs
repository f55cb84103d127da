//! Finds the published copies of a package's releases: in a registry, a catalog or a hub.

use std::path::Path;

use indexmap::IndexSet;

use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::catalog::BundleBlob;
use crate::model::olm::bundle::Bundle;
use crate::oci::registry::Connections;
use crate::project::config::Config;
use crate::release::catalog::images::listed_image;
use crate::store::bundle::load::{self, Purpose};
use crate::store::bundle::open::{open_folder, unpack};
use crate::store::catalog::folder::Catalog;
use crate::store::operatorhub::{Checkout, csv_file};
use crate::text::source::Pos;

/// A release as it was published. The bundle's `origin` is the image or folder that holds it.
pub struct Published {
    pub bundle: Bundle,
    /// The digest of the image, if the release was found in one.
    pub digest: Option<String>,
}

pub struct Archive<'a> {
    pub package: &'a str,
    pub catalogs: Vec<&'a Catalog>,
    pub connections: &'a mut Connections,
}

impl Archive<'_> {
    /// Looks for the release of `bundle` under its tag, then where the catalogs say, then in hubs.
    pub fn own_copy(
        &mut self,
        bundle: &Bundle,
        config: &Config,
        hubs: &[Checkout],
    ) -> Result<Option<Published>, Finding> {
        if let Some(published) = self.pull_own_tag(config)? {
            return Ok(Some(published));
        }
        for image in self.listed_images(bundle.csv().name()) {
            if let Some(published) = self.pull(&image)? {
                return Ok(Some(published));
            }
        }

        let version = bundle.csv().version_text().or_empty();
        for hub in hubs {
            let folder = hub.package_path(&hub.folder_of(self.package)).join(version);
            // The CSV is written last, so a folder without one is no copy yet.
            if csv_file(&folder).is_some() {
                let bundle = read_folder(&folder)?;
                let digest = None;
                return Ok(Some(Published { bundle, digest }));
            }
        }
        Ok(None)
    }

    /// Whether a channel of any catalog lists the release.
    pub fn lists(&self, name: &str) -> bool {
        let mut catalogs = self.catalogs.iter();
        catalogs.any(|catalog| catalog.package(self.package).has_release(name))
    }

    /// Returns the bundle of a release that the catalogs list. The manifests that a catalog embeds
    /// are the second choice, because a catalog may have only some of them.
    pub fn listed_bundle(&mut self, name: &str) -> Result<Option<Bundle>, Finding> {
        let mut outcome = Ok(None);
        for image in self.listed_images(name) {
            match self.pull(&image) {
                Ok(Some(published)) => return Ok(Some(published.bundle)),
                Ok(None) => {}
                Err(finding) => outcome = Err(finding),
            }
        }
        let catalogs = self.catalogs.iter();
        let mut blobs = catalogs.filter_map(|catalog| catalog.release(self.package, name));
        match blobs.find_map(embedded_bundle) {
            Some(bundle) => Ok(Some(bundle)),
            None => outcome,
        }
    }

    fn listed_images(&self, name: &str) -> IndexSet<String> {
        let catalogs = self.catalogs.iter();
        let images = catalogs.filter_map(|catalog| listed_image(catalog, self.package, name));
        images.map(|image| image.to_string()).collect()
    }

    /// This is a run's first request, so a wrong name shows here. The error points at the setting.
    fn pull_own_tag(&mut self, config: &Config) -> Result<Option<Published>, Finding> {
        let Some(tag) = &config.release.bundle_image else {
            return Ok(None);
        };
        self.pull(tag).map_err(|finding| {
            let place = finding.pos.or(config.pos("release.bundleImage"));
            finding.placed(place)
        })
    }

    fn pull(&mut self, image: &str) -> Result<Option<Published>, Finding> {
        let Some(pulled) = self.connections.pull_if_present(image)? else {
            return Ok(None);
        };
        let files = unpack(image, &pulled.layers)?;
        let bundle = quietly(image, |report| {
            load::parse(image, files, Purpose::Read, report)
        })?;
        let digest = Some(pulled.digest);
        Ok(Some(Published { bundle, digest }))
    }
}

pub fn read_folder(folder: &Path) -> Result<Bundle, Finding> {
    let name = folder.to_string_lossy();
    quietly(&name, |report| open_folder(folder, Purpose::Read, report))
}

fn embedded_bundle(release: BundleBlob) -> Option<Bundle> {
    let name = release.name().or_empty();
    let files = release.embedded_files();
    quietly(name, |report| {
        load::parse(name, files, Purpose::Read, report)
    })
    .ok()
}

/// Reads a published bundle, and discards its findings, since nobody can change it any more.
fn quietly(
    name: &str,
    read: impl FnOnce(&mut Report) -> Outcome<Bundle>,
) -> Result<Bundle, Finding> {
    read(&mut Report::default()).map_err(|_| {
        let cause = format!("`{name}` cannot be read as a bundle");
        Code::NotABundle
            .at(Pos::NONE, cause)
            .help("check the name, and run `bundle validate` on it to see why")
    })
}
