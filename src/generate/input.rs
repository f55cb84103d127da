//! Reads the input manifests from standard input, from folders, or from kustomize or helm.

use std::collections::HashSet;
use std::fmt;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use crate::disk;
use crate::finding::common::limit_exceeded;
use crate::finding::{Code, Finding, Outcome, Report};
use crate::model::kube::{self, Kind, Object, Origin};
use crate::project::base;
use crate::project::config::{Config, InputSetting, InputSource};
use crate::project::render;
use crate::text::source::Pos;

const STDIN: &str = "<stdin>";
const KUSTOMIZE: &str = "<kustomize>";
const HELM: &str = "<helm>";

/// The initial buffer size for stdin. It fits any real operator, and unused pages cost nothing.
const USUAL_SIZE: usize = 4 << 20;

/// Where a bundle's manifests come from. It displays as a phrase such as "the chart widget".
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Stdin,
    Folder(PathBuf),
    /// Separate `--deploy-dir` and `--crds-dir` folders, as in early versions of operator-sdk.
    Split {
        deploy: PathBuf,
        crds: PathBuf,
    },
    Setting(InputSetting),
}

impl Input {
    /// Returns the input that the flags name, or else the `input` setting, or else standard input.
    pub fn choose(from_flags: Option<Input>, config: &Config) -> Result<Input, Finding> {
        if let Some(input) = from_flags {
            return Ok(input);
        }
        Ok(config.input()?.map_or(Input::Stdin, Input::Setting))
    }

    /// Reads the objects. Skips the `output` folders, so that an old bundle is not read as input.
    pub fn read(&self, output: &[PathBuf], report: &mut Report) -> Outcome<Vec<Object>> {
        let objects = match self {
            Input::Stdin => read_stdin(report)?,
            Input::Folder(path) => read_folder(path, output, report)?,
            Input::Split { deploy, crds } => read_split(deploy, crds, output, report)?,
            Input::Setting(setting) => read_setting(setting, output, report)?,
        };
        report.stop_if_fatal()?;

        if objects.is_empty() {
            return Err(self.no_manifests(report).into());
        }
        Ok(objects)
    }

    fn no_manifests(&self, report: &mut Report) -> Finding {
        let name = match self {
            Input::Stdin => STDIN.into(),
            Input::Folder(path) | Input::Split { deploy: path, .. } => path.to_string_lossy(),
            Input::Setting(setting) => {
                let cause = format!("{self} gives no Kubernetes manifest");
                let fix = "check the path, and what the folder holds";
                return Code::EmptyInput.at(setting.pos, cause).help(fix);
            }
        };
        empty_input(report.sources.mention(name.as_ref()), &name)
    }

    /// The kustomization's folder, if the `input` setting names one.
    pub fn kustomization(&self) -> Option<&Path> {
        match self {
            Input::Setting(InputSetting {
                source: InputSource::Kustomize(folder),
                ..
            }) => Some(folder),
            _ => None,
        }
    }

    /// Whether the manifests come from another program, rather than from files.
    pub fn is_stream(&self) -> bool {
        match self {
            Input::Stdin => true,
            Input::Folder(_) | Input::Split { .. } => false,
            Input::Setting(setting) => !matches!(setting.source, InputSource::Folder(_)),
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (what, path) = match self {
            Input::Stdin => return f.write_str("standard input"),
            Input::Folder(path) | Input::Split { deploy: path, .. } => ("folder", path),
            Input::Setting(setting) => match &setting.source {
                InputSource::Kustomize(folder) => ("kustomization", folder),
                InputSource::Helm(helm) => ("chart", &helm.chart),
                InputSource::Folder(folder) => ("folder", folder),
            },
        };
        write!(f, "the {what} {}", path.display())
    }
}

pub fn empty_input(place: Pos, name: &str) -> Finding {
    let fix = if name == STDIN {
        "check that the command before the pipe succeeded; with no pipe, set `input` in \
         bundlesmith.yaml, as `bundlesmith config init` does"
    } else {
        "check the path"
    };
    Code::EmptyInput
        .at(place, format!("`{name}` holds no Kubernetes manifest"))
        .help(fix)
}

fn read_stdin(report: &mut Report) -> Outcome<Vec<Object>> {
    if stdin().is_terminal() {
        return Err(no_input().into());
    }
    let start = disk::read_stream(STDIN, stdin().lock(), USUAL_SIZE, &mut report.sources)?;
    Ok(kube::read(&[start], Origin::Stream, report))
}

fn no_input() -> Finding {
    let fix = "set `input` in bundlesmith.yaml, as in `input: {kustomize: config/manifests}`, \
               or pipe manifests in, or pass `--input-dir`";
    Code::Usage
        .at(Pos::NONE, "there is no input: standard input is a terminal")
        .help(fix)
}

fn read_setting(
    setting: &InputSetting,
    skip: &[PathBuf],
    report: &mut Report,
) -> Outcome<Vec<Object>> {
    let (name, text) = match &setting.source {
        InputSource::Folder(path) if disk::exists(path) => return read_folder(path, skip, report),
        InputSource::Folder(path) => return Err(render::no_folder(path, setting.pos).into()),
        InputSource::Kustomize(path) => {
            (KUSTOMIZE, render::kustomize_build(path, setting, report)?)
        }
        InputSource::Helm(helm) => (HELM, render::helm_template(helm, setting, report)?),
    };
    let added = report.sources.add(name, text);
    let start = added.map_err(|error| limit_exceeded(setting.pos, error))?;
    Ok(kube::read(&[start], Origin::Stream, report))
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

/// The default of `--kustomize-dir`: the input's kustomization, if it has the package's base CSV.
pub fn usual_base_folder<'a>(input: &'a Input, package: &str) -> &'a Path {
    let has_base = |folder: &&Path| disk::exists(base::path(folder, package));
    let own = input.kustomization().filter(has_base);
    own.unwrap_or(Path::new(base::USUAL_DIR))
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
