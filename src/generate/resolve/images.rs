//! The images that Deployments name in `RELATED_IMAGE_*` variables.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::finding::{Finding, say};
use crate::model::kube::{Collection, Kind, pod};
use crate::model::olm::images::VARIABLE_PREFIX;
use crate::text::yaml::{Node, map};

/// The CSV's `relatedImages`. A name with several images gets its container as a prefix; an image with several names gets none.
pub fn related_images(objects: &Collection, findings: &mut Vec<Finding>) -> Vec<Node> {
    let mut found = IndexMap::new();
    for deployment in objects.of(Kind::Deployment) {
        let is_alone = pod::all_containers(deployment).count() == 1;
        for container in pod::all_containers(deployment) {
            for variable in container["env"].items() {
                let Some(name) = variable["name"].str().strip_prefix(VARIABLE_PREFIX) else {
                    continue;
                };
                if variable["valueFrom"].is_map() {
                    findings.push(say::related_image_indirect(
                        variable.pos_of("valueFrom"),
                        variable["name"].str(),
                    ));
                    continue;
                }
                let owner = if is_alone {
                    deployment.name().to_owned()
                } else {
                    format!("{}-{}", deployment.name(), container["name"].str())
                };
                let key = (
                    name.replace('_', "-").to_lowercase(),
                    variable["value"].str(),
                );
                found
                    .entry(key)
                    .or_insert((owner, variable.pos_of("value")));
            }
        }
    }
    let mut images_of: HashMap<&str, usize> = HashMap::new();
    let mut names_of: HashMap<&str, Vec<&str>> = HashMap::new();
    for (name, image) in found.keys() {
        *images_of.entry(name).or_default() += 1;
        names_of.entry(image).or_default().push(name);
    }
    let firsts = found
        .iter()
        .filter(|((name, image), _)| names_of[image][0] == name);
    let entries = firsts.map(|((name, image), (owner, pos))| {
        let name = match (names_of[image].len(), images_of[name.as_str()]) {
            (1, 1) => name.clone(),
            (1, _) => format!("{owner}-{name}"),
            _ => String::new(),
        };
        map! { "name": name, "image": *image }.placed(*pos)
    });
    entries.collect()
}
