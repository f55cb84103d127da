//! The catalogs of a release: locked and read at first, edited in memory, and at last validated.

use std::path::PathBuf;

use super::catalog_image::{CatalogImage, Content, build_images};
use super::offer::Offer;
use super::overwritten;
use super::targets::CatalogTarget;
use crate::finding::{Outcome, Report};
use crate::model::catalog::ReleaseForm;
use crate::model::olm::openshift::OpenShiftVersion;
use crate::oci::registry::{Connections, Transport};
use crate::project::config::Config;
use crate::release::catalog::editing::{CatalogEditor, Edits};
use crate::release::catalog::template::{BundleSources, render};
use crate::store::catalog::folder::Catalog;
use crate::store::catalog::root::Root;
use crate::text::yaml::Node;
use crate::{check, disk};

pub struct OpenCatalogs(Vec<OpenCatalog>);

pub struct OpenCatalog {
    pub target: CatalogTarget,
    pub editor: CatalogEditor,
    /// For a template, the bundle blobs of this run's releases, whose images cannot be pulled yet.
    pub unpushed: Vec<Node>,
    old_offer: Offer,
}

pub struct PlannedCatalog {
    pub path: PathBuf,
    pub openshift: Option<OpenShiftVersion>,
    pub edits: Edits,
    pub images: Vec<CatalogImage>,
}

impl OpenCatalogs {
    /// Opens the catalogs in sorted order, so that two runs cannot deadlock on their locks.
    pub fn open(targets: Vec<CatalogTarget>, report: &mut Report) -> Outcome<OpenCatalogs> {
        let mut numbered: Vec<_> = targets.into_iter().enumerate().collect();
        numbered.sort_by_cached_key(|(_, target)| disk::real_path(&target.path).ok());

        let mut opened = Vec::new();
        for (index, target) in numbered {
            let editor = CatalogEditor::open_or_start(&target.path, report)?;
            let catalog = OpenCatalog {
                old_offer: Offer::of(&editor.catalog().packages()),
                editor,
                target,
                unpushed: Vec::new(),
            };
            opened.push((index, catalog));
        }
        opened.sort_by_key(|(index, _)| *index);
        Ok(OpenCatalogs(opened.into_iter().map(|(_, it)| it).collect()))
    }

    pub fn named_in(&self, config: &Config) -> Vec<&Catalog> {
        let named = self.0.iter().filter(|it| it.is_named_in(config));
        named.map(|it| it.editor.catalog()).collect()
    }

    pub fn named_in_mut(&mut self, config: &Config) -> Vec<&mut OpenCatalog> {
        let all = self.0.iter_mut();
        all.filter(|it| it.is_named_in(config)).collect()
    }

    /// The package's channels in the catalogs that `config` names.
    pub fn channels_of(&self, config: &Config, package: &str) -> Vec<String> {
        let named = self.0.iter().filter(|it| it.is_named_in(config));
        named
            .flat_map(|it| it.editor.channels_of(package))
            .collect()
    }

    /// Validates each catalog as it will be, builds its images, and checks what they would replace.
    pub fn finish(
        self,
        connections: &mut Connections,
        report: &mut Report,
    ) -> Outcome<Vec<PlannedCatalog>> {
        let transport = connections.transport();
        let mut checked = Vec::new();
        for catalog in self.0 {
            let variant = catalog.target.variant.clone();
            checked
                .push(report.within(variant.as_ref(), |report| catalog.check(transport, report)));
        }
        let checked = Report::all_of(checked)?;
        report.stop_on_errors()?;

        let images = build_images(&checked, connections)?;
        let mut planned = Vec::new();
        for (catalog, images) in checked.into_iter().zip(images) {
            let variant = catalog.target.variant.as_ref();
            report.within(variant, |report| {
                report.extend(overwritten::check(&catalog, &images, transport));
                Ok(())
            });
            planned.push(PlannedCatalog {
                path: catalog.target.path,
                openshift: catalog.target.openshift,
                edits: catalog.edits,
                images,
            });
        }
        Ok(planned)
    }
}

/// A catalog whose edits are complete and valid.
pub struct CheckedCatalog {
    pub target: CatalogTarget,
    pub edits: Edits,
    /// The files of its image. `None` if it has no image, or no release has ever gone into it.
    pub content: Option<Content>,
    /// What it offered before this run's edits.
    pub old_offer: Offer,
    pub new_offer: Offer,
}

impl OpenCatalog {
    fn is_named_in(&self, config: &Config) -> bool {
        let mut named = config.release.catalogs.iter();
        named.any(|it| disk::is_same_path(&it.path, &self.target.path))
    }

    pub fn form(&self) -> Option<ReleaseForm> {
        self.target.openshift.map(ReleaseForm::for_openshift)
    }

    fn check(self, transport: Transport, report: &mut Report) -> Outcome<CheckedCatalog> {
        let form = self.form().unwrap_or_default();
        let catalog = self.editor.catalog();
        let new_offer = Offer::of(&catalog.packages());
        let is_template = catalog.is_template();
        let edits = self.editor.into_edits(report)?;
        let files = &edits.files;

        let path = &self.target.path;
        let has_images = !self.target.images.is_empty();
        let mut content = None;
        if new_offer.is_empty() {
            // Every release so far was for another OpenShift, so there is nothing to push.
        } else if is_template && has_images {
            let sources = BundleSources {
                form,
                folders: Vec::new(),
                last_rendering: Some(Catalog::of_blobs(self.unpushed)),
                transport,
            };
            let start = files.read(path, &mut report.sources)?;
            let blobs = render(start, &sources, report)?;
            let text: String = blobs.iter().map(|it| it.blob().to_yaml()).collect();
            content = Some(Content::read(&Root::of_rendering(path, &text)?, report)?);
        } else if has_images {
            content = Some(Content::read(&Root::after_edits(path, files), report)?);
        } else if !is_template {
            check::catalog::validate(&Root::after_edits(path, files), report)?;
        }
        Ok(CheckedCatalog {
            target: self.target,
            edits,
            content,
            old_offer: self.old_offer,
            new_offer,
        })
    }
}
