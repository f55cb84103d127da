//! The settings that `config init` proposes, and their text with its comments.

use std::collections::BTreeMap;

use crate::text::secret::{holds_private_key, is_credential, is_plain_credential};
use crate::text::yaml::{self, Node};

const HEADING: &str = "\
# Settings for bundlesmith. `bundlesmith schema` describes every key, and flags override them.
# {version}, {major} and {minor} stand for the value of --version and its parts.
";

/// A setting that can be proposed. The file lists the settings in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Package,
    Input,
    OutputDir,
    Dockerfile,
    Channels,
    DefaultChannel,
    OpenShiftVersions,
    Labels,
    DockerfileLabels,
    Dependencies,
    Images,
    Env,
    ExtraServiceAccounts,
    Exclude,
    Keep,
    ContainerImage,
    SkipRange,
    Replaces,
    Skips,
    MinKubeVersion,
    CsvLabels,
    CsvAnnotations,
    RelatedImages,
    OwnedOrder,
}

impl Key {
    /// The setting's dotted path.
    pub fn path(self) -> &'static str {
        match self {
            Key::Package => "package",
            Key::Input => "input",
            Key::OutputDir => "outputDir",
            Key::Dockerfile => "dockerfile",
            Key::Channels => "channels",
            Key::DefaultChannel => "defaultChannel",
            Key::OpenShiftVersions => "openshiftVersions",
            Key::Labels => "labels",
            Key::DockerfileLabels => "dockerfileLabels",
            Key::Dependencies => "dependencies",
            Key::Images => "images",
            Key::Env => "env",
            Key::ExtraServiceAccounts => "extraServiceAccounts",
            Key::Exclude => "exclude",
            Key::Keep => "keep",
            Key::ContainerImage => "csv.containerImage",
            Key::SkipRange => "csv.skipRange",
            Key::Replaces => "csv.replaces",
            Key::Skips => "csv.skips",
            Key::MinKubeVersion => "csv.minKubeVersion",
            Key::CsvLabels => "csv.labels",
            Key::CsvAnnotations => "csv.annotations",
            Key::RelatedImages => "csv.relatedImages",
            Key::OwnedOrder => "csv.ownedOrder",
        }
    }

    fn comment(self) -> &'static str {
        match self {
            Key::Package => "The package's name, which starts the name of each release.",
            Key::Input => "Where the manifests come from. A pipe into bundlesmith is ignored.",
            Key::OutputDir => "The folder that the bundle is written to.",
            Key::Dockerfile => "The path that the bundle's Dockerfile is written to.",
            Key::Channels => "The channels that each release is published in.",
            Key::DefaultChannel => "The channel for a subscription that names none.",
            Key::OpenShiftVersions => "The OpenShift versions whose catalogs get the bundle.",
            Key::Labels => "Labels for annotations.yaml and the Dockerfile.",
            Key::DockerfileLabels => "Labels for the Dockerfile only.",
            Key::Dependencies => "The entries of metadata/dependencies.yaml.",
            Key::Images => {
                "The input's images, each with the image that replaces it.\n\
                 Remove any that only bring back an older image."
            }
            Key::Env => "New values for env vars that the containers declare.",
            Key::ExtraServiceAccounts => {
                "Accounts that no Deployment runs as, but whose RBAC rules go into the CSV."
            }
            Key::Exclude => {
                "Objects that the input has and the committed bundle lacks.\n\
                 Remove any that are only newer than that bundle."
            }
            Key::Keep => {
                "Committed files that the input does not give. They are never pruned.\n\
                 Remove any that are only left over from an older input."
            }
            Key::ContainerImage => "The image in the listing. `auto` is the operator's own.",
            Key::SkipRange => "The versions that can upgrade straight to this release.",
            Key::Replaces => {
                "The release before this one. It must follow each release: change it each time,\n\
                 or write `auto`, which finds it in the catalogs under `release`."
            }
            Key::Skips => "The releases that an upgrade passes over. Review them for each release.",
            Key::MinKubeVersion => "The oldest Kubernetes version that the operator supports.",
            Key::CsvLabels => "Labels that the base CSV lacks.",
            Key::CsvAnnotations => "Annotations that the base CSV lacks.",
            Key::RelatedImages => "Images to mirror, besides those in RELATED_IMAGE_ env vars.",
            Key::OwnedOrder => "The order in which consoles list the CRDs.",
        }
    }

    /// Whether each value is a name, a path or an image. In those, a word such as `token` is no
    /// sign of a credential.
    fn holds_only_names(self) -> bool {
        !matches!(
            self,
            Key::Labels
                | Key::DockerfileLabels
                | Key::Dependencies
                | Key::CsvLabels
                | Key::CsvAnnotations
        )
    }
}

/// The proposed settings. A value that may be a credential is never taken, and so stays among the
/// differences that are listed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(BTreeMap<Key, Node>);

impl Settings {
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.0.keys().copied()
    }

    pub fn has(&self, key: Key) -> bool {
        self.0.contains_key(&key)
    }

    pub fn set(&mut self, key: Key, value: impl Into<Node>) {
        let value = value.into();
        if !holds_secret(key, "", &value) {
            self.0.insert(key, value);
        }
    }

    /// Sets a list. An empty list unsets the key.
    pub fn set_list<T: Into<Node>>(&mut self, key: Key, items: impl IntoIterator<Item = T>) {
        let items: Vec<Node> = items.into_iter().map(Into::into).collect();
        self.0.remove(&key);
        if !items.is_empty() {
            self.set(key, items);
        }
    }

    /// Sets one entry of a map.
    pub fn set_entry(&mut self, key: Key, name: &str, value: impl Into<Node>) {
        let value = value.into();
        if !is_plain_credential("", name) && !holds_secret(key, name, &value) {
            self.0.entry(key).or_default().set(name, value);
        }
    }

    /// The text of the settings file, without the examples at its end.
    pub fn text(&self) -> String {
        let mut text = HEADING.to_owned();
        let mut open_section = None;
        for (key, value) in &self.0 {
            let Some((section, name)) = key.path().split_once('.') else {
                text += "\n";
                text += &commented(key.comment(), "");
                text += &yaml::write(&Node::default().with(key.path(), value));
                continue;
            };

            // Write the section around each value, so that the YAML writer does the indenting.
            let entry = Node::default().with(name, value);
            let written = yaml::write(&Node::default().with(section, entry));
            let (first_line, rest) = written.split_once('\n').unwrap_or_default();
            if open_section.replace(section) != Some(section) {
                text += &format!("\n{first_line}\n");
            }
            text += &commented(key.comment(), "  ");
            text += rest;
        }
        text
    }

    /// The number of digests in the settings. A digest cannot follow the version.
    pub fn count_digests(&self) -> usize {
        let mut count = 0;
        for value in self.0.values() {
            value.walk(&mut |node| count += usize::from(node.str().contains("@sha256:")));
        }
        count
    }
}

fn commented(text: &str, indent: &str) -> String {
    let lines = text.lines().map(|line| format!("{indent}# {line}\n"));
    lines.collect()
}

fn holds_secret(key: Key, name: &str, value: &Node) -> bool {
    if let Some(text) = value.as_str() {
        return is_plain_credential(name, text)
            || holds_private_key(text)
            || (!key.holds_only_names() && is_credential(name, text));
    }
    let items = value.items().iter().map(|item| (name, item));
    let mut children = items.chain(value.entries());
    children.any(|(name, child)| holds_secret(key, name, child))
}
