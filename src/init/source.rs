//! Finds the folders that a project's manifests may come from.

use std::fmt;
use std::path::{Path, PathBuf};

use super::file::{plain, subfolders};
use super::makefile::Makefile;
use crate::disk;
use crate::finding::{Code, Finding};
use crate::generate::Input;
use crate::project::base::USUAL_DIR;
use crate::project::config::{HelmInput, InputSetting, InputSource};
use crate::text::source::Pos;

const KUSTOMIZATION_FILES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The folders that may be a kustomization or a chart, or hold some. `helm-charts` is not among
/// them, because there a Helm-based operator keeps the charts that it installs.
const PLACES: [&str; 7] = [
    "deploy",
    "deploy/chart",
    "deploy/charts",
    "chart",
    "charts",
    "helm",
    "manifests",
];
const PLAIN_FOLDERS: [&str; 2] = ["deploy", "manifests"];

/// A folder that can be the `input` setting. Its path is relative to the working folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Kustomization(PathBuf),
    Chart(HelmInput),
    Folder(PathBuf),
}

impl Source {
    pub fn chart(folder: PathBuf) -> Source {
        Source::Chart(HelmInput {
            chart: folder,
            values: Vec::new(),
            namespace: None,
        })
    }

    pub fn path(&self) -> &Path {
        match self {
            Source::Kustomization(folder) | Source::Folder(folder) => folder,
            Source::Chart(helm) => &helm.chart,
        }
    }

    /// The key under `input` that names this kind of source.
    pub fn key(&self) -> &'static str {
        match self {
            Source::Kustomization(_) => "kustomize",
            Source::Chart(_) => "helm",
            Source::Folder(_) => "dir",
        }
    }

    /// The input that `generate bundle` will read, once the settings `file` names this source.
    pub fn input(&self, file: &Path) -> Input {
        let path = plain(self.path());
        let source = match self {
            Source::Kustomization(_) => InputSource::Kustomize(path),
            Source::Folder(_) => InputSource::Folder(path),
            Source::Chart(helm) => InputSource::Helm(HelmInput {
                chart: path,
                ..helm.clone()
            }),
        };
        Input::Setting(InputSetting {
            source,
            pos: Pos::NONE,
            settings_folder: file.with_file_name(""),
        })
    }

    /// Returns the folder as a kustomization or a chart, if it is one.
    pub fn rendered_from(folder: &Path) -> Option<Source> {
        let has = |name: &str| disk::is_file(folder.join(name));
        if KUSTOMIZATION_FILES.into_iter().any(has) {
            return Some(Source::Kustomization(plain(folder)));
        }
        has("Chart.yaml").then(|| Source::chart(plain(folder)))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.input(Path::new("")).fmt(f)
    }
}

/// Lists the project's possible inputs, the likeliest first.
pub fn candidates(makefile: &Makefile) -> Vec<Source> {
    let usual = Source::rendered_from(Path::new(USUAL_DIR));
    let mut found = makefile.sources();
    found.sort_by_key(|source| Some(source) != usual.as_ref());
    if found.is_empty() {
        found = rendered_in(USUAL_DIR);
    }
    if found.is_empty() {
        found = elsewhere();
    }

    let mut distinct = Vec::new();
    for source in found {
        if !distinct.contains(&source) {
            distinct.push(source);
        }
    }
    distinct
}

/// Lists the inputs of a project that was not scaffolded by operator-sdk.
fn elsewhere() -> Vec<Source> {
    let mut found = Vec::new();
    found.extend(Source::rendered_from(Path::new("config/default")));
    for place in PLACES {
        found.extend(rendered_in(place));
    }
    found.extend(Source::rendered_from(Path::new(".")));
    for folder in PLAIN_FOLDERS.map(Path::new) {
        if disk::is_folder(folder) && Source::rendered_from(folder).is_none() {
            found.push(Source::Folder(folder.to_owned()));
        }
    }
    found
}

/// Returns the folder if it is a kustomization or a chart, and otherwise those directly inside it.
fn rendered_in(folder: &str) -> Vec<Source> {
    let folder = Path::new(folder);
    if let Some(source) = Source::rendered_from(folder) {
        return vec![source];
    }
    let inner = subfolders(folder);
    let sources = inner.iter().filter_map(|it| Source::rendered_from(it));
    sources.collect()
}

pub fn no_source() -> Finding {
    let cause = "found no kustomization, chart or folder of manifests in the usual places";
    let fix =
        "run this in the project's root, or pass `--kustomize-dir`, `--chart` or `--input-dir`";
    Code::Usage.at(Pos::NONE, cause).help(fix)
}
