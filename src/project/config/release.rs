//! The settings under `release`, which say where `bundlesmith release` publishes.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Config;
use super::input::joined;
use crate::finding::{Code, Finding};
use crate::model::olm::openshift::OpenShiftVersion;
use crate::store::operatorhub::Checkout;
use crate::text::source::{Pos, Sources};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a map with `bundleImage`, `catalogs` and `submitTo`"
)]
#[schemars(rename = "Release")]
pub struct ReleaseKeys {
    /// The name and tag to push the bundle as, such as `example.com/widget-bundle:v{version}`.
    pub bundle_image: Option<String>,
    /// The catalogs to add each release to.
    pub catalogs: Vec<CatalogKeys>,
    /// Checkouts of hubs' repositories to write each release into, relative to this file.
    pub submit_to: Vec<PathBuf>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a map with `path`")]
#[schemars(rename = "Catalog")]
pub struct CatalogKeys {
    /// The catalog's folder or basic template, relative to this file. It is created if need be.
    pub path: PathBuf,
    /// The OpenShift version that the catalog serves, such as `v4.17`.
    pub(super) openshift: Option<String>,
    /// The name and tag to push the catalog as. Without it, the catalog is only edited.
    pub image: Option<String>,
    /// An image with /bin/opm to build the catalog's image on, or `scratch` for the files alone.
    pub base: Option<String>,
}

impl ReleaseKeys {
    /// Resolves the paths against `folder`.
    pub(super) fn anchor(&mut self, folder: &Path) {
        let catalogs = self.catalogs.iter_mut().map(|catalog| &mut catalog.path);
        for path in catalogs.chain(&mut self.submit_to) {
            *path = joined(folder, path);
        }
    }
}

impl Config {
    /// Returns the position of one key of an entry of `release.catalogs`, or else of the entry.
    pub fn catalog_pos(&self, index: usize, key: &str) -> Pos {
        let entry = self.item("release.catalogs", index);
        entry[key].pos.or(entry.pos)
    }

    /// Opens the checkout that an entry of `release.submitTo` names.
    pub fn open_hub(&self, index: usize, sources: &mut Sources) -> Result<Checkout, Finding> {
        let opened = Checkout::open(&self.release.submit_to[index], sources);
        opened.map_err(|finding| match finding.code {
            Code::NotACheckout => finding
                .placed(self.item_pos("release.submitTo", index))
                .help("clone your fork of a hub's repository to that path"),
            _ => finding,
        })
    }

    /// The OpenShift version of an entry of `release.catalogs`: as stated, or else in its path.
    pub fn catalog_openshift(&self, index: usize) -> Result<Option<OpenShiftVersion>, Finding> {
        let catalog = &self.release.catalogs[index];
        let Some(text) = &catalog.openshift else {
            return Ok(OpenShiftVersion::in_path(&catalog.path));
        };
        let version = OpenShiftVersion::parse(text).ok_or_else(|| {
            let cause = format!("`{text}` is not a version of OpenShift");
            Code::ConfigInvalid
                .at(self.catalog_pos(index, "openshift"), cause)
                .help("name the one version that the catalog serves, like `v4.17`")
        })?;
        Ok(Some(version))
    }
}
