//! Text that a scaffold put into the listing, and that nobody replaced.

use super::Values;
use crate::finding::{Code, Finding};
use crate::model::olm::bundle::Bundle;
use crate::model::olm::csv::Csv;
use crate::model::view::Text;

/// From the built-in base, from operator-sdk's scaffolds, and from `helm create`.
const PLACEHOLDERS: [&str; 4] = [
    "Provider Name",
    "Maintainer Name",
    "your@email.com",
    "A Helm chart for Kubernetes",
];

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

fn is_placeholder(text: &str) -> bool {
    // There is no top-level domain `domain`.
    let host = text.strip_prefix("https://").unwrap_or_default();
    let is_made_up = host.ends_with(".domain") && !host.contains('/');
    let is_to_do = text.ends_with(" description. TODO.") && !text.contains('\n');
    is_made_up || is_to_do || PLACEHOLDERS.contains(&text)
}
