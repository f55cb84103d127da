//! Checks that a bundle's images can be mirrored for a disconnected cluster. Mirroring copies only
//! a bundle's related images, and OpenShift uses the mirror only for pulls by digest.

use std::collections::HashSet;

use super::Values;
use crate::finding::{Code, Finding, count};
use crate::model::kube::ImageName;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::images::{Evidence, Place, Use};
use crate::model::view::Text;

const PIN: &str = "generate the bundle with `--use-image-digests`";

/// An image that has no digest, or is missing from `relatedImages`.
struct UnmirroredImage<'a> {
    image: &'a str,
    /// The mention of the image in the bundle that findings point at.
    used: Use<'a>,
    is_pinned: bool,
    is_listed: bool,
}

pub fn check_images(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let faults = faults(bundle);
    for fault in &faults {
        if !fault.is_pinned {
            findings.push(unpinned(fault));
        }
        if !fault.is_listed {
            findings.push(unlisted(fault));
        }
    }
    if let Some(claim) = bundle.csv().disconnected_claim() {
        findings.extend(unmet_claim(claim, &faults));
    }
}

fn faults(bundle: &Bundle) -> Vec<UnmirroredImage<'_>> {
    let related = bundle.csv().related_images().iter();
    let listed: HashSet<_> = related.map(|it| image_key(it.image().or_empty())).collect();

    let mut faults = Vec::new();
    for (image, uses) in bundle.images() {
        // Prefer to point at where the image is used, rather than at its entry in `relatedImages`.
        let cause = uses
            .iter()
            .find(|it| !matches!(it.place, Place::Related(_)));
        if let Some(&used) = cause.or(uses.first()) {
            faults.push(UnmirroredImage {
                image,
                used,
                is_pinned: ImageName::split(image).digest.is_some(),
                is_listed: listed.contains(&image_key(image)),
            });
        }
    }
    faults.retain(|fault| !fault.is_pinned || !fault.is_listed);
    faults
}

/// Returns the key by which images are compared: the repository, and the digest or else the tag.
fn image_key(image: &str) -> (&str, &str) {
    let name = ImageName::split(image);
    let version = name.digest.or(name.tag).unwrap_or("latest");
    (name.repository, version)
}

fn unpinned(fault: &UnmirroredImage) -> Finding {
    let cause = format!(
        "the image `{}` {} has no digest",
        fault.image, fault.used.place
    );
    let fix = match fault.used.place {
        _ if fault.used.is_pinned_by_itself(fault.image) => PIN,
        Place::Annotation("containerImage") => "set `csv.containerImage` to `auto`, and pin it",
        Place::Data(_) => "write it with its digest, or give it one with `--image OLD=NEW`",
        _ => "add it to `csv.relatedImages`, and generate with `--use-image-digests`",
    };
    Code::ImageUnpinned.at(fault.used.pos, cause).help(fix)
}

fn unlisted(fault: &UnmirroredImage) -> Finding {
    let cause = format!(
        "the image `{}` {} is missing from `relatedImages`",
        fault.image, fault.used.place
    );
    let fix = if fault.used.is_pinned_by_itself(fault.image) {
        PIN
    } else {
        "add it to `csv.relatedImages` in the settings, or name it in a `RELATED_IMAGE_` variable"
    };
    Code::ImageUnlisted.at(fault.used.pos, cause).help(fix)
}

/// Reports a false claim of disconnected support. It is an error only if a pull is sure to fail.
fn unmet_claim(claim: Text, faults: &[UnmirroredImage]) -> Option<Finding> {
    let certain = faults.iter().find(|fault| is_certain_to_fail(fault));
    let example = certain.or(faults.first())?;
    let cause = format!(
        "the CSV claims to work on disconnected clusters, but has {} without a digest or missing \
         from `relatedImages`, such as `{}`",
        count(faults.len(), "image"),
        example.image
    );
    let finding = Code::DisconnectedClaim
        .at(claim, cause)
        .help("pin and list every image, or remove the claim");
    Some(match certain {
        Some(_) => finding,
        None => finding.tolerated(),
    })
}

fn is_certain_to_fail(fault: &UnmirroredImage) -> bool {
    match fault.used.place {
        // A container's image needs only a digest: opm adds it to the related images itself.
        Place::Container(_) => !fault.is_pinned,
        Place::Variable(..) => fault.used.evidence == Evidence::Declared,
        _ => false,
    }
}
