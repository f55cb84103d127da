//! Reads any version of the `PROJECT` file that kubebuilder and operator-sdk create.

use std::path::Path;

use serde::Deserialize;

use crate::disk;
use crate::finding::{Code, Finding};
use crate::model::kube::crd::Api;
use crate::text::source::{Pos, Sources};
use crate::text::typed;

pub const FILE: &str = "PROJECT";

#[derive(Debug, Default, Deserialize)]
#[serde(
    default,
    rename_all = "camelCase",
    expecting = "a map of project settings"
)]
pub struct Project {
    project_name: Option<String>,
    version: Option<String>,
    layout: Option<Layout>,
    domain: Option<String>,
    resources: Option<Vec<Resource>>,
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "`layout` must be a plugin's name or a list of them"
)]
enum Layout {
    One(String),
    Chain(Vec<String>),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, expecting = "a map that describes a resource")]
struct Resource {
    group: Option<String>,
    domain: Option<String>,
    version: String,
    kind: String,
    plural: Option<String>,
    api: Option<serde::de::IgnoredAny>,
}

/// A resource kind that the `PROJECT` file lists under `resources`.
#[derive(Clone, Debug)]
pub struct ListedKind {
    group: String,
    version: String,
    kind: String,
    pub plural: Option<String>,
    /// Whether this project defines the kind's Go type, rather than only a controller for the kind.
    pub is_own: bool,
}

impl ListedKind {
    pub fn api(&self) -> Api<'_> {
        Api {
            group: &self.group,
            version: &self.version,
            kind: &self.kind,
        }
    }
}

impl Project {
    /// Reads `PROJECT` in the working folder. Returns an empty project if there is no such file.
    pub fn read(sources: &mut Sources) -> Result<Project, Finding> {
        let path = Path::new(FILE);
        if !disk::is_file(path) {
            return Ok(Project::default());
        }

        let start = disk::read(path, sources)?;
        match typed::parse(start, sources) {
            Ok(project) => Ok(project.unwrap_or_default()),
            Err((pos, error)) => Err(Code::InvalidSetting
                .at(pos, format!("`PROJECT` cannot be read: {error}"))
                .help("correct the file")),
        }
    }

    pub fn kinds(&self) -> Vec<ListedKind> {
        let mut kinds = Vec::new();
        for resource in self.resources.iter().flatten() {
            kinds.push(ListedKind {
                group: self.full_group(resource),
                version: resource.version.clone(),
                kind: resource.kind.clone(),
                plural: resource.plural.clone(),
                is_own: resource.api.is_some(),
            });
        }
        kinds
    }

    /// Returns a resource's API group as `group.domain`, leaving out a part that is missing.
    fn full_group(&self, resource: &Resource) -> String {
        let group = resource.group.as_deref();
        let domain = resource.domain.as_deref().or(self.domain.as_deref());
        let mut parts: Vec<&str> = group.into_iter().chain(domain).collect();
        parts.retain(|part| !part.is_empty());
        parts.join(".")
    }

    /// Returns the package name: `chosen` if the user gave one, or else `projectName`.
    pub fn package(&self, chosen: &Option<String>) -> Option<String> {
        let mut names = chosen.iter().chain(&self.project_name);
        names.find(|name| !name.is_empty()).cloned()
    }

    pub fn layout(&self) -> String {
        match &self.layout {
            Some(Layout::One(plugin)) if !plugin.is_empty() => plugin.clone(),
            Some(Layout::Chain(plugins)) if !plugins.is_empty() => plugins.join(","),
            // Version 2 of the `PROJECT` format had only one layout, and no `layout` key.
            _ if self.version.as_deref() == Some("2") => "go.kubebuilder.io/v2".to_owned(),
            _ => "unknown".to_owned(),
        }
    }
}

pub fn no_package() -> Finding {
    Code::Usage.at(Pos::NONE, "the package has no name").help(
        "pass `--package NAME`, or set `package` in bundlesmith.yaml or `projectName` in `PROJECT`",
    )
}
