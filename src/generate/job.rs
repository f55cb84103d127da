//! One run of `generate bundle` against the disk.

use std::path::PathBuf;

use jiff::Timestamp;

use super::build::{build, stamp, time_text};
use super::output::{compare, overwrite, stale};
use super::{Input, Recipe, input, pin};
use crate::check;
use crate::disk::{self, Changes};
use crate::finding::{Finding, Outcome, Report, count, say};
use crate::model::kube::Kind;
use crate::model::olm::bundle::{Bundle, Files};
use crate::model::olm::layout::{self, ANNOTATIONS, DEPENDENCIES, DOCKERFILE, SCORECARD};
use crate::oci::registry::Transport;
use crate::text::source::Pos;
use crate::text::yaml;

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
    pub printed: String,
    pub files: usize,
    pub changed: usize,
}

impl Job {
    pub fn run(&self, report: &mut Report) -> Outcome<Done> {
        if self.input.is_none() && !self.metadata {
            return Err(say::nothing_to_generate(Pos::NONE).into());
        }
        let fixed_time = source_date_epoch()?.filter(|_| self.action != Action::Check);
        let mut bundle = self
            .input
            .as_ref()
            .map(|input| self.build(input, report))
            .transpose()?;
        // Not before the input is read, since another run may be what writes it.
        let _turn = if self.action == Action::Write {
            disk::take_turn(&self.output_dir)
        } else {
            None
        };
        let has_scorecard = bundle
            .as_ref()
            .is_some_and(|bundle| bundle.files.contains_key(SCORECARD));
        let (mut files, dockerfile) = self.metadata_files(has_scorecard, report)?;
        let (mut done, mut removed) = (Done::default(), Vec::new());
        if dockerfile.is_some()
            && !files.contains_key(DEPENDENCIES)
            && overwrite::is_ours(&self.output_dir.join(DEPENDENCIES))
        {
            removed.push(DEPENDENCIES.to_owned());
        }
        if let Some(bundle) = &mut bundle {
            if self.action != Action::Print {
                removed.extend(stale::to_prune(
                    &self.output_dir,
                    bundle,
                    &self.recipe.package,
                    &self.recipe.config,
                    report,
                ));
            }
            self.date(bundle, &files, !removed.is_empty(), fixed_time);
            report.extend(check::for_any_olm(bundle));
            if self.action == Action::Print {
                done.printed = stream(bundle);
            } else {
                files.append(&mut bundle.files);
            }
        }
        report.stop_on_errors()?;
        let changes = self.changes(&files, dockerfile.as_deref(), &removed);
        done.files = files.len() + usize::from(dockerfile.is_some());
        if self.action == Action::Check {
            let diffs = compare::diffs(&changes);
            (done.changed, done.printed) = (diffs.len(), diffs.concat());
            report.extend((done.changed > 0).then(|| {
                say::drift(
                    Pos::NONE,
                    self.output_dir.display(),
                    count(done.changed, "file"),
                )
            }));
        } else if done.files > 0 {
            done.changed = changes.commit()?;
            report.extend(
                removed
                    .iter()
                    .map(|path| say::pruned(Pos::NONE, self.output_dir.join(path).display())),
            );
        }
        // Only the command runs a job. Its process ends next, and freeing a large tree node by node takes a tenth of a run.
        std::mem::forget(bundle);
        Ok(done)
    }

    fn changes<'a>(
        &self,
        files: &'a Files,
        dockerfile: Option<&'a str>,
        removed: &[String],
    ) -> Changes<'a> {
        let csv_path = layout::csv_path(&self.recipe.package);
        let mut files: Vec<_> = files.iter().collect();
        // Otherwise the run after a kill could find all else in place, and keep the old `createdAt`.
        if self.action != Action::Check {
            files.sort_by_key(|(path, _)| **path != csv_path);
        }
        let mut changes = Changes::default();
        for (path, content) in files {
            changes.write(self.output_dir.join(path), content);
        }
        if let Some(text) = dockerfile {
            changes.write(DOCKERFILE.into(), text.as_bytes());
        }
        for path in removed {
            changes.remove(self.output_dir.join(path));
        }
        changes
    }

    fn build(&self, input: &Input, report: &mut Report) -> Outcome<Bundle> {
        let mut objects = input.read(&self.output_dir, report)?;
        input::add_base(
            &mut objects,
            &self.kustomize_dir,
            &self.recipe.package,
            report,
        )?;
        build(objects, &self.recipe, report)
            .and_then(|bundle| pinned(bundle, &self.recipe, self.transport, report))
    }

    /// `annotations.yaml` and the Dockerfile, if this run writes them.
    fn metadata_files(
        &self,
        has_scorecard: bool,
        report: &mut Report,
    ) -> Outcome<(Files, Option<String>)> {
        let annotations_path = self.output_dir.join(ANNOTATIONS);
        if !self.metadata || (!self.overwrite && annotations_path.exists()) {
            return Ok((Files::new(), None));
        }
        let folder = self
            .output_dir
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        let (files, dockerfile) = self.recipe.metadata(
            has_scorecard || self.output_dir.join(SCORECARD).exists(),
            &folder,
        )?;
        overwrite::report(&self.output_dir, &files, &dockerfile, report)?;
        Ok((files, Some(dockerfile)))
    }

    /// Sets `createdAt`, which keeps its old value while nothing else changes.
    fn date(
        &self,
        bundle: &mut Bundle,
        metadata: &Files,
        prunes: bool,
        fixed_time: Option<Timestamp>,
    ) {
        let package = &self.recipe.package;
        let old_csv = compare::text_on_disk(&self.output_dir.join(layout::csv_path(package)));
        if let Some(old_time) = old_csv
            .as_deref()
            .and_then(compare::created_at)
            .filter(|_| fixed_time.is_none())
        {
            stamp(bundle, package, &old_time);
            let is_same = |(path, new): (&String, &Vec<u8>)| {
                compare::says_the_same(&self.output_dir.join(path), new)
            };
            if self.action == Action::Check
                || (!prunes && bundle.files.iter().chain(metadata).all(is_same))
            {
                return;
            }
        }
        stamp(
            bundle,
            package,
            &time_text(fixed_time.unwrap_or_else(Timestamp::now)),
        );
    }
}

/// The one step of generating that may need the network.
pub fn pinned(
    mut bundle: Bundle,
    recipe: &Recipe,
    transport: Transport,
    report: &mut Report,
) -> Outcome<Bundle> {
    if recipe.config.use_image_digests {
        pin::pin(&mut bundle.csv, transport, report)?;
    }
    Ok(bundle)
}

fn source_date_epoch() -> Result<Option<Timestamp>, Finding> {
    let value = std::env::var("SOURCE_DATE_EPOCH")
        .ok()
        .filter(|value| !value.is_empty());
    let parse = |value: String| {
        let time = value
            .trim()
            .parse()
            .ok()
            .and_then(|seconds| Timestamp::from_second(seconds).ok());
        time.ok_or_else(|| say::invalid_epoch(Pos::NONE, value))
    };
    value.map(parse).transpose()
}

/// The manifests as one stream, in operator-sdk's order.
fn stream(bundle: &Bundle) -> String {
    let mut objects: Vec<_> = bundle.manifests.iter().collect();
    objects.sort_by_key(|object| {
        use Kind::*;
        let order = [
            Crd,
            Service,
            Other,
            Role,
            ClusterRole,
            RoleBinding,
            ClusterRoleBinding,
            ServiceAccount,
        ];
        (
            order
                .iter()
                .position(|kind| *kind == object.kind)
                .unwrap_or(2),
            object.kind == Crd && object.version() != "v1",
        )
    });
    [&*bundle.csv]
        .into_iter()
        .chain(objects)
        .map(|object| format!("\n---\n{}", yaml::write(object).trim()))
        .collect()
}
