//! The files to write and remove for one bundle, or with `--check` to compare with the disk.

use std::path::{Path, PathBuf};

use super::compare;
use super::destination::Destination;
use crate::disk::Changes;
use crate::finding::{Code, Finding, Report, count};
use crate::model::olm::bundle::Files;
use crate::model::olm::layout;
use crate::text::source::Pos;

#[derive(Debug)]
pub struct Plan<'a> {
    /// The bundle's folder. The paths in `files` and `removed` are relative to it.
    folder: &'a Path,
    dockerfile_path: &'a Path,
    pub files: Files,
    pub dockerfile: Option<String>,
    pub removed: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(to: &'a Destination) -> Plan<'a> {
        Plan {
            folder: &to.folder,
            dockerfile_path: &to.dockerfile,
            files: Files::new(),
            dockerfile: None,
            removed: Vec::new(),
        }
    }

    pub fn file_count(&self) -> usize {
        self.files.len() + usize::from(self.dockerfile.is_some())
    }

    /// Whether writing the planned files and the files in `more` would leave the bundle unchanged.
    pub fn changes_nothing_with(&self, more: &Files) -> bool {
        let mut files = more.iter().chain(&self.files);
        self.removed.is_empty()
            && files.all(|(path, new)| compare::is_up_to_date(&self.folder.join(path), new))
    }

    /// Returns a diff for each file that would change. Any diff also adds a `bundle-drift` finding.
    pub fn check(&self, report: &mut Report) -> Vec<String> {
        let paths: Vec<_> = self.files.keys().collect();
        let mut changes = Changes::default();
        self.add_in_order(&paths, &mut changes);
        let diffs = compare::diffs(&changes);
        if !diffs.is_empty() {
            report.add(drift(self.folder, diffs.len()));
        }
        diffs
    }

    pub fn add_to<'b>(&'b self, changes: &mut Changes<'b>, package: &str) {
        if self.file_count() == 0 {
            return;
        }

        // Write the CSV first. Otherwise a rerun after a crash could find all other files up to
        // date, and wrongly keep the old `createdAt`.
        let csv_path = layout::csv_path(package);
        let mut paths: Vec<_> = self.files.keys().collect();
        paths.sort_by_key(|path| **path != csv_path);
        self.add_in_order(&paths, changes);
    }

    /// Reports each pruned file, and returns how many paths in `changed` belong to this bundle.
    pub fn report_written(&self, changed: &[PathBuf], report: &mut Report) -> usize {
        for path in &self.removed {
            report.add(pruned(&self.folder.join(path)));
        }
        let is_own =
            |path: &&PathBuf| path.starts_with(self.folder) || *path == self.dockerfile_path;
        changed.iter().filter(is_own).count()
    }

    /// Adds to `changes` the files in the given order, then the Dockerfile, then the removals.
    fn add_in_order<'b>(&'b self, order: &[&String], changes: &mut Changes<'b>) {
        for &path in order {
            changes.write(self.folder.join(path), &self.files[path]);
        }
        if let Some(text) = &self.dockerfile {
            changes.write(self.dockerfile_path.into(), text.as_bytes());
        }
        for path in &self.removed {
            changes.remove(self.folder.join(path));
        }
    }
}

fn drift(folder: &Path, changed: usize) -> Finding {
    let folder = folder.display();
    let files = count(changed, "file");
    let cause = format!("the bundle in `{folder}` is out of date: {files} would change");
    Code::BundleDrift
        .at(Pos::NONE, cause)
        .help("run the same command without `--check`, and commit the result")
}

fn pruned(file: &Path) -> Finding {
    let cause = format!("`{}` is removed: it is no longer generated", file.display());
    Code::Changed.at(Pos::NONE, cause)
}
