//! All inputs to a bundle other than the manifests: package, version, channels and settings.

use std::collections::BTreeMap;

use semver::Version;

use super::Input;
use crate::finding::{Code, Finding};
use crate::model::kube::{Object, ObjectView};
use crate::model::olm::bundle::{EnabledOptions, Files};
use crate::model::olm::channels::ChannelLabel;
use crate::model::olm::csv::{Csv, NO_VERSION};
use crate::model::olm::layout::{self, ANNOTATIONS, DEPENDENCIES};
use crate::model::olm::metadata::{CHANNELS, DEFAULT_CHANNEL, Labels, OPENSHIFT_VERSIONS, PACKAGE};
use crate::model::olm::written;
use crate::project::base;
use crate::project::chart::Chart;
use crate::project::config::{
    Config, Fill, InputSource, Patch, WebhookPorts, has_placeholder, needs_version,
};
use crate::project::render::helm_namespace;
use crate::project::scaffold::{Project, no_package};
use crate::text::source::{Pos, Sources};
use crate::text::yaml::Node;

const USUAL_CHANNEL: &str = "alpha";

/// The validated settings for one bundle, with defaults applied and referenced files read.
#[derive(Debug)]
pub struct Recipe {
    pub package: String,
    pub version: Option<Version>,
    pub layout: String,
    channels: ChannelLabel,
    default_channel: ChannelLabel,
    /// The settings from `bundlesmith.yaml`, overridden by command-line flags.
    pub config: Config,
    /// The CSV's `description` and `icon`, as read from the files that the settings name.
    pub attachments: Node,
    pub patches: Vec<Patch>,
    pub chart: Option<Chart>,
    /// The namespace that we have helm render the input into.
    pub render_namespace: Option<String>,
}

/// A bundle's generated `metadata/` files and its Dockerfile.
#[derive(Debug)]
pub struct MetadataFiles {
    pub files: Files,
    /// The Dockerfile's text, or `None` to leave the Dockerfile on disk unchanged.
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
        layout::check_package(&package).map_err(|it| it.placed(config.pos("package")))?;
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
            render_namespace: None,
            config,
        })
    }

    /// Returns the bundle's input, as `Input::choose` does. A chart that is the input also fills
    /// the listing, unless the `chart` setting names another.
    pub fn choose_input(
        &mut self,
        from_flags: Option<Input>,
        sources: &mut Sources,
    ) -> Result<Input, Finding> {
        let input = Input::choose(from_flags, &self.config)?;
        if let Input::Setting(setting) = &input
            && let InputSource::Helm(helm) = &setting.source
        {
            let chart = Chart::read(&helm.chart, setting.pos, sources)?;
            self.render_namespace = Some(helm_namespace(helm, &chart.name));
            self.chart.get_or_insert(chart);
        }
        Ok(input)
    }

    /// If `--version` was not given, fills `{version}` and similar from the base CSV's version.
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

    pub fn choices(&self) -> EnabledOptions {
        EnabledOptions {
            adopts_certs: self.config.cert_adoption(),
            uses_pod_ports: self.config.webhook_ports == Some(WebhookPorts::Pod),
        }
    }

    /// Returns the labels that go into both `annotations.yaml` and the Dockerfile.
    pub fn labels(&self) -> Labels<'_> {
        let default_channel = Some(&self.default_channel).filter(|it| !it.names.is_empty());

        let mut labels = Labels::new(&self.package, &self.channels, default_channel, &self.layout);
        if let Some(range) = self.config.openshift_versions.as_deref() {
            labels.extend([(OPENSHIFT_VERSIONS, range)]);
        }
        labels.extend(pairs(&self.config.labels));
        labels
    }

    /// Returns the labels as a YAML map, in which each has the position of its setting.
    pub fn annotations(&self) -> Node {
        let placed = |(key, value)| (key, Node::from(value).placed(self.label_pos(key)));
        self.labels().iter().map(placed).collect()
    }

    /// Generates the `metadata/` files, and a Dockerfile that copies the bundle from `folder`.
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
        let text = labels.dockerfile(folder);
        let dockerfile = Some(text.map_err(|it| it.placed(self.control_character_pos(&labels)))?);
        // Placeholders may be unfilled, as a metadata-only run reads no version from a base CSV.
        if let Some((key, _)) = labels.iter().find(|(_, value)| has_placeholder(value)) {
            return Err(needs_version(self.dockerfile_label_pos(key), key));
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
        let entries = self.config.dependencies.iter().map(Node::of);
        let placed = |(index, entry)| self.config.placed_as_item(entry, "dependencies", index);
        entries.enumerate().map(placed).collect()
    }

    /// Returns the position of the setting that gives a label of `annotations.yaml` its value.
    fn label_pos(&self, key: &str) -> Pos {
        if self.config.labels.contains_key(key) {
            return self.config.entry_pos("labels", key);
        }
        match key {
            PACKAGE => self.config.pos("package"),
            CHANNELS => self.config.pos("channels"),
            DEFAULT_CHANNEL => self.config.pos("defaultChannel"),
            OPENSHIFT_VERSIONS => self.config.pos("openshiftVersions"),
            _ => Pos::NONE,
        }
    }

    fn dockerfile_label_pos(&self, key: &str) -> Pos {
        if self.config.dockerfile_labels.contains_key(key) {
            return self.config.entry_pos("dockerfileLabels", key);
        }
        self.label_pos(key)
    }

    /// Returns the position of the first setting whose text does not fit on a Dockerfile's line.
    fn control_character_pos(&self, labels: &Labels) -> Pos {
        for (key, value) in labels.iter() {
            if key.contains(char::is_control) || value.contains(char::is_control) {
                return self.dockerfile_label_pos(key);
            }
        }
        self.config.pos("outputDir")
    }
}

/// Returns the bundle's channels label and its default channel label, which may be empty.
fn channel_labels(config: &Config) -> (ChannelLabel, ChannelLabel) {
    let channels = if config.channels.is_empty() {
        USUAL_CHANNEL.to_owned()
    } else {
        config.channels.join(",")
    };
    let default = config.default_channel.as_deref().unwrap_or_default();
    (ChannelLabel::parse(&channels), ChannelLabel::parse(default))
}

/// Parses the `--version` flag. An empty value counts as not given, as in operator-sdk.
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
