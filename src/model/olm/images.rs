//! The images that a CSV names, and pinning them to digests.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::old_csv::Csv;
use crate::model::kube::{ImageName, pod};
use crate::text::source::Pos;
use crate::text::yaml::{Node, Value, map};

pub const VARIABLE_PREFIX: &str = "RELATED_IMAGE_";

/// Digests by image, as the CSV spells it.
pub type Digests = HashMap<String, String>;

/// An image, under the name that operator-sdk gives it in `relatedImages`.
struct Named<'a> {
    name: String,
    image: &'a Node,
    deployment: &'a str,
}

fn named(csv: &Csv) -> Vec<Named<'_>> {
    let related = csv.related_images().iter().map(|it| Named {
        name: it["name"].str().into(),
        image: &it["image"],
        deployment: "",
    });
    let mut all: Vec<_> = related.collect();
    for entry in csv.deployments() {
        let deployment = entry["name"].str();
        for container in pod::all_containers(entry) {
            all.push(Named {
                name: container["name"].str().into(),
                image: &container["image"],
                deployment,
            });
            all.extend(container["env"].items().iter().filter_map(|variable| {
                let name = variable["name"]
                    .str()
                    .strip_prefix(VARIABLE_PREFIX)?
                    .to_lowercase();
                Some(Named {
                    name,
                    image: &variable["value"],
                    deployment,
                })
            }));
        }
    }
    let image = csv.annotation("containerImage");
    let ImageName {
        repository,
        tag,
        digest,
    } = ImageName::split(image.str());
    let version = digest
        .and_then(|digest| digest.rsplit(':').next())
        .or(tag)
        .unwrap_or("latest");
    all.push(Named {
        name: format!(
            "{}-{version}-annotation",
            repository.rsplit('/').next().unwrap_or_default()
        ),
        image,
        deployment: "",
    });
    all.retain(|it| !it.image.is_empty());
    all
}

/// Each image once, with the first place that names it.
pub fn images(csv: &Csv) -> IndexMap<String, Pos> {
    let mut images = IndexMap::new();
    for Named { image, .. } in named(csv) {
        let pos: &mut Pos = images.entry(image.str().to_owned()).or_default();
        *pos = pos.or(image.pos);
    }
    images
}

pub fn pin(csv: &mut Csv, digests: &Digests) {
    let pinned = |image: &str| {
        Some(format!(
            "{}@{}",
            ImageName::split(image).repository,
            digests.get(image)?
        ))
    };
    replace(&mut csv.0.node, "", &pinned);
    let mut entries = IndexMap::new();
    let mut image_of = HashMap::new();
    for Named {
        name,
        image,
        deployment,
    } in named(csv)
    {
        // operator-sdk fails where two containers have one name and different images.
        let is_taken = !name.is_empty() && *image_of.entry(name.clone()).or_insert(image) != image;
        let name = if is_taken {
            format!("{deployment}-{name}")
        } else {
            name
        };
        entries
            .entry((name.clone(), image.str()))
            .or_insert_with(|| map! { "name": name, "image": image });
    }
    let entries: Vec<_> = entries.into_values().collect();
    csv.0
        .node
        .make("spec")
        .set_or_remove("relatedImages", entries);
}

/// An image with a registry and a tag is also replaced inside other text, such as a container's arguments.
fn replace(node: &mut Node, key: &str, pinned: &impl Fn(&str) -> Option<String>) {
    let is_variable = node["name"].str().starts_with(VARIABLE_PREFIX);
    match &mut node.value {
        Value::Str(text) if matches!(key, "image" | "containerImage") => {
            *text = pinned(text).map_or(text.clone(), Into::into)
        }
        Value::Str(text) if text.contains('/') && text.contains(':') => {
            let is_border = |c: char| !c.is_ascii_alphanumeric() && !"-_./:@".contains(c);
            let words = text.split_inclusive(is_border).map(|piece| {
                let word = piece.trim_end_matches(is_border);
                let new = Some(word)
                    .filter(|word| word.contains('/') && word.contains(':'))
                    .and_then(pinned);
                new.map_or_else(|| piece.to_owned(), |new| new + &piece[word.len()..])
            });
            *text = words.collect();
        }
        Value::Seq(items) => items.iter_mut().for_each(|item| replace(item, "", pinned)),
        Value::Map(map) => map.retain(|key, child| {
            replace(
                child,
                if is_variable && key == "value" {
                    "image"
                } else {
                    key
                },
                pinned,
            );
            true
        }),
        _ => {}
    }
}
