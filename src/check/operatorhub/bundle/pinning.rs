//! Checks that a CSV's images have digests and are in `relatedImages`, as certification asks.

use indexmap::IndexMap;

use crate::finding::{Code, Finding, count};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::images::VARIABLE_PREFIX;
use crate::text::source::Pos;

const PIN: &str = "generate the bundle with `--use-image-digests`";

pub fn check(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let images = csv.images_seen_by_sdk();
    for (image, pos) in images.iter().filter(|(image, _)| !image.contains('@')) {
        let cause = format!("the image `{image}` has no digest");
        findings.push(Code::PipelineRefuses.at(pos, cause).help(PIN).recurring());
    }
    findings.extend(too_few_related(csv, &images));
    check_variables(csv, findings);
}

/// The pipeline only compares the two numbers, so an entry that is there twice makes up for one
/// that is missing.
fn too_few_related(csv: Csv, images: &IndexMap<String, Pos>) -> Option<Finding> {
    let related = csv.related_images();
    if related.len() >= images.len() {
        return None;
    }
    let is_listed = |image: &str| related.iter().any(|it| it.image() == image);
    let (image, pos) = images.iter().find(|(image, _)| !is_listed(image))?;
    let cause = format!(
        "the CSV names {} and `relatedImages` lists {}, without `{image}`",
        count(images.len(), "image"),
        related.len()
    );
    Some(Code::PipelineRefuses.at(pos, cause).help(PIN))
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
