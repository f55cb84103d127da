//! The labels of a bundle, and `metadata/annotations.yaml`, which lists them.

use indexmap::IndexMap;
use minijinja::context;

use crate::text::source::Pos;
use crate::text::template;
use crate::text::yaml;

pub const MEDIA_TYPE: &str = "operators.operatorframework.io.bundle.mediatype.v1";
pub const MANIFESTS: &str = "operators.operatorframework.io.bundle.manifests.v1";
pub const METADATA: &str = "operators.operatorframework.io.bundle.metadata.v1";
pub const PACKAGE: &str = "operators.operatorframework.io.bundle.package.v1";
pub const CHANNELS: &str = "operators.operatorframework.io.bundle.channels.v1";
pub const DEFAULT_CHANNEL: &str = "operators.operatorframework.io.bundle.channel.default.v1";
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
    (
        "operators.operatorframework.io.test.config.v1",
        "tests/scorecard/",
    ),
];

/// What `annotations.yaml` and the Dockerfile both list.
#[derive(Debug)]
pub struct Labels<'a> {
    core: IndexMap<&'a str, &'a str>,
    testing: &'static [(&'static str, &'static str)],
}

/// A line for each label, in the two groups that both files have.
pub(super) struct Lines {
    pub core: Vec<String>,
    pub testing: Vec<String>,
}

impl<'a> Labels<'a> {
    pub fn new(
        package: &'a str,
        channels: &'a str,
        default_channel: Option<&'a str>,
        layout: &'a str,
    ) -> Labels<'a> {
        let mut core = IndexMap::from(FIXED);
        core.insert(PACKAGE, package);
        core.insert(CHANNELS, channels);
        if let Some(channel) = default_channel {
            core.insert(DEFAULT_CHANNEL, channel);
        }
        core.insert(BUILDER_LABEL, BUILDER);
        core.insert(METRICS_MEDIA_TYPE, "metrics+v1");
        core.insert(PROJECT_LAYOUT, layout);
        Labels { core, testing: &[] }
    }

    /// A label that is there already keeps its place.
    pub fn extend(&mut self, labels: impl IntoIterator<Item = (&'a str, &'a str)>) {
        self.core.extend(labels);
    }

    pub fn add_scorecard(&mut self) {
        self.testing = &TESTING;
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let core = self.core.iter().map(|(key, value)| (*key, *value));
        core.chain(self.testing.iter().copied())
    }

    pub fn annotations(&self) -> String {
        let Lines { core, testing } = self.lines(annotation_line);
        template::fill(TEMPLATE, context! { core, testing })
    }

    pub(super) fn lines(&self, line: fn(&str, &str) -> String) -> Lines {
        let core = self.core.iter().map(|(key, value)| line(key, value));
        let testing = self.testing.iter().map(|(key, value)| line(key, value));
        Lines {
            core: core.collect(),
            testing: testing.collect(),
        }
    }
}

/// operator-sdk never quotes. That is harmless for a channel `4.9`, which is read back as such,
/// but not for `4.10`.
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
