//! Finds scaffolded placeholder text left in the CSV's description, provider, maintainers or links.

use crate::check::optional::Values;
use crate::finding::{Code, Finding};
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
