//! What a release did, or in a dry run would do. Its fields are those of the JSON output.

mod text;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde::Serialize;

use super::bundle::PlannedBundle;
use super::catalogs::PlannedCatalog;
use super::placement::{Status, Upgrade};
use super::{Mode, PlannedRelease};
use crate::generate::Job;
use crate::model::operatorhub::hub::Hub;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    dry_run: bool,
    bundles: Vec<BundleSummary>,
    catalogs: Vec<CatalogSummary>,
    /// The paths that hold the release, whether this run or an earlier one wrote them.
    commit: Vec<String>,
    /// Whether a bundle's `createdAt` may be the time of this run, which changes every digest.
    #[serde(skip)]
    depends_on_clock: bool,
    /// For each submission, the message with the git commands that prepare its pull request.
    #[serde(skip)]
    pub(super) next_steps: Vec<String>,
}

#[derive(Serialize)]
struct BundleSummary {
    name: String,
    variant: Option<String>,
    folder: String,
    replaces: Option<String>,
    image: Option<ImageSummary>,
    /// The release's folder in each hub's checkout.
    submissions: Vec<String>,
    /// The hub of each of `submissions`, or `None` for one that we do not know.
    hubs: Vec<Option<Hub>>,
}

#[derive(Serialize)]
struct ImageSummary {
    name: String,
    digest: String,
    /// Whether the tag needed a push, as opposed to holding this image already.
    pushed: bool,
}

#[derive(Serialize)]
struct CatalogSummary {
    path: String,
    openshift: Option<String>,
    images: Vec<ImageSummary>,
    releases: Vec<EntrySummary>,
}

#[derive(Serialize)]
struct EntrySummary {
    name: String,
    #[serde(flatten)]
    status: Status,
    upgrades: Vec<Upgrade>,
}

impl Summary {
    pub(super) fn of(release: &PlannedRelease, job: &Job, mode: Mode) -> Summary {
        let mut paths: IndexSet<&PathBuf> =
            release.bundles.iter().flat_map(|it| &it.paths).collect();
        for placement in release.bundles.iter().flat_map(|it| &it.placements) {
            if matches!(placement.status, Status::Added | Status::Present) {
                paths.insert(&placement.catalog);
            }
        }

        let catalogs = release.catalogs.iter();
        let mut images = release.bundles.iter().flat_map(|it| &it.image);
        Summary {
            dry_run: mode == Mode::DryRun,
            bundles: release.bundles.iter().map(BundleSummary::of).collect(),
            catalogs: catalogs
                .map(|it| CatalogSummary::of(it, &release.bundles))
                .collect(),
            commit: paths.into_iter().map(|path| shown(path)).collect(),
            depends_on_clock: job.fixed_time.is_none() && images.any(|it| it.upload().is_some()),
            next_steps: Vec::new(),
        }
    }

    pub fn to_fields(&self) -> serde_json::Map<String, serde_json::Value> {
        match serde_json::json!(self) {
            serde_json::Value::Object(fields) => fields,
            _ => serde_json::Map::new(),
        }
    }
}

impl BundleSummary {
    fn of(planned: &PlannedBundle) -> BundleSummary {
        let csv = planned.bundle.csv();
        let image = planned.image.as_ref().map(|image| ImageSummary {
            name: image.name.clone(),
            digest: image.digest.clone(),
            pushed: image.upload().is_some(),
        });
        let submissions = || planned.submissions.iter();
        BundleSummary {
            name: csv.name().to_owned(),
            variant: planned.variant.clone(),
            folder: planned.bundle.origin.clone(),
            replaces: csv.replaces().non_empty().map(str::to_owned),
            image,
            submissions: submissions().map(|it| shown(&it.folder())).collect(),
            hubs: submissions().map(|it| it.hub()).collect(),
        }
    }
}

impl CatalogSummary {
    fn of(catalog: &PlannedCatalog, bundles: &[PlannedBundle]) -> CatalogSummary {
        let mut releases = Vec::new();
        for bundle in bundles {
            for placement in bundle
                .placements
                .iter()
                .filter(|it| it.catalog == catalog.path)
            {
                releases.push(EntrySummary {
                    name: bundle.bundle.csv().name().to_owned(),
                    status: placement.status.clone(),
                    upgrades: placement.upgrades.clone(),
                });
            }
        }
        let images = catalog.images.iter().map(|image| ImageSummary {
            name: image.name.clone(),
            digest: image.digest().to_owned(),
            pushed: image.upload().is_some(),
        });
        CatalogSummary {
            path: shown(&catalog.path),
            openshift: catalog.openshift.map(|version| format!("v{version}")),
            images: images.collect(),
            releases,
        }
    }
}

fn shown(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
