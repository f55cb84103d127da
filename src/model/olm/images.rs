//! The images that a CSV names, and pinning them to digests.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::csv::Csv;
use super::draft::{Draft, Part};
use super::entries;
use crate::model::kube::ImageName;
use crate::model::view::Text;
use crate::text::source::Pos;
use crate::text::yaml::{Node, Value};

pub const VARIABLE_PREFIX: &str = "RELATED_IMAGE_";

/// Digests by image, as the CSV spells it.
pub type Digests = HashMap<String, String>;

/// An image, under the name that operator-sdk gives it in `relatedImages`.
struct Mention<'a> {
    name: String,
    image: Text<'a>,
    deployment: &'a str,
}

impl Csv<'_> {
    /// Each image once, with the first place that names it.
    pub fn images(self) -> IndexMap<String, Pos> {
        let mut images = IndexMap::new();
        for Mention { image, .. } in mentions(self) {
            let pos: &mut Pos = images.entry(image.to_string()).or_default();
            *pos = pos.or(image.node().pos);
        }
        images
    }
}

fn mentions(csv: Csv<'_>) -> Vec<Mention<'_>> {
    let mut all = Vec::new();
    let mut add = |name, image, deployment| {
        all.push(Mention {
            name,
            image,
            deployment,
        })
    };
    for entry in csv.related_images() {
        add(entry.name().to_string(), entry.image(), "");
    }
    for entry in csv.deployments() {
        let deployment = entry.name().or_empty();
        for container in entry.pod().all_containers() {
            add(container.name().to_string(), container.image(), deployment);
            for variable in container.variables() {
                if let Some(name) = variable.name().or_empty().strip_prefix(VARIABLE_PREFIX) {
                    add(name.to_lowercase(), variable.value(), deployment);
                }
            }
        }
    }
    let annotated = csv.container_image();
    add(annotation_name(annotated.or_empty()), annotated, "");
    all.retain(|mention| !mention.image.is_empty());
    all
}

fn annotation_name(image: &str) -> String {
    let image = ImageName::split(image);
    let hash = image.digest.and_then(|digest| digest.rsplit(':').next());
    let version = hash.or(image.tag).unwrap_or("latest");
    let name = image.repository.rsplit('/').next().unwrap_or_default();
    format!("{name}-{version}-annotation")
}

impl Draft {
    /// Replaces each tag by its digest, and lists every image in `relatedImages`.
    pub fn pin(&mut self, digests: &Digests) {
        pin_tree(self.tree_mut(), "", digests);
        self.set(Part::RelatedImages, all_as_related(self.view()));
    }
}

fn all_as_related(csv: Csv) -> Vec<Node> {
    let mut related = IndexMap::new();
    let mut image_of = HashMap::new();
    for Mention {
        mut name,
        image,
        deployment,
    } in mentions(csv)
    {
        // operator-sdk fails where two containers have one name and different images.
        let first = *image_of.entry(name.clone()).or_insert(image);
        if !name.is_empty() && first != image {
            name = format!("{deployment}-{name}");
        }
        let entry = entries::related_image(&name, image);
        related.entry((name, image)).or_insert(entry);
    }
    related.into_values().collect()
}

fn pinned(image: &str, digests: &Digests) -> Option<String> {
    let digest = digests.get(image)?;
    Some(format!("{}@{digest}", ImageName::split(image).repository))
}

fn pin_tree(node: &mut Node, key: &str, digests: &Digests) {
    let is_variable = node["name"].str().starts_with(VARIABLE_PREFIX);
    match &mut node.value {
        Value::Str(text) if matches!(key, "image" | "containerImage") => {
            if let Some(image) = pinned(text, digests) {
                *text = image.into();
            }
        }
        Value::Str(text) if has_registry_and_tag(text) => *text = pin_words(text, digests).into(),
        Value::Seq(items) => {
            for item in items {
                pin_tree(item, "", digests);
            }
        }
        Value::Map(map) => map.retain(|key, child| {
            let key = if is_variable && key == "value" {
                "image"
            } else {
                key
            };
            pin_tree(child, key, digests);
            true
        }),
        _ => {}
    }
}

fn has_registry_and_tag(text: &str) -> bool {
    text.contains('/') && text.contains(':')
}

/// An image is also replaced inside other text, such as a container's arguments.
fn pin_words(text: &str, digests: &Digests) -> String {
    let is_border = |c: char| !c.is_ascii_alphanumeric() && !"-_./:@".contains(c);
    let mut result = String::new();
    for piece in text.split_inclusive(is_border) {
        let word = piece.trim_end_matches(is_border);
        match pinned(word, digests) {
            Some(image) if has_registry_and_tag(word) => result += &image,
            _ => result += word,
        }
        result += &piece[word.len()..];
    }
    result
}
