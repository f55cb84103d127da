//! `generate kustomize manifests`: the base CSV and the kustomization that includes it.

mod prompt;

use std::path::{Path, PathBuf};

use minijinja::context;

use crate::disk;
use crate::finding::{Outcome, Report, say};
use crate::model::kube::Object;
use crate::model::olm::layout;
use crate::project::base;
use crate::project::base::EditableBase;
use crate::project::markers::{self, Packages};
use crate::project::scaffold::Project;
use crate::text::source::Pos;
use crate::text::{template, yaml};

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

#[derive(Debug)]
pub struct Job {
    pub package: Option<String>,
    pub apis_dir: Option<PathBuf>,
    pub input_dir: PathBuf,
    pub output_dir: PathBuf,
    /// `None` to ask only when there is no base yet.
    pub interactive: Option<bool>,
}

impl Job {
    /// Returns how many files changed.
    pub fn run(&self, report: &mut Report) -> Outcome<usize> {
        let project = Project::read(&mut report.sources)?;
        let folder_name = || {
            Some(
                std::env::current_dir()
                    .ok()?
                    .file_name()?
                    .to_string_lossy()
                    .to_lowercase(),
            )
        };
        let package = project
            .package(&self.package)
            .or_else(folder_name)
            .ok_or_else(|| say::no_package(Pos::NONE))?;
        layout::check_package(&package)?;

        let existing = EditableBase::read(&self.output_dir, &package, report)?;
        let is_in_place =
            disk::real_path(&self.input_dir).ok() == disk::real_path(&self.output_dir).ok();
        let given = if is_in_place {
            None
        } else {
            EditableBase::read(&self.input_dir, &package, report)?
        };
        // With no base to read, the one that would be overwritten is the author's.
        let source = given.as_ref().or(existing.as_ref());
        let mut csv = match source {
            Some(file) => file.csv.clone(),
            None => base::tidied(base::built_in(&package, report)?),
        };
        self.describe_apis(&mut csv, &project, report)?;
        report.stop_on_errors()?;
        if self.interactive.unwrap_or(source.is_none()) {
            prompt::ask(&mut csv)?;
        }

        let content = match existing.as_ref().or(given.as_ref()) {
            Some(file) => file.edited(&csv, &package, report)?,
            None => yaml::write(&csv).into_bytes(),
        };
        report.stop_on_errors()?;
        let base_path = format!("bases/{}", base::file_name(&package));
        let kustomization = self.kustomization(&base_path);
        let mut changes = disk::Changes::default();
        let old = existing.as_ref().map(|file| file.original.bytes.as_slice());
        changes.edit(self.output_dir.join(&base_path), old, &content);
        if let Some(text) = &kustomization {
            changes.edit(
                self.output_dir.join(KUSTOMIZATIONS[0]),
                None,
                text.as_bytes(),
            );
        }
        Ok(changes.commit()?)
    }

    fn describe_apis(
        &self,
        csv: &mut Object,
        project: &Project,
        report: &mut Report,
    ) -> Outcome<()> {
        let usual = ["api", "apis"]
            .map(Path::new)
            .into_iter()
            .find(|folder| folder.is_dir());
        // Helm and Ansible projects have no Go types.
        let Some(folder) = self.apis_dir.as_deref().or(usual) else {
            return Ok(());
        };
        if !folder.exists() {
            report.add(say::no_apis_dir(Pos::NONE, folder.display()));
            return Ok(());
        }
        let packages = Packages::read(folder, report)?;
        let (apis, mut findings): (Vec<_>, _) = (project.apis().collect(), Vec::new());
        let owned = markers::owned(
            &packages,
            &apis,
            csv.at("spec.customresourcedefinitions.owned").items(),
            &mut findings,
        );
        csv.node
            .make("spec.customresourcedefinitions")
            .set_or_remove("owned", owned);
        report.extend(findings);
        Ok(())
    }

    /// A new kustomization. One that exists is the author's.
    fn kustomization(&self, base_path: &str) -> Option<String> {
        if KUSTOMIZATIONS
            .iter()
            .any(|name| self.output_dir.join(name).exists())
        {
            return None;
        }
        let parent = self.output_dir.parent().unwrap_or(Path::new(""));
        let siblings = ["default", "samples", "scorecard"]
            .into_iter()
            .filter(|name| parent.join(name).is_dir());
        let resources: Vec<_> = [yaml::inline(base_path)]
            .into_iter()
            .chain(siblings.map(|name| format!("../{name}")))
            .collect();
        Some(template::fill(
            include_str!("../../../templates/kustomization.yaml"),
            context! { resources },
        ))
    }
}
