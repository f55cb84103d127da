//! Runs `generate bundle`: reads the input, builds each bundle, then writes, prints or checks it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::build::{stamp, time_text};
use super::loaded::LoadedInput;
use super::output::destination::Destination;
use super::output::locks;
use super::output::plan::Plan;
use super::pin::{Lookup, Pinner};
use super::task::Task;
use super::{Input, Recipe};
use crate::check;
use crate::disk::{self, Changes};
use crate::finding::{Code, Finding, Outcome, Policy, Report, Variant};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::claims::Claim;
use crate::oci::registry::Transport;
use crate::project::base::USUAL_DIR;
use crate::project::image_lock::LockUpdate;
use crate::text::source::Pos;

/// The settings and output paths of one bundle to generate.
#[derive(Debug)]
pub struct BundleSpec {
    pub variant: Option<Variant>,
    /// Where to read the manifests. `None` if this run generates only the metadata.
    pub input: Option<Input>,
    pub recipe: Recipe,
    pub destination: Destination,
    /// The files that the bundle had before this run's `--fix` changed the settings.
    pub unfixed_files: HashSet<String>,
}

#[derive(Debug)]
pub struct Job {
    pub products: Vec<BundleSpec>,
    /// The output folders of the variants that this run does not build.
    pub other_folders: Vec<PathBuf>,
    /// The folder that `--kustomize-dir` names.
    pub kustomize_dir: Option<PathBuf>,
    pub metadata: bool,
    pub overwrite: bool,
    pub action: Action,
    pub transport: Transport,
    pub lookup: Lookup,
    /// The time for `createdAt`, if `SOURCE_DATE_EPOCH` gives one.
    pub fixed_time: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Write,
    /// Print the manifests to stdout. Only the metadata is written, and only with `--metadata`.
    Print,
    /// Write nothing, print a diff against the files on disk, and fail if they differ.
    Check,
}

pub struct Built {
    /// Each bundle, in the job's order. Every entry is `None` if the run generates no manifests.
    pub bundles: Vec<Option<Bundle>>,
    pub lock_updates: Vec<LockUpdate>,
}

#[derive(Debug, Default)]
pub struct BundleSummary {
    /// The text for stdout: the manifests with `--stdout`, or the diffs with `--check`.
    pub printed: String,
    pub files: usize,
    pub changed: usize,
    pub unanswered_claims: Vec<&'static Claim>,
}

#[derive(Debug)]
pub struct JobSummary {
    /// The result for each generated bundle, in the job's order.
    pub products: Vec<BundleSummary>,
    /// With `--check`, the diffs of the image lock files that are out of date.
    pub lock_diffs: String,
    pub written_locks: Vec<PathBuf>,
}

impl Job {
    /// Generates all of the job's bundles. If any bundle fails, nothing is written.
    pub fn run(&mut self, loaded: Vec<LoadedInput>, report: &mut Report) -> Outcome<JobSummary> {
        let shared_policy = report.policy.clone();
        let Built {
            mut bundles,
            mut lock_updates,
        } = self.build_all(loaded, report)?;

        // Lock the output folders only after reading the input, which another run may be writing.
        let _locks = self.lock_targets();

        let mut plans = Vec::new();
        for (task, bundle) in self.tasks().zip(&mut bundles) {
            plans.push(report.within(task.variant, |report| {
                task.plan_and_check(bundle.as_mut(), report)
            }));
        }
        let plans = Report::all_of(plans)?;
        self.check_allow_entries(&shared_policy, report);
        report.stop_on_errors()?;

        let changed = self.write(&plans, &lock_updates)?;
        let mut summaries = Vec::new();
        for ((task, plan), bundle) in self.tasks().zip(&plans).zip(&bundles) {
            summaries.push(report.within(task.variant, |report| {
                Ok(task.conclude(plan, bundle.as_ref(), &changed, report))
            }));
        }

        // Leak the bundles on purpose. Only the CLI runs a job, and it exits next, while freeing
        // the YAML trees node by node would take a tenth of the run time.
        std::mem::forget(bundles);

        let mut lock_diffs = String::new();
        if self.action == Action::Check {
            lock_diffs = locks::check(&lock_updates, report);
            lock_updates.clear();
        }
        Ok(JobSummary {
            products: Report::all_of(summaries)?,
            lock_diffs,
            written_locks: lock_updates.into_iter().map(|lock| lock.path).collect(),
        })
    }

    pub fn tasks(&self) -> impl Iterator<Item = Task<'_>> {
        self.products.iter().map(|product| Task {
            job: self,
            variant: product.variant.as_ref(),
            recipe: &product.recipe,
            destination: &product.destination,
            output_dir: &product.destination.folder,
            unfixed_files: &product.unfixed_files,
        })
    }

    /// Returns the distinct inputs, each with the number of bundles that are built from it.
    fn inputs(&self) -> Vec<(&Input, usize)> {
        let mut distinct: Vec<(&Input, usize)> = Vec::new();
        for input in self.products.iter().flat_map(|product| &product.input) {
            match distinct.iter_mut().find(|(known, _)| *known == input) {
                Some((_, uses)) => *uses += 1,
                None => distinct.push((input, 1)),
            }
        }
        distinct
    }

    /// Reads each distinct input once.
    pub fn read_inputs(&self, report: &mut Report) -> Outcome<Vec<LoadedInput>> {
        if self.inputs().is_empty() && !self.metadata {
            return Err(nothing_to_generate().into());
        }
        let mut outputs = self.other_folders.clone();
        outputs.extend(self.tasks().map(|task| task.output_dir.to_owned()));
        report.kustomize_dir = self.traced_kustomization().map(Path::to_owned);

        let mut loaded = Vec::new();
        for (input, uses) in self.inputs() {
            loaded.push(LoadedInput::read(input, uses, &outputs, report)?);
        }
        Ok(loaded)
    }

    /// The kustomization that findings in a stream are traced to. A run with several streams has
    /// none, because a finding in one stream would be traced to the files of another.
    fn traced_kustomization(&self) -> Option<&Path> {
        let mut streams = self.inputs();
        streams.retain(|(input, _)| input.is_stream());
        match streams[..] {
            [(Input::Stdin, _)] => self.kustomize_dir.as_deref().or(Some(Path::new(USUAL_DIR))),
            [(input, _)] => input.kustomization(),
            _ => None,
        }
    }

    /// Builds each bundle in memory, and pins its images.
    pub fn build_all(
        &mut self,
        mut loaded: Vec<LoadedInput>,
        report: &mut Report,
    ) -> Outcome<Built> {
        let mut pinner = Pinner::new(self.lookup, self.transport);
        let mut bundles = Vec::new();
        for product in &mut self.products {
            let recipe = &mut product.recipe;
            let own = loaded.iter_mut().find(|it| it.is(&product.input));
            bundles.push(report.within(product.variant.as_ref(), |report| {
                let Some(own) = own else {
                    return Ok(None);
                };
                let objects = own.take_objects();
                let mut bundle = own.build(objects, recipe, &self.kustomize_dir, report)?;
                pinner.pin(&mut bundle, &recipe.config, report)?;
                Ok(Some(bundle))
            }));
        }
        let bundles = Report::all_of(bundles)?;

        // Update the image lock files only if the manifests go to disk, not when they are printed.
        let lock_updates = match self.action {
            Action::Write | Action::Check => pinner.finish(report)?,
            Action::Print => Vec::new(),
        };
        Ok(Built {
            bundles,
            lock_updates,
        })
    }

    /// Builds and checks a bundle only for its findings, and returns the paths of its files. It
    /// pins no images, so that it needs no network.
    pub(super) fn rehearse(
        &self,
        product: &mut BundleSpec,
        loaded: &[LoadedInput],
        report: &mut Report,
    ) -> Outcome<HashSet<String>> {
        let Some(own) = loaded.iter().find(|it| it.is(&product.input)) else {
            return Ok(HashSet::new());
        };
        let recipe = &mut product.recipe;
        let mut bundle = own.build(own.copy_objects(), recipe, &self.kustomize_dir, report)?;
        stamp(&mut bundle, recipe, &time_text(Timestamp::UNIX_EPOCH));
        report.extend(check::for_any_olm(&bundle));
        Ok(bundle.files.into_keys().collect())
    }

    /// Locks the output folders in sorted order, so that two concurrent runs cannot deadlock.
    pub fn lock_targets(&self) -> Vec<disk::TargetLock> {
        if self.action != Action::Write {
            return Vec::new();
        }
        let mut folders: Vec<_> = self.tasks().map(|task| task.output_dir).collect();
        folders.sort_by_cached_key(|folder| disk::real_path(folder).ok());
        folders.into_iter().filter_map(disk::lock_target).collect()
    }

    /// Reports unused `allow` entries. A shared entry is unused only if no variant needs it.
    fn check_allow_entries(&self, shared: &Policy, report: &mut Report) {
        if self.inputs().is_empty() {
            return;
        }
        for variant in self.tasks().filter_map(|task| task.variant) {
            report.check_allow_entries_of(variant, shared);
        }
        if self.other_folders.is_empty() {
            report.check_allow_entries();
        } else {
            report.check_allow_flags();
        }
    }

    /// Writes the planned files and the image lock files, and returns the paths that changed.
    pub fn write(
        &self,
        plans: &[Plan],
        lock_updates: &[LockUpdate],
    ) -> Result<Vec<PathBuf>, Finding> {
        if self.action == Action::Check {
            return Ok(Vec::new());
        }
        let mut changes = Changes::default();
        // Write the image locks first, so that a rerun after a crash pins the same digests.
        locks::add_to(&mut changes, lock_updates);
        for (task, plan) in self.tasks().zip(plans) {
            plan.add_to(&mut changes, &task.recipe.package);
        }
        changes.commit_and_list()
    }
}

fn nothing_to_generate() -> Finding {
    let cause = "neither the manifests nor the metadata are asked for";
    Code::Usage
        .at(Pos::NONE, cause)
        .help("pass `--manifests` or `--metadata`, or omit both flags to generate both")
}

/// Reads the env var `SOURCE_DATE_EPOCH`.
pub fn source_date_epoch() -> Result<Option<Timestamp>, Finding> {
    let value = std::env::var("SOURCE_DATE_EPOCH").unwrap_or_default();
    if value.is_empty() {
        return Ok(None);
    }

    let seconds = value.trim().parse().map_err(|_| invalid_epoch(&value))?;
    let time = Timestamp::from_second(seconds).map_err(|_| invalid_epoch(&value))?;
    Ok(Some(time))
}

fn invalid_epoch(value: &str) -> Finding {
    let cause = format!("`SOURCE_DATE_EPOCH={value}` is not a time");
    Code::InvalidSetting
        .at(Pos::NONE, cause)
        .help("set it to whole seconds since 1970, or unset it")
}
