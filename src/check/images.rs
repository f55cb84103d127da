//! Finds the images that no cluster can pull. Projects commit such placeholders, so they are faults
//! only in a bundle that is about to be released.

use crate::finding::{Code, Finding};
use crate::model::kube::{ImageName, is_image};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::images::{Place, Use};
use crate::text::source::Pos;

/// The repository in `controller:latest`, which kubebuilder and operator-sdk scaffold.
const SCAFFOLDED: &str = "controller";

pub fn unpullable(bundle: &Bundle) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (image, pos) in bundle.declared_images() {
        if ImageName::split(&image).repository == SCAFFOLDED {
            findings.push(scaffolded(&image, pos));
        } else if !is_image(&image) && !is_filled_by_kubelet(bundle, &image) {
            findings.push(malformed(&image, pos));
        }
    }
    findings
}

/// Whether `image` is only an env var's value that refers to another, as in `$(REGISTRY)/widget`.
fn is_filled_by_kubelet(bundle: &Bundle, image: &str) -> bool {
    let is_variable = |used: &Use| matches!(used.place, Place::Variable(..));
    image.contains("$(")
        && bundle
            .images()
            .get(image)
            .is_some_and(|uses| uses.iter().all(is_variable))
}

fn scaffolded(image: &str, pos: Pos) -> Finding {
    let cause = format!("`{image}` is the scaffold's placeholder, which no cluster can pull");
    let fix = "name your operator's image in bundlesmith.yaml, as in \
               `images: {controller: \"example.com/widget:v{version}\"}`";
    Code::ImagePlaceholder.at(pos, cause).help(fix)
}

fn malformed(image: &str, pos: Pos) -> Finding {
    let cause = format!("`{image}` is not an image's name, so no cluster can pull it");
    let fix = "write it like `example.com/team/name:1.0`, or replace it under `images` in \
               bundlesmith.yaml";
    Code::ImageMalformed.at(pos, cause).help(fix)
}
