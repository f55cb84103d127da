//! `Bundle`: an OLM bundle in memory, with its CSV, other manifests, metadata and raw files.

use std::collections::BTreeMap;
use std::fmt;

use super::channels::bare_name;
use super::csv::Csv;
use super::draft::Draft;
use super::input_facts::InputFacts;
use super::metadata;
use super::openshift::{OpenShiftRange, OpenShiftVersion};
use crate::finding::{Code, Finding};
use crate::model::kube::meta::Labels;
use crate::model::kube::version::{KubeTarget, KubeVersion};
use crate::model::kube::{Kind, Object, ObjectView};
use crate::model::view::Text;
use crate::text::source::{Placed, Pos};
use crate::text::yaml::Node;

/// The contents of a bundle's files, by their `/`-separated path within the bundle.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Debug)]
pub struct Bundle {
    /// The folder or image that the bundle was read from. Empty while a bundle is being generated.
    pub origin: String,
    /// The bundle's CSV in editable form. To read it, call `csv()`.
    pub draft: Draft,
    /// Every object in `manifests/` except the CSV.
    pub manifests: Vec<Object>,
    /// The sample objects behind `alm-examples`, kept so that findings can point at their source
    /// lines. Empty in a bundle that was loaded and not generated.
    pub samples: Vec<Object>,
    pub input: InputFacts,
    pub metadata: Metadata,
    pub files: Files,
    /// The Kubernetes version that the user asked to validate against. See `kube_target()`.
    pub requested_kube: Option<KubeVersion>,
    pub choices: EnabledOptions,
    /// The other channels of the bundle's package, if known from a catalog or an OperatorHub repo.
    pub other_channels: Option<Vec<String>>,
}

/// The `generate bundle` options that are already on, so that no finding suggests them again. None
/// is on for a bundle that was loaded and not generated.
#[derive(Clone, Copy, Debug, Default)]
pub struct EnabledOptions {
    /// `None` if the user has neither asked for `adoptCerts` nor turned it off.
    pub adopts_certs: Option<bool>,
    pub uses_pod_ports: bool,
}

impl EnabledOptions {
    /// The advice to print on how to get OLM's certificate into the operator's own volume.
    pub fn way_to_adopt(self) -> &'static str {
        if self.adopts_certs == Some(true) {
            "name the volume in `--serving-volume`"
        } else {
            "generate with `--adopt-certs`"
        }
    }
}

/// Why a bundle is not for some version of OpenShift. It displays as "needs Kubernetes 1.30".
#[derive(Clone, Copy, Debug)]
pub enum Exclusion<'a> {
    Range(Text<'a>),
    Kubernetes(Text<'a>),
}

impl fmt::Display for Exclusion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Exclusion::Range(range) => write!(f, "has the OpenShift range `{range}`"),
            Exclusion::Kubernetes(least) => write!(f, "needs Kubernetes {least}"),
        }
    }
}

impl Placed for Exclusion<'_> {
    fn pos(&self) -> Pos {
        match self {
            Exclusion::Range(value) | Exclusion::Kubernetes(value) => value.pos(),
        }
    }
}

/// The parsed annotations, dependencies and properties from a bundle's `metadata/` folder.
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
            named: self.requested_kube,
            least: least.get().and_then(KubeVersion::parse),
        }
    }

    /// The value that keeps this bundle off an OpenShift version, if there is one.
    pub fn exclusion_from(&self, openshift: OpenShiftVersion) -> Option<Exclusion<'_>> {
        let range = self.metadata.openshift_range();
        if range.is_some_and(|range| !range.contains(openshift)) {
            return Some(Exclusion::Range(self.metadata.openshift_versions()));
        }
        let needs_newer = self.kube_target().least > Some(openshift.kubernetes());
        needs_newer.then(|| Exclusion::Kubernetes(self.csv().min_kube_version()))
    }

    pub fn all<'a, V: ObjectView<'a>>(&'a self) -> impl Iterator<Item = V> + Clone {
        self.manifests.iter().filter_map(Object::read_as)
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Object> + Clone {
        self.manifests
            .iter()
            .filter(move |object| object.kind == kind)
    }

    /// The bundle's properties: first from the `olm.properties` annotation, then from `metadata/`.
    pub fn properties(&self) -> Vec<Node> {
        let annotation = self.csv().properties();
        let annotated = Node::from_json(annotation.or_empty()).unwrap_or_default();
        let place = annotation.node().pos.or(self.csv().object().name_pos());

        let mut all = Vec::new();
        for property in annotated.items() {
            all.push(property.clone().placed(place));
        }
        all.extend_from_slice(&self.metadata.properties);
        all
    }

    /// All the bundle's objects, starting with the CSV.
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

    /// The annotation that names the folder with the bundle's scorecard tests.
    pub fn test_folder(&self) -> Text<'_> {
        Labels::of(&self.annotations).at(metadata::TEST_FOLDER)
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

    /// Whether the annotation `com.redhat.openshift.versions` is set and not empty.
    pub fn names_openshift_versions(&self) -> bool {
        !self.annotations[metadata::OPENSHIFT_VERSIONS].is_empty()
    }

    pub fn openshift_versions(&self) -> Text<'_> {
        Labels::of(&self.annotations).at(metadata::OPENSHIFT_VERSIONS)
    }

    /// The OpenShift versions that the bundle is for, or `None` if the annotation does not parse.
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

    /// The default channel, if it is not among the bundle's own.
    pub fn foreign_default_channel(&self) -> Option<&str> {
        let name = self.default_channel()?;
        self.channels().all(|it| it != name).then_some(name)
    }
}
