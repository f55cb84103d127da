//! Everything but the manifests that decides what a bundle holds.

use std::collections::BTreeMap;

use semver::Version;

use crate::finding::{Code, Finding};
use crate::model::kube::{Object, ObjectView};
use crate::model::olm::bundle::{Choices, Files};
use crate::model::olm::channels::ChannelLabel;
use crate::model::olm::csv::{Csv, NO_VERSION};
use crate::model::olm::layout::{self, ANNOTATIONS, DEPENDENCIES};
use crate::model::olm::metadata::{Labels, OPENSHIFT_VERSIONS};
use crate::model::olm::written;
use crate::project::base;
use crate::project::chart::Chart;
use crate::project::config::{Config, Fill, Patch, WebhookPorts, has_placeholder};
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
    /// `None` where the one on disk stays.
    pub dockerfile: Option<String>,
}

impl Recipe {
    pub fn new(
        mut config: Config,
        version: Option<&str>,
        project: &Project,
        sources: &mut Sources,
    ) -> Result<Recipe, Finding> {
        let version = parse_version(version)?;
        if let Some(version) = &version {
            config.fill(version);
        } else if let Some(key) = config.early_placeholder() {
            return Err(needs_version(config.pos(key), key));
        }

        let package = project.package(&config.package).ok_or_else(no_package)?;
        layout::check_package(&package)?;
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

    /// Without `--version`, the placeholders stand for the version of the base among the objects.
    pub fn fill_from_base(&mut self, objects: &[Object]) {
        if self.version.is_some() {
            return;
        }
        let base = base::find(objects, &self.package).map(Csv::assume);
        let version = base.and_then(Csv::version).unwrap_or(NO_VERSION);
        self.config.fill(&version);
        self.patches.fill(&version);
        (self.channels, self.default_channel) = channel_labels(&self.config);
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
        let dockerfile = Some(labels.dockerfile(folder)?);
        // A run that leaves the manifests alone has read no base.
        if let Some((key, _)) = labels.iter().find(|(_, value)| has_placeholder(value)) {
            return Err(needs_version(Pos::NONE, key));
        }
        if self
            .dependencies()
            .iter()
            .any(|it| has_placeholder(&it.to_json()))
        {
            return Err(needs_version(
                self.config.pos("dependencies"),
                "dependencies",
            ));
        }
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

fn needs_version(place: Pos, key: &str) -> Finding {
    let cause = format!("`{key}` has a placeholder for the version, which is not known here");
    Code::InvalidSetting
        .at(place, cause)
        .help("pass `--version`")
}

/// An empty one is none, as for operator-sdk.
pub fn parse_version(flag: Option<&str>) -> Result<Option<Version>, Finding> {
    let Some(text) = flag.filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    Version::parse(text).map(Some).map_err(|error| {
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
