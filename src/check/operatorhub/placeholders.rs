//! Finds scaffolded placeholder text left in the CSV's description, provider, maintainers or links.

use crate::check::optional::Values;
use crate::finding::{Code, Finding};
use crate::model::kube::ImageName;
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::olm::listing::is_placeholder;
use crate::model::view::Text;

pub fn check_listing(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    let mut texts = listing_texts(bundle.csv());
    texts.retain(|text| is_placeholder(text.or_empty().trim()));
    let Some((first, others)) = texts.split_first() else {
        return;
    };

    let cause = format!("the listing would be published with the placeholder `{first}`");
    let fix = "write your own in the base CSV, or take it from a Helm chart with `--chart`";
    let mut finding = Code::ListingPlaceholder.at(*first, cause).help(fix);
    for other in others {
        finding = finding.note(*other, format!("`{other}` is a placeholder too"));
    }
    findings.push(finding);
}

fn listing_texts(csv: Csv<'_>) -> Vec<Text<'_>> {
    let provider = csv.provider();
    let mut texts = vec![csv.description(), provider.name(), provider.url()];
    for maintainer in csv.maintainers() {
        texts.extend([maintainer.name(), maintainer.email()]);
    }
    texts.extend(csv.links().iter().map(|link| link.url()));
    texts
}

/// Warns of the scaffold's image, which is no fault in a bundle that is only tried out locally.
pub fn check_images(bundle: &Bundle, _: &Values, findings: &mut Vec<Finding>) {
    findings.extend(scaffold_images(bundle).into_iter().map(Finding::tolerated));
}

/// Reports `controller:latest`, the image that kubebuilder and operator-sdk scaffold.
pub fn scaffold_images(bundle: &Bundle) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (image, pos) in bundle.declared_images() {
        let repository = ImageName::split(&image).repository;
        if matches!(repository, "controller" | "docker.io/library/controller") {
            let cause =
                format!("`{image}` is the scaffold's placeholder, which no cluster can pull");
            let fix = "name your operator's image in bundlesmith.yaml, as in \
                       `images: {controller: \"example.com/widget:v{version}\"}`";
            findings.push(Code::ImagePlaceholder.at(pos, cause).help(fix));
        }
    }
    findings
}
