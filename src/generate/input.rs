//! Where the manifests come from.

use std::collections::HashSet;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use crate::disk;
use crate::finding::{Outcome, Report, say};
use crate::model::kube::{self, Kind, Object, Origin};
use crate::project::base;
use crate::text::source::Pos;

const STDIN: &str = "<stdin>";
/// More than any real operator's manifests. Memory that is not written to costs nothing.
const USUAL_SIZE: usize = 4 << 20;

#[derive(Debug)]
pub enum Input {
    Stdin,
    Folder(PathBuf),
    /// The layout of operator-sdk's first releases.
    Split {
        deploy: PathBuf,
        crds: PathBuf,
    },
}

impl Input {
    /// Reads the objects, without looking into `output`: a bundle is not its own input.
    pub fn read(&self, output: &Path, report: &mut Report) -> Outcome<Vec<Object>> {
        let (name, objects) = match self {
            Input::Stdin if stdin().is_terminal() => return Err(say::no_input(Pos::NONE).into()),
            Input::Stdin => {
                let start =
                    disk::read_stream(STDIN, stdin().lock(), USUAL_SIZE, &mut report.sources)?;
                (STDIN.into(), kube::read(&[start], Origin::Stream, report))
            }
            Input::Folder(path) => (path.to_string_lossy(), folder(path, output, report)?),
            Input::Split { deploy, crds } => (
                deploy.to_string_lossy(),
                split(deploy, crds, output, report)?,
            ),
        };
        report.stop_if_fatal()?;
        if objects.is_empty() {
            Err(say::empty_input(report.sources.mention(&*name), name).into())
        } else {
            Ok(objects)
        }
    }
}

fn folder(path: &Path, skip: &Path, report: &mut Report) -> Outcome<Vec<Object>> {
    let files = disk::read_folder(path, skip, report)?;
    Ok(kube::read(&files, Origin::Folder, report))
}

/// The CRDs come from their own folder alone, and everything else from the other.
fn split(deploy: &Path, crds: &Path, output: &Path, report: &mut Report) -> Outcome<Vec<Object>> {
    let is_crd = |object: &Object| object.kind == Kind::Crd;
    let (stray_crds, mut objects): (Vec<_>, Vec<_>) = folder(deploy, output, report)?
        .into_iter()
        .partition(is_crd);
    let (own_crds, strays): (Vec<_>, Vec<_>) =
        folder(crds, output, report)?.into_iter().partition(is_crd);
    objects.extend(own_crds);
    let kept: HashSet<_> = objects
        .iter()
        .map(|object| (object.kind_name(), object.name()))
        .collect();
    let lost = stray_crds
        .iter()
        .chain(&strays)
        .filter(|object| !kept.contains(&(object.kind_name(), object.name())));
    report.extend(lost.map(|object| say::wrong_folder(object.name_pos(), object)));
    Ok(objects)
}

/// Adds the base CSV from the kustomize folder, if the input has no CSV and that file exists.
pub fn add_base(
    objects: &mut Vec<Object>,
    kustomize_dir: &Path,
    package: &str,
    report: &mut Report,
) -> Outcome<()> {
    if objects.iter().any(|object| object.kind == Kind::Csv) {
        return Ok(());
    }
    let path = base::path(kustomize_dir, package);
    if let Some(start) = disk::read_if_present(&path, &mut report.sources)? {
        let (csv, others) = base::read(start, package, report)?;
        report.extend(
            others
                .iter()
                .map(|object| say::beside_base(object.name_pos(), object)),
        );
        objects.push(csv);
    } else {
        // A folder that was named, or that has other bases, was meant to have this one.
        let is_expected =
            kustomize_dir != Path::new(base::USUAL_DIR) || path.with_file_name("").is_dir();
        report.add(if is_expected {
            say::base_not_found(Pos::NONE, path.display())
        } else {
            say::base_built_in(Pos::NONE, path.display())
        });
    }
    Ok(())
}
