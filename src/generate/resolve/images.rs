//! Builds the CSV's `relatedImages` from the `RELATED_IMAGE_*` env vars of the Deployments.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::model::kube::Collection;
use crate::model::kube::workload::deployment::Deployment;
use crate::model::olm::entries;
use crate::model::olm::images::VARIABLE_PREFIX;
use crate::model::view::Text;
use crate::text::yaml::Node;

struct NamedImage<'a> {
    name: String,
    image: Text<'a>,
    /// The Deployment's name, followed by the container's name if the pod has several containers.
    owner: String,
}

/// Returns the CSV's `relatedImages`. A name used for several images is prefixed with the
/// Deployment's name. An image that has several names gets an empty name.
pub fn related_images(objects: &Collection) -> Vec<Node> {
    let all = named_images(objects);
    let mut images_of_name: HashMap<&str, usize> = HashMap::new();
    let mut by_image: IndexMap<Text, Vec<&NamedImage>> = IndexMap::new();
    for named in &all {
        *images_of_name.entry(&named.name).or_default() += 1;
        by_image.entry(named.image).or_default().push(named);
    }
    let mut related = Vec::new();
    for (image, names) in by_image {
        let name = match names[..] {
            [only] if images_of_name[only.name.as_str()] == 1 => only.name.clone(),
            [only] => format!("{}-{}", only.owner, only.name),
            _ => String::new(),
        };
        related.push(entries::related_image(&name, image.or_empty()).placed(image.pos()));
    }
    related
}

fn named_images(objects: &Collection) -> Vec<NamedImage<'_>> {
    let mut found = IndexMap::new();
    for deployment in objects.all::<Deployment>() {
        let is_alone = deployment.pod().all_containers().count() == 1;
        for container in deployment.pod().all_containers() {
            for variable in container.variables() {
                let Some(name) = variable.name().or_empty().strip_prefix(VARIABLE_PREFIX) else {
                    continue;
                };
                if variable.source().is_set() {
                    continue;
                }
                let owner = if is_alone {
                    deployment.name().to_owned()
                } else {
                    format!("{}-{}", deployment.name(), container.name())
                };
                let name = name.replace('_', "-").to_lowercase();
                let image = variable.value();
                found
                    .entry((name.clone(), image))
                    .or_insert(NamedImage { name, image, owner });
            }
        }
    }
    found.into_values().collect()
}
