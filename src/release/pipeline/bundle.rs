//! Plans the release of one bundle: its files, its image, its catalog entries and its submissions.

use std::path::PathBuf;

use super::archive::{Archive, Published};
use super::catalogs::OpenCatalogs;
use super::finished::finish;
use super::origins::Origins;
use super::placement::{Listing, Placement, place};
use super::upgrades::UpgradeCheck;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::generate::Task;
use crate::generate::output::plan::Plan;
use crate::generate::previous::replace_previous_in;
use crate::inspect::diff;
use crate::model::kube::ImageName;
use crate::model::olm::bundle::Bundle;
use crate::oci::image::Image;
use crate::oci::registry::Connections;
use crate::oci::registry::tags::Upload;
use crate::project::config::{Config, Submit};
use crate::release::operatorhub::{Mode, PlannedSubmission};
use crate::release::push::pack;
use crate::store::bundle::load::{self, Purpose};
use crate::store::operatorhub::Checkout;
use crate::text::source::Sources;

pub struct BundlePlanner<'a, 'job> {
    pub task: &'a Task<'job>,
    pub catalogs: &'a mut OpenCatalogs,
    pub connections: &'a mut Connections,
    pub origins: &'a mut Origins,
    pub upgrade: &'a diff::Options,
}

pub struct PlannedBundle {
    pub variant: Option<String>,
    pub bundle: Bundle,
    /// The bundle's folder and Dockerfile, and its image lock if it has one.
    pub paths: Vec<PathBuf>,
    pub image: Option<BundleImage>,
    pub placements: Vec<Placement>,
    pub submissions: Vec<PlannedSubmission>,
}

pub struct BundleImage {
    pub name: String,
    pub digest: String,
    /// The image to push. `None` if the registry has the release already.
    unpushed: Option<Image>,
}

impl<'job> BundlePlanner<'_, 'job> {
    pub fn plan(
        mut self,
        mut generated: Bundle,
        report: &mut Report,
    ) -> Outcome<(Plan<'job>, PlannedBundle)> {
        let recipe = self.task.recipe;
        let config = &recipe.config;
        let hubs = open_hubs(config, report)?;
        let mut archive = self.archive();
        let published = archive.own_copy(&generated, config, &hubs)?;

        let published_csv = published.as_ref().map(|it| it.bundle.csv());
        replace_previous_in(
            &archive.catalogs,
            published_csv,
            &mut generated,
            config,
            report,
        )?;
        // This reads every release in the hubs, and only the check of the default channel needs it.
        if generated.metadata.foreign_default_channel().is_some() {
            generated.other_channels = self.published_channels(&hubs, &mut report.sources);
        }
        let (files, bundle) = finish(self.task, &mut generated, published.as_ref(), report)?;
        self.origins.learn(&bundle, &generated);
        report.stop_on_errors()?;

        let image = BundleImage::plan(&bundle, published.as_ref(), config)?;
        let mut planned = PlannedBundle {
            variant: self.task.variant.map(|variant| variant.name.clone()),
            paths: self.paths(),
            placements: self.place(&bundle, image.as_ref(), published.as_ref(), report)?,
            submissions: Vec::new(),
            image,
            bundle,
        };
        for (settings, hub) in settings_for(&hubs, config).into_iter().zip(hubs) {
            let submission = self.submit(&planned.bundle, hub, settings, report)?;
            planned.submissions.push(submission);
        }

        let options = self.upgrade;
        let archive = self.archive();
        report.extend(UpgradeCheck { archive, options }.run(&planned));
        report.stop_on_errors()?;
        Ok((files, planned))
    }

    fn archive(&mut self) -> Archive<'_> {
        let recipe = self.task.recipe;
        Archive {
            package: &recipe.package,
            catalogs: self.catalogs.named_in(&recipe.config),
            connections: self.connections,
        }
    }

    /// The package's channels in its catalogs and hubs, or `None` if the settings name neither.
    fn published_channels(&self, hubs: &[Checkout], sources: &mut Sources) -> Option<Vec<String>> {
        let recipe = self.task.recipe;
        if recipe.config.release.catalogs.is_empty() && hubs.is_empty() {
            return None;
        }
        let mut channels = self.catalogs.channels_of(&recipe.config, &recipe.package);
        for hub in hubs {
            channels.extend(hub.releases_of(&recipe.package, sources).channels());
        }
        Some(channels)
    }

    fn paths(&self) -> Vec<PathBuf> {
        let config = &self.task.recipe.config;
        let destination = self.task.destination;
        let mut paths = vec![destination.folder.clone(), destination.dockerfile.clone()];
        paths.extend(
            config
                .image_lock
                .clone()
                .filter(|_| config.use_image_digests),
        );
        paths
    }

    /// Adds the release to each of its catalogs, in memory.
    fn place(
        &mut self,
        bundle: &Bundle,
        image: Option<&BundleImage>,
        published: Option<&Published>,
        report: &mut Report,
    ) -> Outcome<Vec<Placement>> {
        let config = &self.task.recipe.config;
        let Some(image) = image else {
            return Ok(Vec::new());
        };
        let listing = Listing {
            bundle,
            image,
            published_as: published.map(|it| it.bundle.origin.as_str()),
            follows_channel: config.replaces_previous(),
        };

        let mut placements = Vec::new();
        for catalog in self.catalogs.named_in_mut(config) {
            placements.push(place(&listing, catalog, report)?);
        }
        if !placements.is_empty() && placements.iter().all(Placement::is_excluded) {
            report.add(no_catalog_takes(bundle, config));
        }
        Ok(placements)
    }

    fn submit(
        &mut self,
        bundle: &Bundle,
        hub: Checkout,
        settings: Submit,
        report: &mut Report,
    ) -> Outcome<PlannedSubmission> {
        let folder = &self.task.destination.folder;
        let mark = report.mark();
        let copy = load::parse(
            &bundle.origin,
            bundle.files.clone(),
            Purpose::Publish,
            report,
        )?;
        self.origins.learn(&copy, bundle);
        let planned = PlannedSubmission::new(folder, copy, hub, settings, Mode::Write, report);
        // The hub's checks repeat the default rules, whose findings are at the author's lines already.
        report.drop_repeats_since(mark);
        planned
    }
}

impl BundleImage {
    fn plan(
        bundle: &Bundle,
        published: Option<&Published>,
        config: &Config,
    ) -> Result<Option<BundleImage>, Finding> {
        let Some(name) = config.release.bundle_image.clone() else {
            return Ok(None);
        };
        let under_this_tag = published.filter(|it| it.bundle.origin == name);
        if let Some(digest) = under_this_tag.and_then(|it| it.digest.clone()) {
            let unpushed = None;
            return Ok(Some(BundleImage {
                name,
                digest,
                unpushed,
            }));
        }
        let image = pack(bundle, config.dockerfile_labels.clone())?;
        Ok(Some(BundleImage {
            name,
            digest: image.manifest.digest.clone(),
            unpushed: Some(image),
        }))
    }

    /// The name by which catalogs list the image: `repository@digest`.
    pub fn pinned(&self) -> String {
        ImageName::split(&self.name).with_digest(&self.digest)
    }

    pub fn upload(&self) -> Option<Upload<'_>> {
        Some(Upload {
            name: &self.name,
            image: self.unpushed.as_ref()?,
            old_digest: None,
        })
    }
}

fn open_hubs(config: &Config, report: &mut Report) -> Result<Vec<Checkout>, Finding> {
    let mut hubs: Vec<Checkout> = Vec::new();
    for (index, path) in config.release.submit_to.iter().enumerate() {
        if !hubs.iter().any(|it| disk::is_same_path(&it.root, path)) {
            hubs.push(config.open_hub(index, &mut report.sources)?);
        }
    }
    Ok(hubs)
}

/// The `submit` settings for each hub. Those about templates are meant for the hubs that have any.
fn settings_for(hubs: &[Checkout], config: &Config) -> Vec<Submit> {
    let has_templates = |it: &Checkout| it.hub().unwrap_or_default().has_templates();
    let mut all = Vec::new();
    for hub in hubs {
        let mut settings = config.submit.clone();
        if !has_templates(hub) && hubs.iter().any(has_templates) {
            settings.templates.clear();
            settings.channels.clear();
            settings.start_with.take_if(|it| it.uses_templates());
        }
        all.push(settings);
    }
    all
}

fn no_catalog_takes(bundle: &Bundle, config: &Config) -> Finding {
    let cause = format!(
        "`{}` goes into no catalog, as it is for none of their OpenShift versions",
        bundle.csv().name()
    );
    Code::OpenShiftExcluded
        .at(config.pos("release.catalogs"), cause)
        .help("add a catalog for a version that it supports, or widen `openshiftVersions`")
}
