//! `bundlesmith release`: plans and checks a whole release in memory, and only then publishes it.
//!
//! There is no state file. Each step looks at the catalogs and the registry to see whether it has
//! been done, so the same command finishes a release that broke off.

mod archive;
mod bundle;
mod catalog_image;
mod catalogs;
mod finished;
mod offer;
mod origins;
mod overwritten;
mod placement;
pub mod summary;
mod targets;
mod upgrades;

use crate::finding::{Finding, Outcome, Report};
use crate::generate::output::plan::Plan;
use crate::generate::{Built, Job};
use crate::inspect::diff;
use crate::oci::registry::Connections;
use crate::project::image_lock::LockUpdate;
use bundle::{BundlePlanner, PlannedBundle};
use catalogs::{OpenCatalogs, PlannedCatalog};
use origins::Origins;
use summary::Summary;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    DryRun,
    Publish,
}

/// Releases each of the job's bundles. `upgrade` says how each is compared with its predecessor.
pub fn release(
    job: &mut Job,
    upgrade: &diff::Options,
    mode: Mode,
    report: &mut Report,
) -> Outcome<Summary> {
    let mut origins = Origins::default();
    let outcome = plan_and_publish(job, upgrade, mode, &mut origins, report);
    report.relocate(outcome, |pos| origins.of(pos))
}

fn plan_and_publish(
    job: &mut Job,
    upgrade: &diff::Options,
    mode: Mode,
    origins: &mut Origins,
    report: &mut Report,
) -> Outcome<Summary> {
    let targets = targets::catalogs_of(&job.products)?;
    let inputs = job.read_inputs(report)?;
    let Built {
        bundles,
        lock_updates,
    } = job.build_all(inputs, report)?;

    let mut catalogs = OpenCatalogs::open(targets, report)?;
    let _locks = job.lock_targets();
    let mut connections = Connections::new(job.transport);

    let mut planned = Vec::new();
    for (task, bundle) in job.tasks().zip(bundles.into_iter().flatten()) {
        let planner = BundlePlanner {
            task: &task,
            catalogs: &mut catalogs,
            connections: &mut connections,
            origins,
            upgrade,
        };
        planned.push(report.within(task.variant, |report| planner.plan(bundle, report)));
    }
    let (files, bundles): (Vec<_>, Vec<_>) = Report::all_of(planned)?.into_iter().unzip();
    let catalogs = catalogs.finish(&mut connections, report)?;
    report.check_allow_flags();
    report.stop_on_errors()?;

    let release = PlannedRelease {
        files,
        lock_updates,
        bundles,
        catalogs,
    };
    let mut summary = Summary::of(&release, job, mode);
    if mode == Mode::Publish {
        summary.next_steps = release.publish(job, &mut connections)?;
    }
    Ok(summary)
}

/// A release that has passed every check, and of which nothing is written or pushed yet.
struct PlannedRelease<'a> {
    /// The files of each bundle's folder, in the order of `bundles`.
    files: Vec<Plan<'a>>,
    lock_updates: Vec<LockUpdate>,
    bundles: Vec<PlannedBundle>,
    catalogs: Vec<PlannedCatalog>,
}

impl PlannedRelease<'_> {
    /// Writes and pushes the release, and returns what each submission says to do next. The order
    /// is such that nothing ever names an image that has not been pushed.
    fn publish(&self, job: &Job, connections: &mut Connections) -> Result<Vec<String>, Finding> {
        let bundle_images = self.bundles.iter().filter_map(|it| it.image.as_ref());
        let bundle_uploads: Vec<_> = bundle_images.filter_map(|it| it.upload()).collect();
        let catalog_images = || self.catalogs.iter().flat_map(|it| &it.images);
        let catalog_uploads: Vec<_> = catalog_images().filter_map(|it| it.upload()).collect();

        // Blobs go first: a login that may not push, or a full quota, then leaves all as it was.
        connections.upload_blobs(&[&bundle_uploads[..], &catalog_uploads].concat())?;
        for image in catalog_images() {
            image.copy_base(connections.transport())?;
        }

        job.write(&self.files, &self.lock_updates)?;
        connections.move_tags(&bundle_uploads)?;

        for catalog in &self.catalogs {
            catalog.edits.files.write()?;
        }
        connections.move_tags(&catalog_uploads)?;

        let submissions = self.bundles.iter().flat_map(|it| &it.submissions);
        submissions.map(|submission| submission.write()).collect()
    }
}
