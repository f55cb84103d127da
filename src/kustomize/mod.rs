//! `generate kustomize manifests`: the base CSV and the kustomization that includes it.

mod prompt;
mod splice;

use std::path::{Path, PathBuf};

use minijinja::context;

use crate::bundle::layout;
use crate::csv::base;
use crate::finding::{Outcome, Report, say};
use crate::manifest::Object;
use crate::markers::{self, Packages};
use crate::project::Project;
use crate::source::Pos;
use crate::{disk, template, yaml};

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
        let folder_name = || Some(std::env::current_dir().ok()?.file_name()?.to_string_lossy().to_lowercase());
        let package = project.package(&self.package).or_else(folder_name).ok_or_else(|| say::no_package(Pos::NONE))?;
        layout::check_package(&package)?;

        // With no base to read, the one that would be overwritten is the author's.
        let has_base = |folder: &&PathBuf| base::path(folder, &package).exists();
        let source = [&self.input_dir, &self.output_dir].into_iter().find(has_base);
        let start = source.map(|folder| disk::read(&base::path(folder, &package), &mut report.sources)).transpose()?;
        let old = base::tidied(match start {
            Some(start) => base::read(start, &package, report)?.0,
            None => base::built_in(&package, report)?,
        });
        let mut new = old.clone();
        self.describe_apis(&mut new, &project, report)?;
        report.stop_on_errors()?;
        let asked = self.interactive.unwrap_or(start.is_none()) && prompt::ask(&mut new)?;

        let kept = start
            .filter(|_| !asked)
            .and_then(|start| splice::owned(report.sources.text_from(start), start, &old, &new));
        let is_same_file = source == Some(&self.output_dir);
        let comment = start
            .filter(|_| kept.is_none() && is_same_file)
            .and_then(|start| Some(start + yaml::comment_in(report.sources.text_from(start))?));
        report.extend(comment.filter(|_| new.node != old.node).map(say::comments_lost));
        let (base_path, text) =
            (format!("bases/{}", base::file_name(&package)), kept.unwrap_or_else(|| yaml::write(&new)));
        let kustomization = self.kustomization(&base_path);
        let mut changes = disk::Changes::default();
        if !is_same_file || new.node != old.node {
            changes.write(self.output_dir.join(&base_path), text.as_bytes());
        }
        if let Some(text) = &kustomization {
            changes.edit(self.output_dir.join(KUSTOMIZATIONS[0]), None, text.as_bytes());
        }
        Ok(changes.commit()?)
    }

    fn describe_apis(&self, csv: &mut Object, project: &Project, report: &mut Report) -> Outcome<()> {
        let usual = ["api", "apis"].map(Path::new).into_iter().find(|folder| folder.is_dir());
        // Helm and Ansible projects have no Go types.
        let Some(folder) = self.apis_dir.as_deref().or(usual) else { return Ok(()) };
        if !folder.exists() {
            report.add(say::no_apis_dir(Pos::NONE, folder.display()));
            return Ok(());
        }
        let packages = Packages::read(folder, report)?;
        let (apis, mut findings): (Vec<_>, _) = (project.apis().collect(), Vec::new());
        let owned =
            markers::owned(&packages, &apis, csv.at("spec.customresourcedefinitions.owned").items(), &mut findings);
        csv.node.make("spec.customresourcedefinitions").set_or_remove("owned", owned);
        report.extend(findings);
        Ok(())
    }

    /// A new kustomization. One that exists is the author's.
    fn kustomization(&self, base_path: &str) -> Option<String> {
        if KUSTOMIZATIONS.iter().any(|name| self.output_dir.join(name).exists()) {
            return None;
        }
        let parent = self.output_dir.parent().unwrap_or(Path::new(""));
        let siblings = ["default", "samples", "scorecard"].into_iter().filter(|name| parent.join(name).is_dir());
        let resources: Vec<_> =
            [yaml::inline(base_path)].into_iter().chain(siblings.map(|name| format!("../{name}"))).collect();
        Some(template::fill(include_str!("../../templates/kustomization.yaml"), context! { resources }))
    }
}
