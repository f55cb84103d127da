//! Plans the files of one bundle of a job, and sums up what became of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::build::{stamp, time_text};
use super::output::destination::Destination;
use super::output::plan::Plan;
use super::output::{compare, overwrite, stale, stream};
use super::previous::replace_previous;
use super::{Action, BundleSummary, Job, Recipe};
use crate::finding::{Outcome, Report, Variant};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::{self, ANNOTATIONS, DEPENDENCIES, SCORECARD};
use crate::model::olm::written;
use crate::{check, disk};

pub struct Task<'a> {
    pub(super) job: &'a Job,
    pub variant: Option<&'a Variant>,
    pub recipe: &'a Recipe,
    pub destination: &'a Destination,
    pub(super) output_dir: &'a Path,
    pub(super) unfixed_files: &'a HashSet<String>,
}

impl<'a> Task<'a> {
    /// Plans the files and checks the bundle. Unless printing, moves its files into the plan.
    pub(super) fn plan_and_check(
        &self,
        bundle: Option<&mut Bundle>,
        report: &mut Report,
    ) -> Outcome<Plan<'a>> {
        let Some(bundle) = bundle else {
            return self.plan_metadata(None, report);
        };
        replace_previous(bundle, &self.recipe.config, report)?;
        let mut plan = self.plan(bundle, report)?;
        report.extend(check::for_any_olm(bundle));

        if self.job.action != Action::Print {
            plan.files.append(&mut bundle.files);
        }
        Ok(plan)
    }

    /// Plans the metadata and the pruning, and sets `createdAt`. The manifests stay in `bundle`.
    pub fn plan(&self, bundle: &mut Bundle, report: &mut Report) -> Outcome<Plan<'a>> {
        let mut plan = self.plan_metadata(Some(bundle), report)?;
        if self.job.action != Action::Print {
            let unfixed = self.unfixed_files;
            let pruned = stale::to_prune(self.output_dir, bundle, self.recipe, unfixed, report);
            plan.removed.extend(pruned);
        }
        self.set_created_at(bundle, &plan);
        Ok(plan)
    }

    /// Starts a plan with the `metadata/` files and the Dockerfile, if this run writes them.
    fn plan_metadata(&self, bundle: Option<&Bundle>, report: &mut Report) -> Outcome<Plan<'a>> {
        let mut plan = Plan::new(self.destination);
        if !self.writes_metadata() {
            return Ok(plan);
        }

        let has_scorecard = bundle.is_some_and(|bundle| bundle.files.contains_key(SCORECARD))
            || disk::exists(self.output_dir.join(SCORECARD));
        self.destination.check_dockerfile()?;
        let folder = self.destination.copy_source(report);
        let mut metadata = self.recipe.metadata(has_scorecard, &folder)?;
        if !self.job.overwrite {
            overwrite::spare_handwritten(self.destination, &mut metadata, report);
        }
        overwrite::report_losses(self.destination, &metadata, report)?;

        if !metadata.files.contains_key(DEPENDENCIES)
            && overwrite::has_our_dependencies(self.output_dir)
        {
            plan.removed.push(DEPENDENCIES.to_owned());
        }
        plan.files.extend(metadata.files);
        plan.dockerfile = metadata.dockerfile;
        Ok(plan)
    }

    fn writes_metadata(&self) -> bool {
        self.job.metadata
            && (self.job.overwrite || !disk::exists(self.output_dir.join(ANNOTATIONS)))
    }

    /// Sets the CSV's `createdAt`. `--check` keeps the old value. Otherwise it is `fixed_time` if
    /// given, or else the old value if no file changes, or else the current time.
    fn set_created_at(&self, bundle: &mut Bundle, plan: &Plan) {
        let is_check = self.job.action == Action::Check;
        if let Some(time) = self.job.fixed_time
            && !is_check
        {
            stamp(bundle, self.recipe, &time_text(time));
            return;
        }

        if let Some(old_time) = self.old_created_at() {
            stamp(bundle, self.recipe, &old_time);
            if is_check || plan.changes_nothing_with(&bundle.files) {
                return;
            }
        }
        stamp(bundle, self.recipe, &time_text(Timestamp::now()));
    }

    fn old_created_at(&self) -> Option<String> {
        let path = self.output_dir.join(layout::csv_path(&self.recipe.package));
        written::created_at(&compare::text_on_disk(&path)?)
    }

    pub(super) fn conclude(
        &self,
        plan: &Plan,
        bundle: Option<&Bundle>,
        changed: &[PathBuf],
        report: &mut Report,
    ) -> BundleSummary {
        let mut summary = BundleSummary {
            files: plan.file_count(),
            unanswered_claims: bundle
                .map(|it| it.csv().unanswered_claims())
                .unwrap_or_default(),
            ..BundleSummary::default()
        };
        if self.job.action == Action::Check {
            let diffs = plan.check(report);
            summary.changed = diffs.len();
            summary.printed = diffs.concat();
        } else {
            summary.changed = plan.report_written(changed, report);
        }

        if self.job.action == Action::Print
            && let Some(bundle) = bundle
        {
            summary.printed = stream::manifests(bundle);
        }
        summary
    }
}
