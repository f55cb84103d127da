//! Finds a release's folder in an OperatorHub checkout, and checks what the folder already holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::disk::{self, Changes};
use crate::finding::{Code, Finding, Outcome, Report, list};
use crate::model::olm::bundle::{Bundle, Files};
use crate::model::operatorhub::bundle_outline::BundleOutline;
use crate::store::bundle::folder::{self, is_stray};
use crate::store::bundle::load::Purpose;
use crate::store::operatorhub::{Checkout, Releases, csv_file, is_csv_file};

#[derive(Debug)]
pub struct Destination {
    pub package_folder: String,
    pub release_folder: String,
    pub package_path: PathBuf,
    /// Whether the bundle was read from this destination folder, so that nothing needs copying.
    pub is_in_place: bool,
}

impl Destination {
    pub fn find(path: &Path, bundle: &Bundle, checkout: &Checkout) -> Result<Destination, Finding> {
        let place = checkout.place_of(path);
        let is_in_place = place.is_some();
        let (package_folder, release_folder) = match place {
            Some(folders) => folders,
            None => (checkout.folder_of(package_of(bundle)?), version_of(bundle)?),
        };
        Ok(Destination {
            package_path: checkout.package_path(&package_folder),
            package_folder,
            release_folder,
            is_in_place,
        })
    }

    pub fn path(&self) -> PathBuf {
        self.package_path.join(&self.release_folder)
    }

    /// Whether the checkout already has this release. Fails if its copy there has other content.
    pub fn is_released(
        &self,
        bundle: &Bundle,
        release: &BundleOutline,
        others: &Releases,
        report: &mut Report,
    ) -> Outcome<bool> {
        if self.is_in_place {
            return Ok(true);
        }
        if let Some(twin) = others.read.iter().find(|it| it.name() == release.name()) {
            return Err(name_taken(release, twin).into());
        }
        let path = self.path();
        if !disk::exists(&path) {
            return Ok(false);
        }

        let mut present = folder::read(&path, Purpose::Read, report)?;
        present.retain(|file, _| !is_stray(file));
        // The CSV is written last, so a folder without a CSV was left by an interrupted run.
        let is_finished = csv_file(&path).is_some();
        let mut files: BTreeSet<_> = present.keys().collect();
        if is_finished {
            files.extend(bundle.files.keys());
        }
        files.retain(|file| present.get(*file) != bundle.files.get(*file));
        if files.is_empty() {
            return Ok(is_finished);
        }
        Err(self.other_content(bundle, files).into())
    }

    pub fn other_content(
        &self,
        bundle: &Bundle,
        files: impl IntoIterator<Item: std::fmt::Display>,
    ) -> Finding {
        let cause = format!(
            "`{}` holds this version already, and differs in {}",
            self.path().display(),
            list(files)
        );
        let fix = "raise the version, since a release cannot be changed; if it was never merged, \
                   delete that folder";
        Code::AlreadyReleased
            .at(bundle.csv().version_text(), cause)
            .help(fix)
    }

    pub fn plan<'a>(&self, files: &'a Files, changes: &mut Changes<'a>) {
        let mut files: Vec<_> = files.iter().collect();
        files.sort_by_key(|(file, _)| is_csv_file(Path::new(file)));
        for (file, content) in files {
            changes.edit(self.path().join(file), None, content);
        }
    }
}

/// Returns the bundle's package name, if it is safe to use as a folder name and in a git branch.
fn package_of(bundle: &Bundle) -> Result<&str, Finding> {
    let package = bundle.metadata.package();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    if package.starts_with(|c: char| c.is_ascii_alphanumeric()) && package.chars().all(is_plain) {
        return Ok(package);
    }
    let cause = match package {
        "" => "the bundle names no package, so it has no folder to go to".to_owned(),
        _ => format!("package `{package}` cannot name a folder of the repository"),
    };
    let fix = "generate the bundle with a `--package` of letters, digits and hyphens";
    Err(Code::SubmissionUnclear
        .at(bundle.metadata.package_text(), cause)
        .help(fix))
}

fn version_of(bundle: &Bundle) -> Result<String, Finding> {
    let csv = bundle.csv();
    let version = csv.version().ok_or_else(|| {
        let cause = "the CSV has no semantic `spec.version` to name its folder by";
        let fix = "generate the bundle with a `--version` such as `1.2.3`";
        Code::SubmissionUnclear
            .at(csv.version_text(), cause)
            .help(fix)
    })?;
    Ok(version.to_string())
}

fn name_taken(release: &BundleOutline, twin: &BundleOutline) -> Finding {
    let cause = format!(
        "`{}` is released already, in folder `{}`",
        release.name(),
        twin.folder
    );
    Code::AlreadyReleased
        .at(release.csv(), cause)
        .help("raise the version, in the CSV's name too")
        .other_at(twin.csv())
}
