//! Checks the annotation `containerImage`, by which a hub shows and pulls the operator's image.

use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;

const FIX: &str =
    "set `csv.containerImage: auto` in bundlesmith.yaml, which copies the manager's image";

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
