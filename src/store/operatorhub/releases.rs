//! Reads an outline of each release in a package's folder of an OperatorHub repository.

use std::path::{Path, PathBuf};

use super::{by_either_name, folders_in};
use crate::finding::{Code, Finding, Report};
use crate::model::kube;
use crate::model::olm::bundle::Metadata;
use crate::model::olm::layout::{ANNOTATIONS, MANIFESTS};
use crate::model::olm::metadata_file::MetadataFile;
use crate::model::operatorhub::bundle_outline::BundleOutline;
use crate::text::source::{Pos, Sources};
use crate::{disk, parallel};

/// How many releases are read per batch, which limits how many full CSVs are in memory at once.
const BATCH: usize = 16;

#[derive(Debug, Default)]
pub struct Releases {
    pub read: Vec<BundleOutline>,
    /// One finding for each release that could not be read.
    pub unreadable: Vec<Finding>,
    /// The name and place of each other folder, such as a release in the old package format.
    pub not_bundles: Vec<(String, Pos)>,
}

impl Releases {
    pub fn is_empty(&self) -> bool {
        self.read.is_empty() && self.unreadable.is_empty()
    }

    pub fn channels(&self) -> Vec<String> {
        let channels = self.read.iter().flat_map(|it| it.metadata.channels());
        channels.map(str::to_owned).collect()
    }
}

/// Reads all releases in a package's folder, apart from the one in the subfolder named `except`.
pub fn read_releases(package: &Path, except: &str, sources: &mut Sources) -> Releases {
    let mut all = folders_in(package);
    all.retain(|it| disk::name_of(it) != except);
    let (folders, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| is_release(it));

    let mut releases = Releases::default();
    for folder in others {
        let name = disk::name_of(&folder);
        if !disk::is_hidden(&name) {
            let place = sources.mention(folder.to_string_lossy());
            releases.not_bundles.push((name.into_owned(), place));
        }
    }
    for batch in folders.chunks(BATCH) {
        let size = |folder: &PathBuf| csv_file(folder).map_or(0, |it| disk::length(&it));
        let results = parallel::map(batch, size, |folder| {
            let mut scratch = Report::default();
            (read_release(folder, &mut scratch), scratch.sources)
        });
        for (result, scratch) in results {
            let mut keep = |pos| scratch.place(pos).map_or(Pos::NONE, |it| sources.keep(&it));
            match result {
                Ok(mut release) => {
                    release.move_all(&mut keep);
                    releases.read.push(release);
                }
                Err(mut finding) => {
                    finding.pos = keep(finding.pos);
                    releases.unreadable.push(finding);
                }
            }
        }
    }
    releases
}

/// Whether `folder` holds the releases of `package`, judging by one release's annotations.
pub fn holds(folder: &Path, package: &str) -> bool {
    let Some(release) = folders_in(folder).into_iter().rfind(|it| is_release(it)) else {
        return false;
    };
    read_annotations(&release, &mut Report::default()).is_ok_and(|it| it.package() == package)
}

pub fn csv_file(release: &Path) -> Option<PathBuf> {
    let files = disk::entries(&release.join(MANIFESTS)).into_iter();
    files
        .filter(|it| is_csv_file(it) && disk::is_file(it))
        .min()
}

/// Whether a file is named `*.clusterserviceversion.{yaml,yml,json}`. OperatorHub's pipeline finds
/// a release's CSV by its file name.
pub fn is_csv_file(path: &Path) -> bool {
    let stem = path.with_extension("");
    disk::has_yaml_name(path) && disk::name_of(&stem).ends_with(".clusterserviceversion")
}

fn is_release(folder: &Path) -> bool {
    disk::is_folder(folder.join(MANIFESTS)) && disk::is_folder(folder.join("metadata"))
}

fn read_release(folder: &Path, scratch: &mut Report) -> Result<BundleOutline, Finding> {
    let Some(path) = csv_file(folder) else {
        return Err(no_csv_file(
            scratch.sources.mention(folder.to_string_lossy()),
        ));
    };
    let start = disk::read(&path, &mut scratch.sources)?;
    let csv = kube::read_tree(start, &scratch.sources)?;
    let annotations = read_annotations(folder, scratch)?.annotations;
    Ok(BundleOutline::new(
        disk::name_of(folder).into(),
        csv,
        annotations,
    ))
}

fn read_annotations(folder: &Path, scratch: &mut Report) -> Result<Metadata, Finding> {
    let mut metadata = Metadata::default();
    let path = by_either_name(&folder.join(ANNOTATIONS));
    if disk::is_file(&path) {
        let start = disk::read(&path, &mut scratch.sources)?;
        let tree = kube::read_tree(start, &scratch.sources)?;
        metadata.read_annotations(MetadataFile::of(&tree), scratch);
    }
    Ok(metadata)
}

fn no_csv_file(place: Pos) -> Finding {
    Code::NotABundle
        .at(
            place,
            "this release has no `manifests/*.clusterserviceversion.yaml`",
        )
        .help("rename its CSV's file, or remove the folder")
}
