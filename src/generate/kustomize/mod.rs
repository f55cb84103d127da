//! Runs `generate kustomize manifests`, which writes the base CSV and a kustomization for it.

mod kustomization;
mod prompt;

use std::path::{Path, PathBuf};

use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::kube::{Object, ObjectView};
use crate::model::olm::base::{set_owned_crds, tidied};
use crate::model::olm::csv::Csv;
use crate::model::olm::layout;
use crate::project::base::{self, EditableBase};
use crate::project::markers::{Packages, owned_crds};
use crate::project::scaffold::{Project, no_package};
use crate::text::source::Pos;
use crate::text::yaml;

#[derive(Debug)]
pub struct Job {
    pub package: Option<String>,
    pub apis_dir: Option<PathBuf>,
    pub input_dir: PathBuf,
    pub output_dir: PathBuf,
    /// Whether to prompt for the listing's fields. `None` prompts only if there is no base CSV yet.
    pub interactive: Option<bool>,
}

impl Job {
    /// Creates or updates the base CSV and its kustomization, and returns how many files changed.
    pub fn run(&self, report: &mut Report) -> Outcome<usize> {
        let project = Project::read(&mut report.sources)?;
        let package = self.package_name(&project)?;
        let existing = EditableBase::read(&self.output_dir, &package, report)?;
        let given = self.read_input_base(&package, report)?;

        // Start from the input folder's base CSV, or else from the one in the output folder.
        let source = given.as_ref().or(existing.as_ref());
        let mut csv = match source {
            Some(base) => base.csv.clone(),
            None => tidied(base::built_in(&package, report)?),
        };
        self.describe_apis(&mut csv, &project, report)?;
        report.stop_on_errors()?;

        if self.interactive.unwrap_or(source.is_none()) {
            prompt::ask_for_listing(&mut csv)?;
        }

        let content = match existing.as_ref().or(given.as_ref()) {
            Some(base) => base.edited(&csv, &package, report)?,
            None => yaml::write(&csv.node).into_bytes(),
        };
        report.stop_on_errors()?;

        Ok(self.write(&package, existing.as_ref(), &content)?)
    }

    fn package_name(&self, project: &Project) -> Result<String, Finding> {
        let name = project.package(&self.package).or_else(working_folder_name);
        let name = name.ok_or_else(no_package)?;
        layout::check_package(&name)?;
        Ok(name)
    }

    /// Reads the input folder's base CSV. `None` if it has none or is also the output folder.
    fn read_input_base(&self, package: &str, report: &mut Report) -> Outcome<Option<EditableBase>> {
        let input = disk::real_path(&self.input_dir).ok();
        let output = disk::real_path(&self.output_dir).ok();
        if input == output {
            return Ok(None);
        }
        EditableBase::read(&self.input_dir, package, report)
    }

    /// Updates the CSV's owned CRDs from the project's Go types and their markers.
    fn describe_apis(
        &self,
        csv: &mut Object,
        project: &Project,
        report: &mut Report,
    ) -> Outcome<()> {
        // A missing API folder is no error, since Helm and Ansible projects have no Go types.
        let Some(folder) = self.apis_dir.as_deref().or(usual_apis_dir()) else {
            return Ok(());
        };
        if !disk::exists(folder) {
            report.add(no_apis_dir(folder));
            return Ok(());
        }

        let packages = Packages::read(folder, report)?;
        let old: Vec<_> = Csv::assume(csv).owned_crds().iter().collect();
        let mut findings = Vec::new();
        let new = owned_crds(&packages, &project.kinds(), &old, &mut findings);

        set_owned_crds(csv, new);
        report.extend(findings);
        Ok(())
    }

    /// Writes the base CSV, replacing `existing`, and adds a kustomization if the folder has none.
    fn write(
        &self,
        package: &str,
        existing: Option<&EditableBase>,
        content: &[u8],
    ) -> Result<usize, Finding> {
        let base_path = format!("bases/{}", layout::csv_file_name(package));
        let old_content = existing.map(|base| base.original.bytes.as_slice());
        let kustomization = kustomization::new_text(&self.output_dir, &base_path);

        let mut changes = disk::Changes::default();
        changes.edit(self.output_dir.join(&base_path), old_content, content);
        if let Some(text) = &kustomization {
            let path = self.output_dir.join(kustomization::USUAL_NAME);
            changes.edit(path, None, text.as_bytes());
        }
        changes.commit()
    }
}

fn working_folder_name() -> Option<String> {
    let folder = std::env::current_dir().ok()?;
    Some(folder.file_name()?.to_string_lossy().to_lowercase())
}

fn usual_apis_dir() -> Option<&'static Path> {
    let folders = [Path::new("api"), Path::new("apis")];
    folders.into_iter().find(|folder| disk::is_folder(folder))
}

fn no_apis_dir(folder: &Path) -> Finding {
    let folder = folder.display();
    let cause = format!("`{folder}` does not exist, so no markers were read");
    Code::MarkerIgnored
        .at(Pos::NONE, cause)
        .help("correct `--apis-dir`")
}
