//! The labels of a bundle, and `metadata/annotations.yaml`, which lists them.

use std::collections::HashMap;

use indexmap::IndexMap;
use minijinja::context;

use super::channels::ChannelLabel;
use crate::text::source::Pos;
use crate::text::template;
use crate::text::yaml;

pub const MEDIA_TYPE: &str = "operators.operatorframework.io.bundle.mediatype.v1";
pub const MANIFESTS: &str = "operators.operatorframework.io.bundle.manifests.v1";
pub const METADATA: &str = "operators.operatorframework.io.bundle.metadata.v1";
pub const PACKAGE: &str = "operators.operatorframework.io.bundle.package.v1";
pub const CHANNELS: &str = "operators.operatorframework.io.bundle.channels.v1";
pub const DEFAULT_CHANNEL: &str = "operators.operatorframework.io.bundle.channel.default.v1";
pub const TEST_FOLDER: &str = "operators.operatorframework.io.test.config.v1";
pub const OPENSHIFT_VERSIONS: &str = "com.redhat.openshift.versions";
pub const BUILDER_LABEL: &str = "operators.operatorframework.io.metrics.builder";
pub const BUILDER_ANNOTATION: &str = "operators.operatorframework.io/builder";
pub const BUILDER: &str = concat!("bundlesmith-v", env!("CARGO_PKG_VERSION"));

const METRICS_MEDIA_TYPE: &str = "operators.operatorframework.io.metrics.mediatype.v1";
const PROJECT_LAYOUT: &str = "operators.operatorframework.io.metrics.project_layout";

const TEMPLATE: &str = include_str!("../../../templates/annotations.yaml");

/// The labels whose values are the same in every bundle.
pub const FIXED: [(&str, &str); 3] = [
    (MEDIA_TYPE, "registry+v1"),
    (MANIFESTS, "manifests/"),
    (METADATA, "metadata/"),
];

const TESTING: [(&str, &str); 2] = [
    (
        "operators.operatorframework.io.test.mediatype.v1",
        "scorecard+v1",
    ),
    (TEST_FOLDER, "tests/scorecard/"),
];

/// A bundle's labels, which are written to both `annotations.yaml` and the Dockerfile.
#[derive(Debug)]
pub struct Labels<'a> {
    core: IndexMap<&'a str, &'a str>,
    /// The quote character that the user put around a label's value, by label key.
    quotes: HashMap<&'a str, char>,
    testing: &'static [(&'static str, &'static str)],
}

/// The formatted label lines, in two groups: the core labels and the scorecard test labels.
pub(super) struct Lines {
    pub core: Vec<String>,
    pub testing: Vec<String>,
}

impl<'a> Labels<'a> {
    pub fn new(
        package: &'a str,
        channels: &'a ChannelLabel,
        default_channel: Option<&'a ChannelLabel>,
        layout: &'a str,
    ) -> Labels<'a> {
        let mut labels = Labels {
            core: IndexMap::from(FIXED),
            quotes: HashMap::new(),
            testing: &[],
        };
        labels.core.insert(PACKAGE, package);
        labels.add_channels(CHANNELS, channels);
        if let Some(channel) = default_channel {
            labels.add_channels(DEFAULT_CHANNEL, channel);
        }
        labels.core.insert(BUILDER_LABEL, BUILDER);
        labels.core.insert(METRICS_MEDIA_TYPE, "metrics+v1");
        labels.core.insert(PROJECT_LAYOUT, layout);
        labels
    }

    fn add_channels(&mut self, key: &'a str, label: &'a ChannelLabel) {
        self.core.insert(key, &label.names);
        self.quotes.extend(label.quote.map(|quote| (key, quote)));
    }

    /// Adds labels. An existing label gets the new value, but keeps its position in the order.
    pub fn extend(&mut self, labels: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (key, value) in labels {
            self.core.insert(key, value);
            self.quotes.remove(key);
        }
    }

    pub fn add_scorecard(&mut self) {
        self.testing = &TESTING;
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let core = self.core.iter().map(|(key, value)| (*key, *value));
        core.chain(self.testing.iter().copied())
    }

    pub fn annotations(&self) -> String {
        let Lines { core, testing } = self.lines(": ", annotation_line);
        template::fill(TEMPLATE, context! { core, testing })
    }

    /// Formats each label with `line`. One that the user quoted keeps its quotes, after `sign`.
    pub(super) fn lines(&self, sign: &str, line: fn(&str, &str) -> String) -> Lines {
        let core = self
            .core
            .iter()
            .map(|(key, value)| match self.quotes.get(key) {
                Some(quote) => format!("{key}{sign}{quote}{value}{quote}"),
                None => line(key, value),
            });
        let testing = self.testing.iter().map(|(key, value)| line(key, value));
        Lines {
            core: core.collect(),
            testing: testing.collect(),
        }
    }
}

/// Formats one line of `annotations.yaml`. A channel like `4.9` stays unquoted, as operator-sdk
/// writes it, but `4.10` is quoted because YAML would read it as 4.1.
fn annotation_line(key: &str, value: &str) -> String {
    let is_channel = key == CHANNELS || key == DEFAULT_CHANNEL;
    let key = yaml::inline(key);
    if is_channel && is_number_as_written(value) {
        format!("{key}: {value}")
    } else {
        format!("{key}: {}", yaml::inline(value))
    }
}

/// Whether YAML reads the text as a number, and would write that number the same way.
fn is_number_as_written(text: &str) -> bool {
    let Ok(parsed) = yaml::parse(text, Pos::NONE) else {
        return false;
    };
    let Some(node) = parsed.documents.first() else {
        return false;
    };
    node.number().is_some() && yaml::scalar_text(&node.value).as_deref() == Some(text)
}
