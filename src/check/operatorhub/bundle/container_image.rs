//! Checks the annotation `containerImage`, by which a hub shows and pulls the operator's image.

use crate::check::operatorhub::{Check, Context};
use crate::finding::{Code, Finding};
use crate::model::kube::ImageName;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::oci::registry::reference::Reference;

const FIX: &str =
    "set `csv.containerImage: auto` in bundlesmith.yaml, which copies the manager's image";

/// Warns of an annotation that was left behind when the operator's image moved or got a new tag.
pub fn check_is_run(bundle: &Bundle, context: &Context) -> Option<Finding> {
    let csv = bundle.csv();
    let annotation = csv.container_image();
    let written = annotation.non_empty()?;
    // That check has reported it as an error.
    if context.runs(Check::ImageAvailability) && !is_repeated(csv) {
        return None;
    }

    let pods = csv.deployments().iter().map(|it| it.pod());
    let running: Vec<_> = pods
        .flat_map(|it| it.all_containers())
        .map(|it| it.image())
        .collect();
    let is_run = |named: &str| running.iter().any(|it| may_be_same(named, it.or_empty()));
    // Some authors list their operands' images here too.
    if written.split([',', ' ', '\n']).any(is_run) {
        return None;
    }
    let cause = format!("`containerImage` is `{written}`, which no container runs");
    let mut finding = Code::ContainerImageUnused.at(annotation, cause).help(FIX);
    if let Some(image) = csv.manager().map(|it| it.container.image()) {
        finding = finding.note(image, format!("the manager runs `{image}`"));
    }
    Some(finding)
}

/// Only the registry knows whether a tag and a digest are the same image, so they count as equal.
fn may_be_same(one: &str, other: &str) -> bool {
    let (first, second) = (ImageName::split(one), ImageName::split(other));
    if let Some((first, second)) = first.digest.zip(second.digest) {
        return first == second;
    }
    let repository = |image| Reference::parse(image).map(|it| it.full_repository());
    let is_same_repository = repository(one).is_some() && repository(one) == repository(other);
    let mut tags = first.tag.zip(second.tag).into_iter();
    one == other || (is_same_repository && tags.all(|(first, second)| first == second))
}

/// OperatorHub.io only searches the CSV's text for a second occurrence of the annotation's value.
pub fn check_is_repeated(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    let annotation = csv.container_image();
    let cause = match annotation.non_empty() {
        None => "OperatorHub.io needs the annotation `containerImage`".to_owned(),
        Some(image) if !is_repeated(csv) => {
            format!(
                "`containerImage` is `{image}`, and OperatorHub.io finds no container with that image"
            )
        }
        Some(_) => return,
    };
    let place = annotation.pos().or(csv.object().name_pos());
    findings.push(Code::PipelineRefuses.at(place, cause).help(FIX));
}

fn is_repeated(csv: Csv) -> bool {
    let image = csv.container_image().or_empty().trim();
    let mut occurrences = 0;
    csv.object().node.walk(&mut |node| {
        occurrences += node.str().matches(image).count();
    });
    occurrences > 1
}
