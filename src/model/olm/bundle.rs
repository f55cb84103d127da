//! A bundle in memory, and its files on disk.

use std::collections::BTreeMap;

use super::channels::bare_name;
use super::csv::Csv;
use super::draft::Draft;
use super::input_facts::InputFacts;
use super::metadata;
use super::openshift::OpenShiftRange;
use crate::finding::{Code, Finding};
use crate::model::kube::meta::Labels;
use crate::model::kube::version::{KubeTarget, KubeVersion};
use crate::model::kube::{Kind, Object, ObjectView};
use crate::model::view::Text;
use crate::text::source::Pos;
use crate::text::yaml::Node;

/// File contents by path within the bundle, with `/` between folders.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Debug)]
pub struct Bundle {
    /// The folder or image that it was read from. Empty in a bundle that is being made.
    pub origin: String,
    /// Read it through `csv()`.
    pub draft: Draft,
    /// Everything in `manifests/` but the CSV.
    pub manifests: Vec<Object>,
    /// The objects that `alm-examples` was made from, whose lines findings can point at.
    /// Empty in a bundle that was read.
    pub samples: Vec<Object>,
    pub input: InputFacts,
    pub metadata: Metadata,
    pub files: Files,
    /// The release that the user asks about. Read it through `kube_target()`.
    pub named_kube: Option<KubeVersion>,
    pub choices: Choices,
    /// The channels that its package has besides, where a catalog or a checkout tells.
    pub other_channels: Option<Vec<String>>,
}

/// What the user has asked of `generate bundle`, so that no fix asks for it again. Nothing is known
/// of a bundle that was read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choices {
    pub adopts_certs: bool,
    pub uses_pod_ports: bool,
}

impl Choices {
    /// How to put OLM's certificate into a volume of the author's.
    pub fn way_to_adopt(self) -> &'static str {
        if self.adopts_certs {
            "name the volume in `--serving-volume`"
        } else {
            "generate with `--adopt-certs`"
        }
    }
}

/// What the files in `metadata/` say.
#[derive(Debug, Default)]
pub struct Metadata {
    pub annotations: Node,
    pub dependencies: Vec<Node>,
    pub properties: Vec<Node>,
}

impl Bundle {
    pub fn csv(&self) -> Csv<'_> {
        self.draft.view()
    }

    pub fn kube_target(&self) -> KubeTarget {
        let least = self.csv().min_kube_version();
        KubeTarget {
            named: self.named_kube,
            least: least.get().and_then(KubeVersion::parse),
        }
    }

    pub fn all<'a, V: ObjectView<'a>>(&'a self) -> impl Iterator<Item = V> + Clone {
        self.manifests.iter().filter_map(Object::read_as)
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Object> + Clone {
        self.manifests
            .iter()
            .filter(move |object| object.kind == kind)
    }

    /// Those in the CSV's annotation, then those in `metadata/`.
    pub fn properties(&self) -> Vec<Node> {
        let annotation = self.csv().properties().or_empty();
        let annotated = Node::from_json(annotation).unwrap_or_default();
        let place = self
            .csv()
            .properties()
            .node()
            .pos
            .or(self.csv().object().name_pos());

        let mut all = Vec::new();
        for property in annotated.items() {
            all.push(property.clone().placed(place));
        }
        all.extend_from_slice(&self.metadata.properties);
        all
    }

    /// The CSV, then the other manifests.
    pub fn objects(&self) -> impl Iterator<Item = &Object> + Clone {
        [self.csv().object()].into_iter().chain(&self.manifests)
    }
}

pub fn no_metadata(place: Pos) -> Finding {
    Code::NotABundle
        .at(place, "the bundle has no `metadata/annotations.yaml`")
        .help("run `bundlesmith generate bundle` with `--metadata`, or without `--manifests`")
}

impl Metadata {
    pub fn package(&self) -> &str {
        self.annotations[metadata::PACKAGE].str()
    }

    pub fn package_text(&self) -> Text<'_> {
        Labels::of(&self.annotations).at(metadata::PACKAGE)
    }

    pub fn channels_text(&self) -> Text<'_> {
        Labels::of(&self.annotations).at(metadata::CHANNELS)
    }

    pub fn channels(&self) -> impl Iterator<Item = &str> + Clone {
        self.annotations[metadata::CHANNELS]
            .str()
            .split(',')
            .map(bare_name)
            .filter(|name| !name.is_empty())
    }

    /// Whether it says which releases of OpenShift it is for.
    pub fn names_openshift_versions(&self) -> bool {
        !self.annotations[metadata::OPENSHIFT_VERSIONS].is_empty()
    }

    /// The annotation `com.redhat.openshift.versions`.
    pub fn openshift_versions(&self) -> Text<'_> {
        Labels::of(&self.annotations).at(metadata::OPENSHIFT_VERSIONS)
    }

    /// `None` if the annotation is no range.
    pub fn openshift_range(&self) -> Option<OpenShiftRange> {
        match self.openshift_versions().if_set() {
            Some(annotation) => OpenShiftRange::parse(annotation.get()?),
            None => Some(OpenShiftRange::All),
        }
    }

    pub fn default_channel(&self) -> Option<&str> {
        self.annotations[metadata::DEFAULT_CHANNEL]
            .as_str()
            .map(bare_name)
            .filter(|name| !name.is_empty())
    }
}
