//! Reads the input manifests from standard input or from folders.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use crate::disk;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::kube::{self, Kind, Object, Origin};
use crate::project::base;
use crate::text::source::Pos;

const STDIN: &str = "<stdin>";

/// The initial buffer size for stdin. It fits any real operator, and unused pages cost nothing.
const USUAL_SIZE: usize = 4 << 20;

#[derive(Debug)]
pub enum Input {
    Stdin,
    Folder(PathBuf),
    /// Separate `--deploy-dir` and `--crds-dir` folders, as in early versions of operator-sdk.
    Split {
        deploy: PathBuf,
        crds: PathBuf,
    },
}

impl Input {
    /// Reads the objects. Skips the `output` folders, so that an old bundle is not read as input.
    pub fn read(&self, output: &[PathBuf], report: &mut Report) -> Outcome<Vec<Object>> {
        let objects = match self {
            Input::Stdin => read_stdin(report)?,
            Input::Folder(path) => read_folder(path, output, report)?,
            Input::Split { deploy, crds } => read_split(deploy, crds, output, report)?,
        };
        report.stop_if_fatal()?;

        if objects.is_empty() {
            let name = self.name();
            let place = report.sources.mention(name.as_ref());
            return Err(empty_input(place, &name).into());
        }
        Ok(objects)
    }

    fn name(&self) -> Cow<'_, str> {
        match self {
            Input::Stdin => STDIN.into(),
            Input::Folder(path) => path.to_string_lossy(),
            Input::Split { deploy, .. } => deploy.to_string_lossy(),
        }
    }
}

pub fn empty_input(place: Pos, name: &str) -> Finding {
    Code::EmptyInput
        .at(place, format!("`{name}` holds no Kubernetes manifest"))
        .help("check the path, or that the command before the pipe succeeded")
}

fn read_stdin(report: &mut Report) -> Outcome<Vec<Object>> {
    if stdin().is_terminal() {
        return Err(no_input().into());
    }
    let start = disk::read_stream(STDIN, stdin().lock(), USUAL_SIZE, &mut report.sources)?;
    Ok(kube::read(&[start], Origin::Stream, report))
}

fn no_input() -> Finding {
    let fix = "pipe manifests in, as in \
               `kustomize build config/manifests | bundlesmith generate bundle`, \
               or pass `--input-dir`";
    Code::Usage
        .at(Pos::NONE, "there is no input: standard input is a terminal")
        .help(fix)
}

fn read_folder(path: &Path, skip: &[PathBuf], report: &mut Report) -> Outcome<Vec<Object>> {
    let files = disk::read_folder(path, skip, report)?;
    Ok(kube::read(&files, Origin::Folder, report))
}

/// Reads CRDs only from the `crds` folder, and all other objects only from the `deploy` folder.
fn read_split(
    deploy: &Path,
    crds: &Path,
    skip: &[PathBuf],
    report: &mut Report,
) -> Outcome<Vec<Object>> {
    let mut objects = Vec::new();
    let mut strays = Vec::new();
    for object in read_folder(deploy, skip, report)? {
        match object.kind {
            Kind::Crd => strays.push(object),
            _ => objects.push(object),
        }
    }
    for object in read_folder(crds, skip, report)? {
        match object.kind {
            Kind::Crd => objects.push(object),
            _ => strays.push(object),
        }
    }

    let kept: HashSet<_> = objects.iter().map(kind_and_name).collect();
    for stray in &strays {
        if !kept.contains(&kind_and_name(stray)) {
            report.add(wrong_folder(stray));
        }
    }
    Ok(objects)
}

fn kind_and_name(object: &Object) -> (&str, &str) {
    (object.kind_name(), object.name())
}

fn wrong_folder(object: &Object) -> Finding {
    let cause = format!(
        "{object} is left out: CRDs come from `--crds-dir` alone, and all else from `--deploy-dir`"
    );
    Code::ObjectDropped
        .at(object.name_pos(), cause)
        .help("move it to the other folder")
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
    if !disk::exists(&path) {
        report.add(no_base(kustomize_dir, &path));
        return Ok(());
    }
    let start = disk::read(&path, &mut report.sources)?;

    let (csv, others) = base::read(start, package, report)?;
    for other in &others {
        report.add(beside_base(other));
    }
    objects.push(csv);
    Ok(())
}

fn no_base(kustomize_dir: &Path, path: &Path) -> Finding {
    let is_named = kustomize_dir != Path::new(base::USUAL_DIR);
    let has_bases = disk::is_folder(path.with_file_name(""));
    let path = path.display();

    // Warn if the user chose the folder or it has a `bases` folder, as a base was then expected.
    if is_named || has_bases {
        let cause = format!("there is no base at `{path}`, so the CSV gets placeholder text");
        let fix = "check `--kustomize-dir` and `--package`, \
                   or run `bundlesmith generate kustomize manifests`";
        return Code::BaseIgnored.at(Pos::NONE, cause).help(fix);
    }

    let cause =
        format!("there is no base in the input or at `{path}`, so the CSV gets placeholder text");
    Code::LeftOut.at(Pos::NONE, cause)
}

fn beside_base(object: &Object) -> Finding {
    let cause = format!("{object} is left out: only the CSV is read from the base's file");
    Code::ObjectDropped
        .at(object.name_pos(), cause)
        .help("put it in the input")
}
