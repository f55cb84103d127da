//! Finds and reads the bundle that a project has committed.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use semver::Version;

use super::dockerfile::Dockerfile;
use super::file::{plain, subfolders};
use super::makefile::Makefile;
use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::kube::Object;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::layout::MANIFESTS;
use crate::store::bundle::load::Purpose;
use crate::store::bundle::open::open_folder;

pub const USUAL_FOLDER: &str = "bundle";

/// The folders that may be a bundle, or hold one for each version or platform.
const PLACES: [&str; 4] = [USUAL_FOLDER, "bundles", "deploy/olm-catalog", "olm"];

pub struct Committed {
    pub folder: PathBuf,
    pub bundle: Bundle,
    pub version: Version,
    pub dockerfile: Option<(PathBuf, Dockerfile)>,
    /// The name of the file in `manifests/` that holds each of the bundle's `manifests`.
    file_names: Vec<String>,
}

impl Committed {
    pub fn read(folder: &Path, report: &mut Report) -> Outcome<Committed> {
        let folder = plain(&disk::shown(folder));
        let bundle = open_folder(&folder, Purpose::Read, report)?;
        let version = bundle.csv().version().ok_or_else(|| no_version(&bundle))?;

        let mut file_names = Vec::new();
        for object in &bundle.manifests {
            let place = report.sources.place(object.node.pos);
            let path = Path::new(place.map_or("", |it| it.file));
            file_names.push(disk::name_of(path).into_owned());
        }
        Ok(Committed {
            dockerfile: Dockerfile::find(&folder),
            folder,
            bundle,
            version,
            file_names,
        })
    }

    /// The package's name in the CSV's name. A script may have put another one in the labels.
    pub fn package(&self) -> Option<&str> {
        let suffix = format!(".v{}", self.version);
        let in_name = self.bundle.csv().name().strip_suffix(&suffix);
        let package = in_name.unwrap_or(self.bundle.metadata.package());
        Some(package).filter(|name| !name.is_empty())
    }

    /// Each object but the CSV, with the name of its file.
    pub fn manifests(&self) -> impl Iterator<Item = (&str, &Object)> {
        let names = self.file_names.iter().map(String::as_str);
        names.zip(&self.bundle.manifests)
    }
}

/// Lists the project's bundles, the likeliest first.
pub fn folders(makefile: &Makefile) -> Vec<PathBuf> {
    let mut folders = vec![PathBuf::from(USUAL_FOLDER)];
    for named in makefile.flag_values("--output-dir") {
        folders.push(plain(Path::new(&named)));
    }
    for place in PLACES {
        let mut inner = subfolders(Path::new(place));
        inner.sort_by_cached_key(|folder| Reverse(version_in(folder)));
        folders.push(place.into());
        folders.extend(inner);
    }
    folders.retain(|folder| has_csv(folder));
    let distinct: IndexSet<_> = folders.into_iter().collect();
    distinct.into_iter().collect()
}

fn version_in(folder: &Path) -> Option<Version> {
    disk::name_of(folder).trim_start_matches('v').parse().ok()
}

/// Whether the folder has a CSV. Some projects commit only the rest of their bundle.
fn has_csv(folder: &Path) -> bool {
    let files = disk::entries(&folder.join(MANIFESTS));
    let mut names = files.iter().map(|file| disk::name_of(file));
    names.any(|name| name.contains("clusterserviceversion") || name.contains("csv."))
}

fn no_version(bundle: &Bundle) -> Finding {
    let cause = "the committed CSV has no version, so no bundle can be built to compare it with";
    Code::NotABundle
        .at(bundle.csv().version_text(), cause)
        .help("give it a `spec.version` such as `1.2.3`, or name another bundle with `--bundle`")
}
