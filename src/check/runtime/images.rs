//! Finds the images that no cluster can pull.

use std::collections::HashSet;

use crate::check::Rule;
use crate::finding::{Code, Finding, Fix, Safety};
use crate::model::kube::{ImageName, is_image, is_image_to_opm};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::images::{Evidence, Mention, Place, mentions};
use crate::project::config::changes;

pub const RULES: &[Rule] = &[Rule::seen_at_install(check_images)];

const GONE: &str = "gcr.io/kubebuilder/";

/// The only repository under `GONE` that was copied. Its tags and digests are the same.
const MOVED: (&str, &str) = (
    "gcr.io/kubebuilder/kube-rbac-proxy",
    "registry.k8s.io/kubebuilder/kube-rbac-proxy",
);

fn check_images(bundle: &Bundle, findings: &mut Vec<Finding>) {
    let csv = bundle.csv();
    // `csv-invalid` already reports these.
    let related = csv.related_images().iter().map(|it| it.image().or_empty());
    let refused: HashSet<_> = related.filter(|image| !is_image_to_opm(image)).collect();
    for mention in csv
        .container_images()
        .iter()
        .filter(|it| !refused.contains(it.image))
    {
        findings.extend(malformed(mention).or_else(|| gone(mention)));
    }
}

/// Reports malformed names wherever a field holds one, even where no kubelet reads it.
pub fn malformed_anywhere(bundle: &Bundle) -> Vec<Finding> {
    let all = bundle.objects().flat_map(|it| mentions(it, bundle.csv()));
    all.filter_map(|mention| malformed(&mention)).collect()
}

fn malformed(mention: &Mention) -> Option<Finding> {
    let image = mention.image;
    // The kubelet fills in a value such as `$(REGISTRY)/widget`, but only in an env var.
    let is_filled_in = image.contains("$(") && !matches!(mention.place, Place::Container(_));
    // `pod-refused` reports white space around a container's image.
    let is_padded = matches!(mention.place, Place::Container(_)) && is_image(image.trim());
    if mention.evidence != Evidence::Declared || is_image(image) || is_filled_in || is_padded {
        return None;
    }
    let cause = format!("`{image}` is not an image's name, so no cluster can pull it");
    let fix = "write it like `example.com/team/name:1.0`, or replace it under `images` in \
               bundlesmith.yaml";
    Some(Code::ImageMalformed.at(mention.pos(), cause).help(fix))
}

fn gone(mention: &Mention) -> Option<Finding> {
    let image = mention.image;
    if !image.starts_with(GONE) {
        return None;
    }
    let cause = format!("`{image}` is in a registry that was shut down, so no cluster can pull it");
    let (old, new) = MOVED;
    let fix = if ImageName::split(image).repository == old {
        let sentence = format!("take it from `{new}`, which has the same tags and digests");
        Fix::from(sentence).by(Safety::Safe, [changes::replace_image(old, new)])
    } else {
        Fix::from("take it from another registry, with `images` in bundlesmith.yaml")
    };
    Some(Code::ImageGone.at(mention.pos(), cause).help(fix))
}
