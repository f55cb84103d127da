//! Checks that a CSV's images have digests and are in `relatedImages`, as certification asks.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::finding::{Code, Finding, count};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::images::{Mention, Place, VARIABLE_PREFIX};

const PIN: &str = "generate the bundle with `--use-image-digests`";

pub fn check(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let mut by_image = IndexMap::new();
    let mut by_name = HashMap::new();
    let found = csv.images_to_certify();
    for (name, mention) in &found {
        by_image.entry(mention.image).or_insert(mention);
        let first = *by_name.entry(name).or_insert(mention);
        if first.image != mention.image {
            findings.push(name_clash(name, mention, first));
        }
    }

    let unpinned = by_image.values().filter(|it| !it.image.contains('@'));
    findings.extend(unpinned.map(|it| no_digest(it)));
    findings.extend(too_few_related(csv, &by_image));
    check_variables(csv, findings);
}

fn no_digest(mention: &Mention) -> Finding {
    let cause = format!(
        "the image `{}` {} has no digest",
        mention.image, mention.place
    );
    let fix = match mention.place {
        Place::Annotation("containerImage") => {
            format!("set `csv.containerImage` to `auto`, and {PIN}")
        }
        _ => PIN.to_owned(),
    };
    Code::PipelineRefuses
        .at(mention.pos(), cause)
        .help(fix)
        .recurring()
}

/// The pipeline's tool names each image after its container or env var, and fails on a clash.
fn name_clash(name: &str, mention: &Mention, first: &Mention) -> Finding {
    let cause = format!(
        "the image {} and another one {} would both be named `{name}` in `relatedImages`",
        mention.place, first.place
    );
    Code::PipelineRefuses
        .at(mention.pos(), cause)
        .help("rename one of the two containers, env vars or entries, or give both the same image")
        .other_at(first.pos())
}

/// The pipeline only compares the two numbers, so an entry that is there twice makes up for one
/// that is missing.
fn too_few_related(csv: Csv, images: &IndexMap<&str, &Mention>) -> Option<Finding> {
    let related = csv.related_images();
    if related.len() >= images.len() {
        return None;
    }
    let is_listed = |image: &str| related.iter().any(|it| it.image() == image);
    let (image, mention) = images.iter().find(|(image, _)| !is_listed(image))?;
    let cause = format!(
        "the CSV names {} and `relatedImages` lists {}, without `{image}`",
        count(images.len(), "image"),
        related.len()
    );
    Some(Code::PipelineRefuses.at(mention.pos(), cause).help(PIN))
}

fn check_variables(csv: Csv, findings: &mut Vec<Finding>) {
    let pods = csv.deployments().iter().map(|it| it.pod());
    let containers = pods.flat_map(|pod| pod.all_containers());
    for variable in containers.flat_map(|it| it.variables()) {
        let name = variable.name();
        if name.or_empty().starts_with(VARIABLE_PREFIX) && variable.source().is_set() {
            let cause =
                format!("the image in `{name}` comes from `valueFrom`, so it cannot be pinned");
            let fix =
                "give the env var a `value`, in the manifests or under `env` in bundlesmith.yaml";
            findings.push(Code::PipelineRefuses.at(name, cause).help(fix));
        }
    }
}
