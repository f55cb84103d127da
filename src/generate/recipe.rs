//! Everything but the manifests that decides what a bundle holds.

use std::collections::BTreeMap;

use semver::Version;

use crate::finding::{Code, Finding};
use crate::model::olm::bundle::{Choices, Files};
use crate::model::olm::channels::ChannelLabel;
use crate::model::olm::layout::{self, ANNOTATIONS, DEPENDENCIES};
use crate::model::olm::metadata::{Labels, OPENSHIFT_VERSIONS};
use crate::model::olm::written;
use crate::project::chart::Chart;
use crate::project::config::{Config, Patch, WebhookPorts};
use crate::project::scaffold::{Project, no_package};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;

const USUAL_CHANNEL: &str = "alpha";

/// Settings that are checked and complete.
#[derive(Debug)]
pub struct Recipe {
    pub package: String,
    pub version: Option<Version>,
    pub layout: String,
    channels: ChannelLabel,
    default_channel: ChannelLabel,
    /// The file's settings, with the flags laid over them.
    pub config: Config,
    /// Fields of the CSV's spec that come from files.
    pub attachments: Node,
    pub patches: Vec<Patch>,
    pub chart: Option<Chart>,
}

/// What describes a bundle from outside its manifests.
#[derive(Debug)]
pub struct MetadataFiles {
    /// Those in `metadata/`.
    pub files: Files,
    pub dockerfile: String,
}

impl Recipe {
    pub fn new(
        config: Config,
        version: Option<&str>,
        project: &Project,
        sources: &mut Sources,
    ) -> Result<Recipe, Finding> {
        let package = project.package(&config.package).ok_or_else(no_package)?;
        layout::check_package(&package)?;

        let version = match version {
            None | Some("") => None,
            Some(text) => Some(parse_version(text)?),
        };
        let (channels, default_channel) = channel_labels(&config);

        let chart = match &config.chart {
            Some(path) => Some(Chart::read(path, config.pos("chart"), sources)?),
            None => None,
        };

        Ok(Recipe {
            package,
            version,
            layout: project.layout(),
            channels,
            default_channel,
            attachments: config.attachments(sources)?,
            patches: config.read_patches(sources)?,
            chart,
            config,
        })
    }

    pub fn choices(&self) -> Choices {
        Choices {
            adopts_certs: self.config.adopts_certs(),
            uses_pod_ports: self.config.webhook_ports == Some(WebhookPorts::Pod),
        }
    }

    /// The labels that `annotations.yaml` and the Dockerfile share.
    pub fn labels(&self) -> Labels<'_> {
        let default_channel = Some(&self.default_channel).filter(|it| !it.names.is_empty());

        let mut labels = Labels::new(&self.package, &self.channels, default_channel, &self.layout);
        if let Some(range) = self.config.openshift_versions.as_deref() {
            labels.extend([(OPENSHIFT_VERSIONS, range)]);
        }
        labels.extend(pairs(&self.config.labels));
        labels
    }

    /// The metadata of a bundle in `folder`.
    pub fn metadata(&self, has_scorecard: bool, folder: &str) -> Result<MetadataFiles, Finding> {
        let mut labels = self.labels();
        if has_scorecard {
            labels.add_scorecard();
        }

        let mut files = Files::new();
        files.insert(ANNOTATIONS.to_owned(), labels.annotations().into_bytes());
        if !self.config.dependencies.is_empty() {
            let text = written::dependencies_file(self.dependencies());
            files.insert(DEPENDENCIES.to_owned(), text.into_bytes());
        }

        labels.extend(pairs(&self.config.dockerfile_labels));
        let dockerfile = labels.dockerfile(folder)?;
        Ok(MetadataFiles { files, dockerfile })
    }

    pub fn dependencies(&self) -> Vec<Node> {
        let place = self.config.pos("dependencies");
        let entries = self.config.dependencies.iter();
        entries.map(|entry| Node::of(entry).placed(place)).collect()
    }
}

/// The bundle's channels, and the default one, which is empty if there is none.
fn channel_labels(config: &Config) -> (ChannelLabel, ChannelLabel) {
    let channels = if config.channels.is_empty() {
        USUAL_CHANNEL.to_owned()
    } else {
        config.channels.join(",")
    };
    let default = config.default_channel.as_deref().unwrap_or_default();
    (ChannelLabel::parse(&channels), ChannelLabel::parse(default))
}

fn parse_version(text: &str) -> Result<Version, Finding> {
    Version::parse(text).map_err(|error| {
        let cause = format!("`--version {text}` is not a semantic version: {error}");
        Code::InvalidSetting
            .at(Pos::NONE, cause)
            .help("write it like `1.2.3` or `1.2.3-rc.1`, without a leading `v`")
    })
}

pub fn pairs(map: &BTreeMap<String, String>) -> impl Iterator<Item = (&str, &str)> {
    map.iter()
        .map(|(key, value)| (key.as_str(), value.as_str()))
}
