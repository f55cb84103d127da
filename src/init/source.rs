//! Finds the folders that a project's manifests may come from.

use std::path::{Path, PathBuf};

use super::file::plain;
use crate::disk;
use crate::finding::{Code, Finding};
use crate::project::base::USUAL_DIR;
use crate::text::source::Pos;

const KUSTOMIZATION_FILES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// A folder that can be the `input` setting. Its path is relative to the working folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Kustomization(PathBuf),
    Chart(PathBuf),
    Folder(PathBuf),
}

impl Source {
    pub fn path(&self) -> &Path {
        let (Source::Kustomization(path) | Source::Chart(path) | Source::Folder(path)) = self;
        path
    }

    /// The key under `input` that names this kind of source.
    pub fn key(&self) -> &'static str {
        match self {
            Source::Kustomization(_) => "kustomize",
            Source::Chart(_) => "helm",
            Source::Folder(_) => "dir",
        }
    }

    /// Returns the folder as a kustomization or a chart, if it is one.
    pub fn rendered_from(folder: &Path) -> Option<Source> {
        let has = |name: &str| disk::is_file(folder.join(name));
        if KUSTOMIZATION_FILES.into_iter().any(has) {
            return Some(Source::Kustomization(plain(folder)));
        }
        has("Chart.yaml").then(|| Source::Chart(plain(folder)))
    }
}

pub fn usual() -> Result<Source, Finding> {
    let deploy = disk::is_folder("deploy").then(|| Source::Folder("deploy".into()));
    let found = Source::rendered_from(Path::new(USUAL_DIR)).or(deploy);
    found.ok_or_else(no_source)
}

fn no_source() -> Finding {
    let cause = "found no kustomization, chart or folder of manifests in the usual places";
    let fix =
        "run this in the project's root, or pass `--kustomize-dir`, `--chart` or `--input-dir`";
    Code::Usage.at(Pos::NONE, cause).help(fix)
}
