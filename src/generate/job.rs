//! One run of `generate bundle` against the disk.

use std::path::PathBuf;

use jiff::Timestamp;

use super::build::{build, stamp, time_text};
use super::output::plan::Plan;
use super::output::{compare, overwrite, stale, stream};
use super::{Input, Recipe, input, pin};
use crate::check;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{self, ANNOTATIONS, DEPENDENCIES, SCORECARD};
use crate::model::olm::written;
use crate::oci::registry::Transport;
use crate::text::source::Pos;

#[derive(Debug)]
pub struct Job {
    pub recipe: Recipe,
    /// `None` to leave the manifests alone.
    pub input: Option<Input>,
    pub kustomize_dir: PathBuf,
    pub output_dir: PathBuf,
    pub metadata: bool,
    /// Whether existing metadata is replaced.
    pub overwrite: bool,
    pub action: Action,
    pub transport: Transport,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Write,
    /// Print the manifests; only metadata goes to disk.
    Print,
    /// Print what writing would change, and fail if that is anything.
    Check,
}

#[derive(Debug, Default)]
pub struct Done {
    /// The manifests, or the diffs of a check.
    pub printed: String,
    pub files: usize,
    pub changed: usize,
}

impl Job {
    pub fn run(&self, report: &mut Report) -> Outcome<Done> {
        if self.input.is_none() && !self.metadata {
            return Err(nothing_to_generate().into());
        }
        let fixed_time = source_date_epoch()?;
        let mut bundle = self.build(report)?;

        // Not before the input is read, since another run may be what writes it.
        let _turn = match self.action {
            Action::Write => disk::take_turn(&self.output_dir),
            Action::Print | Action::Check => None,
        };

        let mut plan = Plan::new(&self.output_dir);
        self.plan_metadata(bundle.as_ref(), &mut plan, report)?;
        if let Some(bundle) = &mut bundle {
            self.plan_manifests(bundle, fixed_time, &mut plan, report);
            report.check_allow_entries();
        }
        report.stop_on_errors()?;
        let done = self.carry_out(&plan, bundle.as_ref(), report)?;

        // Only the command runs a job. Its process ends next, and freeing a large tree node by
        // node takes a tenth of a run.
        std::mem::forget(bundle);
        Ok(done)
    }

    /// `None` for a run that leaves the manifests alone.
    fn build(&self, report: &mut Report) -> Outcome<Option<Bundle>> {
        let Some(input) = &self.input else {
            return Ok(None);
        };
        let package = &self.recipe.package;
        let mut objects = input.read(&self.output_dir, report)?;
        input::add_base(&mut objects, &self.kustomize_dir, package, report)?;

        let bundle = build(objects, &self.recipe, report)?;
        let bundle = pinned(bundle, &self.recipe, self.transport, report)?;
        Ok(Some(bundle))
    }

    /// Adds the files of `metadata/` and the Dockerfile, if this run writes them.
    fn plan_metadata(
        &self,
        bundle: Option<&Bundle>,
        plan: &mut Plan,
        report: &mut Report,
    ) -> Outcome<()> {
        if !self.writes_metadata() {
            return Ok(());
        }

        let has_scorecard = bundle.is_some_and(|bundle| bundle.files.contains_key(SCORECARD))
            || disk::exists(self.output_dir.join(SCORECARD));
        let folder = self.output_dir.to_string_lossy();
        let folder = folder.replace(std::path::MAIN_SEPARATOR, "/");
        let metadata = self.recipe.metadata(has_scorecard, &folder)?;
        overwrite::report_losses(&self.output_dir, &metadata, report)?;

        if !metadata.files.contains_key(DEPENDENCIES)
            && overwrite::has_our_dependencies(&self.output_dir)
        {
            plan.removed.push(DEPENDENCIES.to_owned());
        }
        plan.files.extend(metadata.files);
        plan.dockerfile = Some(metadata.dockerfile);
        Ok(())
    }

    fn writes_metadata(&self) -> bool {
        self.metadata && (self.overwrite || !disk::exists(self.output_dir.join(ANNOTATIONS)))
    }

    /// Dates and checks the bundle. Unless it is printed, its files move to the plan.
    fn plan_manifests(
        &self,
        bundle: &mut Bundle,
        fixed_time: Option<Timestamp>,
        plan: &mut Plan,
        report: &mut Report,
    ) {
        let goes_to_disk = self.action != Action::Print;
        if goes_to_disk {
            let pruned = stale::to_prune(&self.output_dir, bundle, &self.recipe, report);
            plan.removed.extend(pruned);
        }

        self.set_created_at(bundle, plan, fixed_time);
        report.extend(check::for_any_olm(bundle));

        if goes_to_disk {
            plan.files.append(&mut bundle.files);
        }
    }

    /// `createdAt` keeps its old value while nothing else changes, and always in a check.
    fn set_created_at(&self, bundle: &mut Bundle, plan: &Plan, fixed_time: Option<Timestamp>) {
        let package = &self.recipe.package;
        let is_check = self.action == Action::Check;
        if let Some(time) = fixed_time
            && !is_check
        {
            stamp(bundle, package, &time_text(time));
            return;
        }

        if let Some(old_time) = self.old_created_at() {
            stamp(bundle, package, &old_time);
            if is_check || plan.changes_nothing_with(&bundle.files) {
                return;
            }
        }
        stamp(bundle, package, &time_text(Timestamp::now()));
    }

    fn old_created_at(&self) -> Option<String> {
        let path = self.output_dir.join(layout::csv_path(&self.recipe.package));
        written::created_at(&compare::text_on_disk(&path)?)
    }

    fn carry_out(
        &self,
        plan: &Plan,
        bundle: Option<&Bundle>,
        report: &mut Report,
    ) -> Outcome<Done> {
        let mut done = Done {
            files: plan.file_count(),
            ..Done::default()
        };
        if self.action == Action::Check {
            let diffs = plan.check(report);
            done.changed = diffs.len();
            done.printed = diffs.concat();
        } else {
            done.changed = plan.write(&self.recipe.package, report)?;
        }

        if self.action == Action::Print
            && let Some(bundle) = bundle
        {
            done.printed = stream::manifests(bundle);
        }
        Ok(done)
    }
}

fn nothing_to_generate() -> Finding {
    let cause = "neither the manifests nor the metadata are asked for";
    Code::Usage
        .at(Pos::NONE, cause)
        .help("pass `--manifests` or `--metadata`, or neither for both")
}

/// The one step of generating that may need the network.
pub fn pinned(
    mut bundle: Bundle,
    recipe: &Recipe,
    transport: Transport,
    report: &mut Report,
) -> Outcome<Bundle> {
    if recipe.config.use_image_digests {
        pin::pin(&mut bundle.draft, transport, report)?;
    }
    Ok(bundle)
}

fn source_date_epoch() -> Result<Option<Timestamp>, Finding> {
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
