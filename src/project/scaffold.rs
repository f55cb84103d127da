//! The `PROJECT` file that kubebuilder and operator-sdk scaffold, in any of its versions.

use std::path::Path;

use serde::Deserialize;

use crate::disk;
use crate::finding::{Finding, say};
use crate::text::source::Sources;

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

/// A kind that the project defines.
#[derive(Clone, Debug)]
pub struct Api {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: Option<String>,
    /// Whether `PROJECT` says that the type is written here. A controller for another project's kind is listed too.
    pub is_own: bool,
}

impl Api {
    pub fn identity(&self) -> [&str; 3] {
        [&self.group, &self.version, &self.kind]
    }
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

impl Project {
    /// The working folder's project; an empty one if it has no such file.
    pub fn read(sources: &mut Sources) -> Result<Project, Finding> {
        let path = Path::new("PROJECT");
        if !path.is_file() {
            return Ok(Project::default());
        }
        let start = disk::read(path, sources)?;
        let project: Option<Project> = crate::text::typed::parse(start, sources)
            .map_err(|(pos, error)| say::invalid_project(pos, error))?;
        Ok(project.unwrap_or_default())
    }

    pub fn apis(&self) -> impl Iterator<Item = Api> {
        self.resources.iter().flatten().map(|resource| {
            let parts = [
                &resource.group,
                if resource.domain.is_some() {
                    &resource.domain
                } else {
                    &self.domain
                },
            ];
            let parts: Vec<_> = parts
                .into_iter()
                .flatten()
                .filter(|part| !part.is_empty())
                .map(String::as_str)
                .collect();
            Api {
                group: parts.join("."),
                version: resource.version.clone(),
                kind: resource.kind.clone(),
                plural: resource.plural.clone(),
                is_own: resource.api.is_some(),
            }
        })
    }

    /// The package's name: the one that the user chose, or else the project's.
    pub fn package(&self, chosen: &Option<String>) -> Option<String> {
        [chosen, &self.project_name]
            .into_iter()
            .flatten()
            .find(|name| !name.is_empty())
            .cloned()
    }

    pub fn layout(&self) -> String {
        match &self.layout {
            Some(Layout::One(plugin)) if !plugin.is_empty() => plugin.clone(),
            Some(Layout::Chain(plugins)) if !plugins.is_empty() => plugins.join(","),
            // Version 2 had one layout and did not name it.
            _ if self.version.as_deref() == Some("2") => "go.kubebuilder.io/v2".to_owned(),
            _ => "unknown".to_owned(),
        }
    }
}
