//! `metadata/annotations.yaml` and `bundle.Dockerfile`, which list the same labels.

use indexmap::IndexMap;
use minijinja::context;

use crate::finding::{Finding, say};
use crate::text::source::Pos;
use crate::text::template;
use crate::text::yaml::{self, Node};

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

#[derive(Debug)]
pub struct Labels<'a> {
    core: IndexMap<&'a str, &'a str>,
    testing: &'static [(&'static str, &'static str)],
}

impl<'a> Labels<'a> {
    pub fn new(
        package: &'a str,
        channels: &'a str,
        default_channel: Option<&'a str>,
        layout: &'a str,
    ) -> Labels<'a> {
        let mut core = IndexMap::from(FIXED);
        core.extend([(PACKAGE, package), (CHANNELS, channels)]);
        core.extend(default_channel.map(|channel| (DEFAULT_CHANNEL, channel)));
        core.extend([
            (BUILDER_LABEL, BUILDER),
            (
                "operators.operatorframework.io.metrics.mediatype.v1",
                "metrics+v1",
            ),
            (
                "operators.operatorframework.io.metrics.project_layout",
                layout,
            ),
        ]);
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
        self.core
            .iter()
            .map(|(key, value)| (*key, *value))
            .chain(self.testing.iter().copied())
    }

    pub fn annotations(&self) -> String {
        let (core, testing) = self
            .lines(|key, value| format!("{}: {}", yaml::inline(key), annotation_value(key, value)));
        template::fill(
            include_str!("../../../templates/annotations.yaml"),
            context! { core, testing },
        )
    }

    /// Fails for text that no quoting can keep on one line.
    pub fn dockerfile(&self, bundle_dir: &str) -> Result<String, Finding> {
        let texts = self.iter().flat_map(|(key, value)| {
            [
                ("the label".to_owned(), key),
                (format!("the value of `{key}`,"), value),
            ]
        });
        let mut texts = texts.chain([("the output folder".to_owned(), bundle_dir)]);
        if let Some((what, text)) = texts.find(|(_, text)| text.contains(char::is_control)) {
            return Err(say::unsafe_label(Pos::NONE, what, text));
        }
        let (core, testing) =
            self.lines(|key, value| format!("{}={}", docker_word(key), docker_word(value)));
        let folders = ["manifests", "metadata"]
            .into_iter()
            .chain((!testing.is_empty()).then_some("tests/scorecard"));
        let copies: Vec<_> = folders
            .map(|folder| copy_arguments(bundle_dir, folder))
            .collect();
        Ok(template::fill(
            include_str!("../../../templates/bundle.Dockerfile"),
            context! { core, testing, copies },
        ))
    }

    fn lines(&self, line: impl Fn(&str, &str) -> String) -> (Vec<String>, Vec<String>) {
        let mut core: Vec<_> = self.iter().map(|(key, value)| line(key, value)).collect();
        let testing = core.split_off(self.core.len());
        (core, testing)
    }
}

/// operator-sdk never quotes. That is harmless for a channel `4.9`, which is read back as such, but not for `4.10`.
fn annotation_value(key: &str, value: &str) -> String {
    let unquoted = yaml::parse(value, Pos::NONE)
        .ok()
        .and_then(|parsed| parsed.documents.into_iter().next());
    let survives = unquoted.is_some_and(|node| {
        node.number().is_some() && yaml::scalar_text(&node.value).as_deref() == Some(value)
    });
    if survives && [CHANNELS, DEFAULT_CHANNEL].contains(&key) {
        value.to_owned()
    } else {
        yaml::inline(value)
    }
}

fn is_bare(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+,-./:@_".contains(c))
}

/// Escapes what a Dockerfile expands or unquotes.
fn escaped(text: &str, special: &str) -> String {
    text.chars()
        .flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

fn docker_word(text: &str) -> String {
    if is_bare(text) {
        text.to_owned()
    } else {
        format!("\"{}\"", escaped(text, "\\\"$"))
    }
}

fn copy_arguments(bundle_dir: &str, folder: &str) -> String {
    let (from, to) = (format!("{bundle_dir}/{folder}"), format!("/{folder}/"));
    if is_bare(&from) && !from.starts_with('-') {
        format!("{from} {to}")
    } else {
        Node::from(vec![escaped(&from, "\\\"'$"), to]).to_json()
    }
}
