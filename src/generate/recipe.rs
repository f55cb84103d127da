//! Everything but the manifests that decides what a bundle holds.

use std::collections::BTreeMap;

use super::output::overwrite::OURS;
use crate::finding::{Finding, say};
use crate::model::olm::bundle::Files;
use crate::model::olm::layout;
use crate::model::olm::metadata::{Labels, OPENSHIFT_VERSIONS};
use crate::project::config::Config;
use crate::project::scaffold::Project;
use crate::text::source::{Pos, Sources};
use crate::text::yaml::{self, Node, map};

/// Settings that are checked and complete.
#[derive(Debug)]
pub struct Recipe {
    pub package: String,
    pub version: Option<semver::Version>,
    pub layout: String,
    pub channels: String,
    /// The file's settings, with the flags laid over them.
    pub config: Config,
    /// Fields of the CSV's spec that come from files.
    pub attachments: Node,
}

impl Recipe {
    pub fn new(
        config: Config,
        version: Option<&str>,
        project: &Project,
        sources: &mut Sources,
    ) -> Result<Recipe, Finding> {
        let package = project
            .package(&config.package)
            .ok_or_else(|| say::no_package(Pos::NONE))?;
        layout::check_package(&package)?;
        let parse = |text: &str| {
            text.parse()
                .map_err(|error| say::invalid_version(Pos::NONE, text, error))
        };
        Ok(Recipe {
            package,
            version: version
                .filter(|text| !text.is_empty())
                .map(parse)
                .transpose()?,
            layout: project.layout(),
            channels: if config.channels.is_empty() {
                "alpha".to_owned()
            } else {
                config.channels.join(",")
            },
            attachments: config.attachments(sources)?,
            config,
        })
    }

    /// The labels that `annotations.yaml` and the Dockerfile share.
    pub fn labels(&self) -> Labels<'_> {
        let default_channel = self
            .config
            .default_channel
            .as_deref()
            .filter(|channel| !channel.is_empty());
        let mut labels = Labels::new(&self.package, &self.channels, default_channel, &self.layout);
        labels.extend(
            self.config
                .openshift_versions
                .as_deref()
                .map(|range| (OPENSHIFT_VERSIONS, range)),
        );
        labels.extend(pairs(&self.config.labels));
        labels
    }

    /// The files of `metadata/`, and the Dockerfile for a bundle in `folder`.
    pub fn metadata(&self, has_scorecard: bool, folder: &str) -> Result<(Files, String), Finding> {
        let mut labels = self.labels();
        if has_scorecard {
            labels.add_scorecard();
        }
        let mut files = Files::from([(
            layout::ANNOTATIONS.to_owned(),
            labels.annotations().into_bytes(),
        )]);
        if !self.config.dependencies.is_empty() {
            let text = format!(
                "{OURS}\n{}",
                yaml::write(&map! { "dependencies": self.dependencies() })
            );
            files.insert(layout::DEPENDENCIES.to_owned(), text.into_bytes());
        }
        labels.extend(pairs(&self.config.dockerfile_labels));
        Ok((files, labels.dockerfile(folder)?))
    }

    pub fn dependencies(&self) -> Vec<Node> {
        self.config
            .dependencies
            .iter()
            .map(|entry| Node::of(entry).placed(self.config.pos("dependencies")))
            .collect()
    }
}

pub fn pairs(map: &BTreeMap<String, String>) -> impl Iterator<Item = (&str, &str)> {
    map.iter()
        .map(|(key, value)| (key.as_str(), value.as_str()))
}
