//! The `input` setting, which says where the manifests come from.

use std::path::{Component, Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Config;
use super::placeholders::{has_placeholder, needs_version};
use crate::disk;
use crate::finding::{Code, Finding};
use crate::model::kube::syntax::names::is_dns_label;
use crate::text::source::Pos;

// The keys are all optional, because a variant or `--set` may give only some of them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a map with `kustomize`, `helm` or `dir`"
)]
#[schemars(rename = "Input")]
pub struct InputKeys {
    /// A kustomization's folder, relative to this file. `kustomize build` is run on it.
    pub(super) kustomize: Option<PathBuf>,
    /// A Helm chart's folder, relative to this file. `helm template` is run on it.
    pub(super) helm: Option<PathBuf>,
    /// A folder of manifests, relative to this file.
    pub(super) dir: Option<PathBuf>,
    /// Values files for the Helm chart, relative to this file. A later file overrides an earlier.
    pub(super) values: Vec<PathBuf>,
    /// The namespace that the Helm chart is rendered into. The default is `CHARTNAME-system`.
    pub(super) namespace: Option<String>,
}

/// The validated `input` setting.
#[derive(Clone, Debug)]
pub struct InputSetting {
    pub source: InputSource,
    /// The position of the value that names the source's folder.
    pub pos: Pos,
    /// The folder that holds the settings file.
    pub settings_folder: PathBuf,
}

/// Two settings are equal if they give the same manifests, wherever each is written.
impl PartialEq for InputSetting {
    fn eq(&self, other: &InputSetting) -> bool {
        self.source == other.source
    }
}

/// What the `input` setting names. Each path is absolute, or relative to the working folder.
#[derive(Clone, Debug, PartialEq)]
pub enum InputSource {
    Kustomize(PathBuf),
    Helm(HelmInput),
    Folder(PathBuf),
}

/// A local Helm chart, and what it is rendered with.
#[derive(Clone, Debug, PartialEq)]
pub struct HelmInput {
    pub chart: PathBuf,
    pub values: Vec<PathBuf>,
    pub namespace: Option<String>,
}

impl InputKeys {
    /// Resolves the paths against `folder`. An empty path counts as unset.
    pub(super) fn anchor(&mut self, folder: &Path) {
        for path in [&mut self.kustomize, &mut self.helm, &mut self.dir] {
            let given = path.take().filter(|path| !path.as_os_str().is_empty());
            *path = given.map(|path| joined(folder, &path));
        }
        for path in &mut self.values {
            *path = joined(folder, path);
        }
    }

    /// Unsets the kind of input, if `upper` names one. Helm's own keys go when `helm` is replaced.
    pub(super) fn make_way_for(&mut self, upper: &InputKeys) {
        if upper.sources().is_empty() {
            return;
        }
        if self.helm.is_some() && upper.helm.is_none() {
            self.values.clear();
            self.namespace = None;
        }
        self.kustomize = None;
        self.helm = None;
        self.dir = None;
    }

    /// Returns each source that is named, with its key. A valid setting has exactly one.
    fn sources(&self) -> Vec<(&'static str, InputSource)> {
        let mut sources = Vec::new();
        if let Some(folder) = &self.kustomize {
            sources.push(("input.kustomize", InputSource::Kustomize(folder.clone())));
        }
        if let Some(chart) = &self.helm {
            let helm = HelmInput {
                chart: chart.clone(),
                values: self.values.clone(),
                namespace: self.namespace.clone().filter(|name| !name.is_empty()),
            };
            sources.push(("input.helm", InputSource::Helm(helm)));
        }
        if let Some(folder) = &self.dir {
            sources.push(("input.dir", InputSource::Folder(folder.clone())));
        }
        sources
    }

    fn has_placeholder(&self) -> bool {
        let folders = [&self.kustomize, &self.helm, &self.dir];
        let mut paths = folders.into_iter().flatten().chain(&self.values);
        paths.any(|path| has_placeholder(&path.to_string_lossy()))
            || self.namespace.as_deref().is_some_and(has_placeholder)
    }
}

/// Joins two paths and drops each `.`, so that findings show `chart/x.yaml` for `./chart/`.
pub(super) fn joined(folder: &Path, path: &Path) -> PathBuf {
    let whole = disk::shown(&folder.join(path));
    let steps = whole.components().filter(|it| *it != Component::CurDir);
    let plain: PathBuf = steps.collect();
    if plain.as_os_str().is_empty() {
        return ".".into();
    }
    plain
}

impl Config {
    /// Whether the settings have an `input`, valid or not.
    pub fn has_input(&self) -> bool {
        self.tree.at("input").is_map()
    }

    /// Validates and returns the `input` setting. Placeholders must have been filled.
    pub fn input(&self) -> Result<Option<InputSetting>, Finding> {
        if !self.has_input() {
            return Ok(None);
        }
        let (key, source) = match &self.input.sources()[..] {
            [] => return Err(no_source(self.pos("input"))),
            [only] => only.clone(),
            [(one, _), (other, _), ..] => return Err(self.two_sources(one, other)),
        };
        if self.input.has_placeholder() {
            return Err(needs_version(self.pos("input"), "input"));
        }
        match &source {
            InputSource::Helm(helm) => self.check_namespace(helm)?,
            _ => self.refuse_helm_keys(key)?,
        }
        Ok(Some(InputSetting {
            source,
            pos: self.pos(key),
            settings_folder: self.folder.clone(),
        }))
    }

    fn two_sources(&self, one: &str, other: &str) -> Finding {
        let cause = format!("`{one}` and `{other}` are both set, but a bundle has one input");
        Code::ConfigInvalid
            .at(self.pos(other), cause)
            .help("remove one of them")
    }

    fn check_namespace(&self, helm: &HelmInput) -> Result<(), Finding> {
        let Some(name) = helm.namespace.as_ref().filter(|name| !is_dns_label(name)) else {
            return Ok(());
        };
        let cause = format!("`{name}` in `input.namespace` is not a namespace's name");
        let fix = "use up to 63 lower-case letters, digits and inner hyphens";
        Err(Code::ConfigInvalid
            .at(self.pos("input.namespace"), cause)
            .help(fix))
    }

    fn refuse_helm_keys(&self, source_key: &str) -> Result<(), Finding> {
        let key = if !self.input.values.is_empty() {
            "input.values"
        } else if self.input.namespace.iter().any(|name| !name.is_empty()) {
            "input.namespace"
        } else {
            return Ok(());
        };
        let cause = format!("`{key}` is only for `input.helm`, but the input is `{source_key}`");
        Err(Code::ConfigInvalid
            .at(self.pos(key), cause)
            .help("remove it"))
    }
}

fn no_source(place: Pos) -> Finding {
    let cause = "`input` has none of `kustomize`, `helm` and `dir`";
    let fix = "name one folder, as in `input: {kustomize: config/manifests}`, or remove `input`";
    Code::ConfigInvalid.at(place, cause).help(fix)
}
