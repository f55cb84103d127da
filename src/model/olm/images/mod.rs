//! Finds the image references in a bundle, for the code that replaces, pins, lists and checks them.

pub mod lock;
mod pin;
mod rewrite;
mod variables;
pub mod words;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::ops::Range;

use indexmap::IndexMap;

pub use pin::Digests;
pub use rewrite::rewrite;
pub use words::Evidence;

use super::bundle::Bundle;
use super::csv::Csv;
use crate::model::kube::Object;
use crate::model::kube::secret::ConfigMap;
use crate::model::kube::workload::container::Container;
use crate::model::view::Text;
use crate::text::source::Pos;
use crate::text::yaml::Node;

pub const VARIABLE_PREFIX: &str = "RELATED_IMAGE_";

/// One occurrence of an image reference in a bundle's manifests.
#[derive(Clone, Debug)]
pub struct Mention<'a> {
    pub image: &'a str,
    pub place: Place<'a>,
    pub evidence: Evidence,
    /// The YAML string that contains the image reference. `range` is the byte range within it.
    node: &'a Node,
    range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place<'a> {
    /// The image is in the `relatedImages` entry with this name.
    Related(&'a str),
    Container(Owner<'a>),
    Variable(Owner<'a>, &'a str),
    /// The image is in a container's `command` or `args`.
    Argument(Owner<'a>),
    /// The image is in a sample custom resource in the CSV's `alm-examples` annotation.
    Sample,
    /// The image is in the annotation with this key, on the CSV or on a pod template.
    Annotation(&'a str),
    /// The image is in the value of this ConfigMap key.
    Data(&'a str),
    /// The image is in other text of the CSV, such as its description, and so is never pulled.
    Prose,
}

/// Identifies a container by its Deployment's name and its own name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Owner<'a> {
    pub deployment: &'a str,
    pub container: &'a str,
}

impl Mention<'_> {
    /// The source position of the image's YAML string, or `Pos::NONE` if the string was generated.
    pub fn pos(&self) -> Pos {
        self.node.pos
    }
}

/// Prints a phrase such as "in a sample", which follows the words "the image" in a message.
impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Related(_) => write!(f, "in `relatedImages`"),
            Place::Container(owner) => write!(f, "of container `{}`", owner.container),
            Place::Variable(_, name) => write!(f, "in variable `{name}`"),
            Place::Argument(owner) => write!(f, "in an argument of `{}`", owner.container),
            Place::Sample => write!(f, "in a sample"),
            Place::Annotation(key) => write!(f, "in annotation `{key}`"),
            Place::Data(key) => write!(f, "under `{key}` in a ConfigMap"),
            Place::Prose => write!(f, "in the CSV's text"),
        }
    }
}

/// A reference to an image that a cluster may have to pull, as opposed to a mention in prose.
#[derive(Clone, Copy, Debug)]
pub struct Use<'a> {
    pub object: &'a Object,
    pub place: Place<'a>,
    pub evidence: Evidence,
    pub pos: Pos,
}

impl Bundle {
    /// Maps each image that a cluster may have to pull to the places that reference it.
    pub fn images(&self) -> BTreeMap<&str, Vec<Use<'_>>> {
        let mut images = BTreeMap::<_, Vec<_>>::new();
        for object in self.objects() {
            for mention in mentions(object, self.csv()) {
                if mention.place != Place::Prose && mention.evidence > Evidence::Possible {
                    images.entry(mention.image).or_default().push(Use {
                        object,
                        place: mention.place,
                        evidence: mention.evidence,
                        pos: mention.pos().or(object.name_pos()),
                    });
                }
            }
        }
        images
    }

    /// The images in fields that hold only an image, each with the position of its first use.
    pub fn declared_images(&self) -> IndexMap<String, Pos> {
        let all = Vec::from_iter(self.objects().flat_map(|it| mentions(it, self.csv())));
        first_places(all.iter().filter(|it| it.evidence == Evidence::Declared))
    }
}

impl<'a> Csv<'a> {
    /// The images that containers run, or are told of in their env vars and arguments.
    pub fn container_images(self) -> Vec<Mention<'a>> {
        let mut finder = ImageFinder::default();
        finder.containers(self);
        finder.found
    }
}

/// Finds all image references in a CSV or ConfigMap. `csv` shows which ConfigMap keys hold images.
pub fn mentions<'a>(object: &'a Object, csv: Csv) -> Vec<Mention<'a>> {
    let mut finder = ImageFinder::default();
    if let Some(csv) = object.read_as::<Csv>() {
        finder.csv(csv);
    }
    if let Some(config_map) = object.read_as::<ConfigMap>() {
        finder.config_map(config_map, csv);
    }
    finder.found
}

fn first_places<'a>(mentions: impl Iterator<Item = &'a Mention<'a>>) -> IndexMap<String, Pos> {
    let mut images = IndexMap::new();
    for mention in mentions {
        let pos: &mut Pos = images.entry(mention.image.to_owned()).or_default();
        *pos = pos.or(mention.pos());
    }
    images
}

#[derive(Default)]
struct ImageFinder<'a> {
    found: Vec<Mention<'a>>,
    /// The addresses of the YAML strings already searched, so that no string is recorded twice.
    claimed: HashSet<*const Node>,
}

impl<'a> ImageFinder<'a> {
    fn csv(&mut self, csv: Csv<'a>) {
        for entry in csv.related_images() {
            self.field(entry.image(), Place::Related(entry.name().or_empty()));
        }
        self.containers(csv);

        let annotated = csv.container_image();
        let place = Place::Annotation("containerImage");
        // A `containerImage` that lists several images is searched as free text further down.
        if !annotated.or_empty().contains([',', ' ']) {
            self.field(annotated, place);
        }
        self.text(csv.examples().node(), "", Place::Sample);

        let tree = &csv.object().node;
        tree.walk(&mut |node| {
            for (key, value) in node["metadata"]["annotations"].entries() {
                self.text(value, key, Place::Annotation(key));
            }
        });
        tree.walk(&mut |node| self.text(node, "", Place::Prose));
    }

    fn containers(&mut self, csv: Csv<'a>) {
        for entry in csv.deployments() {
            for container in entry.pod().all_containers() {
                self.container(entry.name().or_empty(), container);
            }
        }
    }

    /// Searches a ConfigMap. A key holds an image if it feeds a `RELATED_IMAGE_` env var, or has
    /// that prefix itself, since an operator may read the ConfigMap through the API.
    fn config_map(&mut self, config_map: ConfigMap<'a>, csv: Csv) {
        let variables = csv.image_variables_from(config_map);
        let fed_keys: HashSet<_> = variables.iter().map(|it| it.key).collect();
        for (key, value) in config_map.data().iter() {
            if key.starts_with(VARIABLE_PREFIX) || fed_keys.contains(key) {
                self.field(value, Place::Data(key));
            } else {
                self.text(value.node(), key, Place::Data(key));
            }
        }
    }

    fn container(&mut self, deployment: &'a str, container: Container<'a>) {
        let owner = Owner {
            deployment,
            container: container.name().or_empty(),
        };
        self.field(container.image(), Place::Container(owner));

        for variable in container.variables() {
            let name = variable.name().or_empty();
            let place = Place::Variable(owner, name);
            if name.starts_with(VARIABLE_PREFIX) {
                self.field(variable.value(), place);
            } else {
                self.text(variable.value().node(), name, place);
            }
        }

        let mut flag = "";
        for argument in container.command().iter().chain(container.args()) {
            self.text(argument.node(), flag, Place::Argument(owner));
            let text = argument.or_empty();
            let takes_next = text.starts_with('-') && !text.contains('=');
            flag = if takes_next { text } else { "" };
        }
    }

    /// Records the whole value of an image field, such as a container's `image`, as one image.
    fn field(&mut self, value: Text<'a>, place: Place<'a>) {
        // Trim the trailing newline that a value has when it was generated from a file.
        let length = value.or_empty().trim_end_matches('\n').len();
        if length > 0 {
            self.claimed.insert(value.node());
            self.add(value.node(), 0..length, place, Evidence::Declared);
        }
    }

    /// Searches free text, such as an argument or an annotation, and records the images in it.
    fn text(&mut self, node: &'a Node, name: &str, place: Place<'a>) {
        if node.str().contains(':') && self.claimed.insert(node) {
            for (range, evidence) in words::images_in(node.str(), name) {
                self.add(node, range, place, evidence);
            }
        }
    }

    fn add(&mut self, node: &'a Node, range: Range<usize>, place: Place<'a>, evidence: Evidence) {
        self.found.push(Mention {
            image: &node.str()[range.clone()],
            place,
            evidence,
            node,
            range,
        });
    }
}
